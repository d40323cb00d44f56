/* Opens a view's Dynamics with the start that it gives, or else with one that draws something: 0, a
 * critical point, or c. */
#ifndef DEEP_START_H
#define DEEP_START_H

#include "deep/dynamics.h"

/* Refuses a formula that names a parameter with no value, and a start that is wrong. */
bool dynamics_open(Dynamics *dynamics, const View *view, Error *error);

/* Whether it would open. */
bool dynamics_check(const View *view, Error *error);

/* Whether the first step jumps (see map_jumps_at), so that no reference orbit can stand for the
 * pixels. Only a start that the user gave can. */
bool dynamics_jumps_at_start(const Dynamics *dynamics);

#endif
