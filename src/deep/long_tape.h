/* Runs a formula's tape in long arithmetic, at a precision that may change with every step. */
#ifndef DEEP_LONG_TAPE_H
#define DEEP_LONG_TAPE_H

#include "deep/dynamics.h"
#include "deep/floatexp.h"

/* Where the real part of each variable is. */
enum {
    LONG_Z = 0,
    LONG_C = STATE_NUMBERS,
};

/* Each number has its own precision, and counts as exact. */
typedef struct {
    mpfr_t numbers[VARIABLE_NUMBERS];
} LongState;

/* All zero. */
void long_state_init(LongState *state);
void long_state_destroy(LongState *state);

/* Drops trailing zeros, all of which even an addition would read. */
void long_state_trim(LongState *state);

/* Whether so many bits hold each of its numbers exactly. */
bool long_state_is_short(const LongState *state, long bits);

/* Of z and w. */
void long_state_copy(LongState *to, const LongState *from);

void long_state_set(LongState *state, int variable, const Point *point, long bits);

/* Adds to a variable, which grows to hold this many bits after the point. */
void long_state_add(LongState *state, int variable, ComplexExp amount, long bits);

ComplexExp long_state_value(const LongState *state, int variable);

/* a's z less b's. */
ComplexExp long_state_apart(const LongState *a, const LongState *b);

RealExp real_exp_of_long(const mpfr_t number);

typedef struct {
    const Tape *tape;
    const Dynamics *dynamics;
    mpfr_t *numbers; /* the slots, and then one for each operation that is the same at every step */
    mpfr_srcptr *values; /* by operation */
    int count;
    long bits, fixed_bits; /* of those two kinds; setting the second to 0 makes them again */
    mpfr_t partner;        /* the cosine of the last sine, or the like */
} LongTape;

void long_tape_init(LongTape *run, const Tape *tape, const Dynamics *dynamics);

/* It may also be zero. */
void long_tape_destroy(LongTape *run);

/* `flips` has a bit for each branch whose other side is to be taken. c must be as it was in the
 * last run, unless fixed_bits has been cleared. */
void long_tape_run(LongTape *run, const LongState *state, long bits, uint64_t flips);

/* Valid until the next run, or until the state changes. */
static inline mpfr_srcptr long_tape_output(const LongTape *run, int output)
{
    return run->values[run->tape->outputs[output]];
}

/* The first outputs are the next z and w. `to` must not be the state that the tape ran on. */
void long_tape_next_state(const LongTape *run, LongState *to);

#endif
