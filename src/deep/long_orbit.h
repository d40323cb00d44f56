/* One orbit of any formula in long arithmetic, at a fixed precision. */
#ifndef DEEP_LONG_ORBIT_H
#define DEEP_LONG_ORBIT_H

#include "deep/factor.h"
#include "deep/long_tape.h"

typedef struct {
    const Dynamics *dynamics;
    bool with_derivatives;
    Tape tapes[MAX_LINES];
    LongTape runs[MAX_LINES]; /* each is made when it is first needed */
    LongState state, next;
    int phase;
    long bits;
    uint64_t flips;
    Factor by_z, by_c; /* of the last step */
} LongOrbit;

void long_orbit_init(LongOrbit *orbit, const Dynamics *dynamics, bool with_derivatives);
void long_orbit_destroy(LongOrbit *orbit);

/* Begins the orbit of a pixel at this point, and takes the formula's start if it has one. */
void long_orbit_start(LongOrbit *orbit, const Point *point, long bits);

void long_orbit_set_plain(LongOrbit *orbit, Complex z, Complex c);

/* For when the state's c has been changed. */
void long_orbit_forget_c(LongOrbit *orbit);

void long_orbit_step(LongOrbit *orbit);

/* Runs a phase's tape on the state, and leaves that as it is. See program_exact_tape. */
const LongTape *long_orbit_evaluate(LongOrbit *orbit, int phase, long bits);

#endif
