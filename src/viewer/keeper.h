/* Writes the view down as it changes, so that --resume finds it even after a crash. */
#ifndef VIEWER_KEEPER_H
#define VIEWER_KEEPER_H

#include "viewer/app.h"

void keeper_init(Keeper *keeper, const Scene *opening);
void keeper_update(App *app);

/* Writes the final view. */
void keeper_finish(App *app);

#endif
