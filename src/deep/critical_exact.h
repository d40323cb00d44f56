/* A critical point in long arithmetic, by Newton's method on the formula's derivative. */
#ifndef DEEP_CRITICAL_EXACT_H
#define DEEP_CRITICAL_EXACT_H

#include "deep/long_orbit.h"

/* Moves the z of an orbit with derivatives to the critical point of this phase's step that is
 * beside it, to within 2^-bits. Returns the local degree there, which is 2 for a simple one, or 0
 * if there is none. */
double critical_point_polish(LongOrbit *orbit, int phase, long bits);

#endif
