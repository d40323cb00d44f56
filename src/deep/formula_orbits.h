#ifndef DEEP_FORMULA_ORBITS_H
#define DEEP_FORMULA_ORBITS_H

#include "base/progress.h"
#include "deep/reference.h"

/* Fills a reference of any formula but z^2 + c, in fp64. It refuses a view that perturbation cannot
 * draw rightly. */
bool formula_orbits_compute(Reference *reference, Progress *progress, Error *error);

#endif
