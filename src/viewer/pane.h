/* A pane keeps a picture of a changing scene up to date on one device: a quick draft, then every
 * pixel, then antialiasing, and then it rests. */
#ifndef VIEWER_PANE_H
#define VIEWER_PANE_H

#include "render/renderer.h"
#include "viewer/canvas.h"
#include "viewer/layers.h"

typedef enum {
    PANE_EMPTY,
    PANE_COMPUTING,
    PANE_PAINTING,
    PANE_RESTING,
    PANE_FAILED, /* until the scene changes */
} PaneStage;

typedef struct {
    Device *device; /* NULL while the pane is closed */
    Renderer renderer;
    Canvas canvas;
    Layers layers;
    bool plain;
    PaneStage stage;
    bool pass_complete; /* what is being painted is whole */
    bool first_pass;    /* of its frame: nothing of this scene is on the screen yet */
    bool timed;         /* the pass is the first at its resolution */
    bool changed;       /* since it was last drawn; the drawer resets it */
    double frame_start, last_paint;
    double last_shown; /* when a layer was last filled; 0 if never */
    unsigned slices_painted;
    double patience; /* with a first pass, while the scene keeps changing */
    double pass_seconds, seconds_per_pixel;
    double kernel_seconds, copy_seconds; /* of the last frame, scaled to full resolution */
    bool time_is_estimate;
} Pane;

/* The pane owns the device from then on. */
void pane_init(Pane *pane, Device *device, ReferenceStore *references);
bool pane_open(Pane *pane, DeviceChoice choice, ReferenceStore *references, Error *error);
void pane_close(Pane *pane);

/* Stops all work. The next update starts afresh. */
void pane_suspend(Pane *pane);

/* Gives up the present scene, and keeps what is on the screen. */
void pane_abandon(Pane *pane);

/* Works towards the scene until the deadline. While `moving`, it does not refine. */
Work pane_update(Pane *pane, const Scene *scene, bool moving, double deadline, Error *error);

/* The RGBA of the last complete frame at full resolution, as OpenGL has it. */
void pane_read_frame(const Pane *pane, GLuint *pixels);

#endif
