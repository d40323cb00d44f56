/* Stores an orbit's points as they stream by, and compresses a long one (after Zhuoran's Imagina):
 * a point is left out while a pixel can compute it from the last stored one, a waypoint, in fp64.
 */
#ifndef DEEP_WAYPOINTS_H
#define DEEP_WAYPOINTS_H

#include "deep/reference.h"
#include "deep/trace_spec.h"

typedef struct {
    Reference *reference;
    double c_modulus;
    double error; /* a bound on that of the next point, if a pixel computes it */
} Waypoints;

/* Unless `compress` is set, all are stored. The first and the last always are. */
bool waypoints_add(Waypoints *waypoints, const TracedPoint *points, int count, bool compress,
                   Error *error);

#endif
