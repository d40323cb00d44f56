/* The key that finds a small copy of the Mandelbrot set, and flies there. */
#ifndef VIEWER_FINDER_H
#define VIEWER_FINDER_H

#include "viewer/app.h"

void finder_start(App *app);

/* Returns whether there is more to do. */
bool finder_update(App *app);

#endif
