/* The main picture: as one device draws it, or two side by side. */
#ifndef VIEWER_STAGE_H
#define VIEWER_STAGE_H

#include "viewer/app.h"

/* On the CPU; switching.h adds a GPU. */
bool stage_open(Stage *stage, DeviceChoice choice, Error *error);
void stage_close(Stage *stage);

/* The pane in use; when two are compared, the faster, which is on the right. */
Pane *stage_front(Stage *stage);

/* The one on the left, or NULL if only one is shown. */
Pane *stage_rival(Stage *stage);

/* Draws afresh, and keeps what is on the screen meanwhile. */
void stage_restart(Stage *stage);

/* Stops a reference orbit that is being computed. Returns whether there was one. */
bool stage_cancel_orbit(Stage *stage);

/* Returns whether there is more to do. */
bool stage_update(App *app, double deadline);
void stage_draw(App *app);

#endif
