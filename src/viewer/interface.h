/* All that Dear ImGui shows: the panels, the menu, the help, the prompt and the file chooser. ImGui
 * starts only when the first of them opens. */
#ifndef VIEWER_INTERFACE_H
#define VIEWER_INTERFACE_H

#include "viewer/panels/side_panel.h"
#include "viewer/ui/file_chooser.h"
#include "viewer/ui/menu.h"
#include "viewer/ui/prompt.h"

typedef struct {
    Form form; /* its `chosen` is for the owner to run */
    Thumbnails thumbnails;
    SidePanel panel;
    Menu menu;
    bool helping;
    Prompt prompt;
    FileChooser chooser;
    Notice *notice;

    Box window;
    float scale, gui_scale; /* the second is 0 until ImGui has started */
    double last_frame;
    bool was_shown;
    bool holds_button; /* the last press was its own */
    Text clipboard;
} Interface;

/* The panels' own pointers are left to the caller. */
void interface_init(Interface *ui, LiveScene *live, const Action *actions, Notice *notice);
void interface_close_graphics(Interface *ui);
void interface_destroy(Interface *ui);

/* Returns the width that it leaves to the picture. */
int interface_lay_out(Interface *ui, int width, int height, double scale);

/* Whether one of the windows that float is open. Closing returns whether one was. */
bool interface_has_dialog(const Interface *ui);
bool interface_close_dialog(Interface *ui);

/* Each returns whether the event was its own, and so is not for the picture or the actions. */
bool interface_move(Interface *ui, int x, int y);
bool interface_button(Interface *ui, bool down, int modifiers);
bool interface_wheel(Interface *ui, int notches);
bool interface_key(Interface *ui, int key, int modifiers);

/* Lets windows that have just opened take the keyboard, before the next event. */
void interface_settle(Interface *ui);

bool interface_is_dragging(const Interface *ui);
void interface_update(Interface *ui, Tick *tick);
void interface_draw(Interface *ui);

#endif
