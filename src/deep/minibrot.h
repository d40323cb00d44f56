/* Finding a minibrot, a small copy of a formula's whole set: first its period, then its nucleus by
 * Newton's method. */
#ifndef DEEP_MINIBROT_H
#define DEEP_MINIBROT_H

#include "base/progress.h"
#include "scene/view.h"

/* Changes a view of the parameter plane to one that frames a minibrot which is smaller than the
 * view: the one of lowest period that is found nearest to `near`. A skewed one gets the stretch
 * that undoes its skew.
 *
 * A `fraction` below 1 stops that part of the way there, in the logarithm of the zoom. The shapes
 * round a minibrot double in symmetry at 1/2, 3/4 and so on, which is how they are morphed. */
bool minibrot_find(View *view, Offset near, double fraction, int *period, Progress *progress,
                   Error *error);

#endif
