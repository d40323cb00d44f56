/* The orbit of a formula's critical start, with the derivatives that finding a nucleus needs. At a
 * nucleus of period n, z_n is the start again. */
#ifndef DEEP_NUCLEUS_ORBIT_H
#define DEEP_NUCLEUS_ORBIT_H

#include "deep/fixed_point.h"
#include "deep/long_orbit.h"

/* Beside the critical point, the first step is z_1 + coefficient (z - point)^degree. */
typedef struct {
    double degree; /* 1 if there is no such point */
    ComplexExp coefficient;
    /* A start may lie further along a critical orbit, as the Magnet's 0 does. The point is then
     * found for each c, beside this estimate. */
    bool precedes_start;
    Complex estimate;
} CriticalForm;

CriticalForm critical_form_at(const Dynamics *dynamics, const Point *c);

typedef struct {
    const Dynamics *dynamics; /* closed for z^2 + c, which is followed in fixed point */
    FixedOrbit fixed;
    LongOrbit general;
    LongState start;
    Factor start_by_c, z_by_c;
    long bits;
    int n;
    ComplexExp from_start; /* z_n less the start */
    Factor by_c;           /* the derivative of that */
    Factor by_z;           /* that of z_n by z_1 */
} NucleusOrbit;

/* It begins at n = 1. `c` must outlive it. */
void nucleus_orbit_begin(NucleusOrbit *orbit, const Dynamics *dynamics, const CriticalForm *form,
                         const Point *c, long bits);
void nucleus_orbit_end(NucleusOrbit *orbit);

/* Returns false once it has escaped. */
bool nucleus_orbit_step(NucleusOrbit *orbit);

/* Whether it has come to the start's phase. */
static inline bool nucleus_orbit_in_phase(const NucleusOrbit *orbit)
{
    return orbit->general.phase == 0;
}

#endif
