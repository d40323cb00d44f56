/* Changing which devices draw. A GPU may take seconds to open, and the CPU draws meanwhile. */
#ifndef VIEWER_SWITCHING_H
#define VIEWER_SWITCHING_H

#include "viewer/app.h"

/* Opens the GPU that the command line asked for, if any, and waits for it. */
bool switching_start(Stage *stage, Error *error);

/* Fills stage->devices, the first time. */
void switching_list_devices(Stage *stage);

void switching_choose_device(App *app, int place);
void switching_next_device(App *app);
void switching_toggle_device(App *app);
void switching_toggle_comparison(App *app);

/* Returns whether there is more to do. */
bool switching_update(App *app);
void switching_finish(Stage *stage);

#endif
