/* Follows the user's own kernel as its file is saved, and shows what is wrong with it. */
#ifndef VIEWER_EDITING_H
#define VIEWER_EDITING_H

#include "viewer/app.h"

void editing_update(App *app);

/* The kernel is not run again until its file, the limit or the device changes. */
void editing_report(App *app, const Error *error);
bool editing_is_halted(App *app);

void editing_draw(App *app, Box area);

#endif
