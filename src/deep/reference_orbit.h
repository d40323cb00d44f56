#ifndef DEEP_REFERENCE_ORBIT_H
#define DEEP_REFERENCE_ORBIT_H

#include "base/progress.h"
#include "deep/reference.h"

/* Traces the reference's orbits, and fills its arrays in fp64. */
bool reference_orbit_compute(Reference *reference, Progress *progress, Error *error);

#endif
