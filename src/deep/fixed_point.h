/* z^2 + c in fixed point, at a precision that may change with every step. */
#ifndef DEEP_FIXED_POINT_H
#define DEEP_FIXED_POINT_H

#include "deep/engines/cpu_engine.h"
#include "scene/decimal.h"

typedef struct {
    FixedPoint z;
    FixedPoint c; /* converted again whenever more bits are asked for */
    FixedPoint mark;
    const Point *exact_c;
    bool whole; /* such as the orbits of i and -2, which are exact with no fraction at all */
    mpz_t sum, difference, product;
    EngineSet squarers;
    const Progress *progress; /* may be set, and once it is cancelled the orbit may be wrong */
} FixedOrbit;

/* `start` may be NULL for 0. `c` must outlive the orbit. */
void fixed_begin(FixedOrbit *orbit, const Point *start, const Point *c, long bits);
void fixed_start_at(FixedOrbit *orbit, const Point *start, long bits);
void fixed_end(FixedOrbit *orbit);

/* Gives c at least this many bits. Returns whether that changed it. */
bool fixed_extend_c(FixedOrbit *orbit, long bits);

/* The new z has at least this many bits after the point. */
void fixed_step(FixedOrbit *orbit, long bits);

ComplexExp fixed_value(const FixedOrbit *orbit);

/* Remembers z, and tells how far it has since moved. The precision must stay the same. */
void fixed_mark(FixedOrbit *orbit);
ComplexExp fixed_from_mark(FixedOrbit *orbit);

#endif
