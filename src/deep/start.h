/* Where orbits start in the parameter plane, if the view does not say. */
#ifndef DEEP_START_H
#define DEEP_START_H

#include "deep/dynamics.h"

/* These two take a Dynamics that starts at 0. That draws nothing if 0 is a pole, or if its orbit is
 * the same for every c. */
bool start_at_zero_draws(const Dynamics *dynamics);

/* Finds the critical point nearest to 0 whose orbit depends on c. It fails unless that point is a
 * constant, a power of c, or linear in c. */
bool start_find_critical(const Dynamics *dynamics, CriticalStart *start);

/* A part of the exact value of one of a critical start's parameters. */
void start_anchor(const Dynamics *dynamics, int anchor, int part, mpfr_t value);

#endif
