/* Finding a small copy of the Mandelbrot set: its period, then its centre by Newton's method. */
#ifndef DEEP_NUCLEUS_H
#define DEEP_NUCLEUS_H

#include "base/progress.h"
#include "scene/view.h"

/* Changes a view of the Mandelbrot set to one that frames the most prominent copy near its centre,
 * of those that are smaller than the view. */
bool nucleus_find(View *view, int *period, Progress *progress, Error *error);

#endif
