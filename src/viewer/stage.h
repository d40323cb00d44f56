/* The main picture: which device draws it, or which two side by side. */
#ifndef VIEWER_STAGE_H
#define VIEWER_STAGE_H

#include "viewer/app.h"

bool stage_open(Stage *stage, DeviceChoice choice, Error *error);
void stage_close(Stage *stage);

/* The pane in use; when two are compared, the faster, which is on the right. */
Pane *stage_front(Stage *stage);

/* The one on the left, or NULL if only one is shown. */
Pane *stage_rival(Stage *stage);

/* Draws afresh, and keeps what is on the screen meanwhile. */
void stage_restart(Stage *stage);

/* Fills stage->devices, the first time. */
void stage_list_devices(Stage *stage);

void stage_choose_device(App *app, int place);
void stage_next_device(App *app);
void stage_switch_device(App *app);
void stage_toggle_comparison(App *app);

/* Stops a reference orbit that is being computed. Returns whether there was one. */
bool stage_cancel_orbit(Stage *stage);

/* Returns whether there is more to do. */
bool stage_update(App *app, double deadline);
void stage_draw(App *app);

#endif
