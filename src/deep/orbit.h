#ifndef DEEP_ORBIT_H
#define DEEP_ORBIT_H

#include "deep/reference.h"

/* Fills the reference's points, as OrbitPoint64 with no skips. */
bool orbits_compute(Reference *reference, Progress *progress, Error *error);

#endif
