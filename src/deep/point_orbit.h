/* What becomes of one point, by direct iteration in long arithmetic. */
#ifndef DEEP_POINT_ORBIT_H
#define DEEP_POINT_ORBIT_H

#include "base/progress.h"
#include "scene/view.h"

enum {
    POINT_ORBIT_POINTS = 600,
};

typedef struct {
    View view; /* gives the set, and the precision */
    Point point;
    i64 limit;
    double escape_radius;

    i64 count;      /* -1 if it does not escape within the limit */
    bool converges; /* at that count, and does not escape */
    i64 period;     /* of the cycle that it settles on; 0 if none was found */
    int kept;
    Offset orbit[POINT_ORBIT_POINTS]; /* its first values of z */
} PointOrbit;

/* Returns false if it was cancelled, or if the formula is refused. */
bool point_orbit_compute(PointOrbit *orbit, const Progress *progress);

#endif
