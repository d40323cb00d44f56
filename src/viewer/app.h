/* The viewer's parts, and the order in which they are updated and drawn. Each part owns its state
 * and knows nothing of the App. Only viewer.c, input.c and actions.c use this header. */
#ifndef VIEWER_APP_H
#define VIEWER_APP_H

#include "cli/cli_args.h"
#include "viewer/autosave.h"
#include "viewer/gestures.h"
#include "viewer/interface.h"
#include "viewer/ui/hud.h"

/* The parts point at each other, so an open App must not be moved. */
typedef struct App {
    LiveScene live;
    Notice notice;
    SplitView split;
    DeviceSwitch devices;
    KernelReload reload;
    KernelLab lab;
    ProfileOverlay profile;
    Inset inset;
    OrbitOverlay orbit;
    WarpOverlay warps;
    MinibrotSearch search;
    StretchSearch stretch_search;
    ExportQueue exports;
    Autosave autosave;
    Pointer pointer;
    Gestures gestures;
    Autopilot autopilot;
    Bookmarks bookmarks;
    Interface ui;
    Hud hud;
    Draw2d draw;
    GLuint frame_program;
    int width, height; /* of the window, which the picture shares with the panels */
    double text_scale;
    int gallery_index; /* of the view last visited, or -1 */
    bool busy;         /* something is being computed */
    bool dirty;        /* the window must be drawn again */
} App;

/* It is to be closed even after a failure. */
bool app_open(App *app, const CliArgs *args, const Action *actions, Error *error);

/* Releases what lives in OpenGL, which must be done while the window does. */
void app_close_graphics(App *app);
void app_close(App *app);

/* Gives the picture what the panels leave of the window. */
void app_lay_out(App *app);

/* The scene to reopen with: the camera's target, over the whole window. It borrows its numbers. */
Scene app_scene_to_reopen(const App *app);

/* Lets this much time pass, and works until the deadline. */
void app_advance(App *app, double seconds, double deadline);
void app_draw(App *app);

/* Whether the scene changes with time, or is being dragged. */
bool app_is_moving(const App *app);

#endif
