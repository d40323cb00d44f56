/* What direct iteration carries from step to step, and where it starts. A build WITH_DERIVATIVES
 * carries what the channels of CHANNELS_WITH_DERIVATIVES need as well. */
#ifndef KERNELS_ITERATE_ORBIT_H
#define KERNELS_ITERATE_ORBIT_H

#include "kernels/math/lanes.h"

/* The last step, from z_(n-1) to z_n, by which an orbit is seen to converge. */
typedef struct {
    Complex by;
#if WITH_DERIVATIVES
    Complex derivatives[DERIVATIVES];
#endif
    real norm_before; /* of the step before it; of z_(n-1) if orbits do not converge */
} Move;

typedef struct {
    Complex z;
#if WITH_DERIVATIVES
    Complex derivatives[DERIVATIVES]; /* dz/dpixel, across and then up */
    real min_norm;                    /* the least |z|^2 after the start */
#endif
#if FAMILY == FAMILY_FORMULA
    Complex w;
#if WITH_DERIVATIVES
    Complex w_derivatives[DERIVATIVES];
#endif
    Move move;
#endif
} Orbit;

enum {
    ORBIT_NUMBERS = sizeof(Orbit) / sizeof(real),
    MOVE_NUMBERS = sizeof(Move) / sizeof(real),
};

typedef struct {
    Complex c;
#if WITH_DERIVATIVES
    Complex derivatives[DERIVATIVES];
#endif
} Parameter;

/* One pixel across, or up. */
KERNEL_FN Complex pixel_direction(const SliceParams *slice, int derivative)
{
    Complex down = complex_from(slice->down);
    return derivative == 0 ? complex_from(slice->across) : complex_make(-down.re, -down.im);
}

KERNEL_FN Parameter parameter_at(const SliceParams *slice, Complex point)
{
    Parameter parameter;
    parameter.c = slice->julia ? complex_from(slice->c) : point;
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        parameter.derivatives[derivative] =
            slice->julia ? complex_zero() : pixel_direction(slice, derivative);
#endif
    return parameter;
}

/* Longer than any tolerance. */
KERNEL_FN Move move_at_start(void)
{
    Move move;
    move.by = complex_make(real_all(1), real_all(1));
    move.norm_before = complex_norm(move.by);
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        move.derivatives[derivative] = complex_zero();
#endif
    return move;
}

KERNEL_FN void move_keep(Move *to, const Move *from, Mask lanes)
{
    UNROLL
    for (int number = 0; number < MOVE_NUMBERS; number++)
        ((real *)to)[number] =
            real_choose(lanes, ((const real *)from)[number], ((real *)to)[number]);
}

/* Before a formula's own start. */
KERNEL_FN Orbit orbit_at(const SliceParams *slice, Complex point)
{
    Orbit orbit;
    orbit.z = slice->julia ? point : complex_zero();
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        orbit.derivatives[derivative] =
            slice->julia ? pixel_direction(slice, derivative) : complex_zero();
    orbit.min_norm = real_all(scalar_from(slice->escape_norm));
#endif
#if FAMILY == FAMILY_FORMULA
    orbit.w = complex_zero();
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        orbit.w_derivatives[derivative] = complex_zero();
#endif
    orbit.move = move_at_start();
#endif
    return orbit;
}

/* The bailout test. An orbit that overflowed, or is no number, has escaped too. */
KERNEL_FN Mask norm_escapes(real norm, const SliceParams *slice)
{
    return real_above_or_nan(norm, real_all(scalar_from(slice->escape_norm)));
}

KERNEL_FN Mask move_converges(const Move *move, const SliceParams *slice)
{
    return mask_all(traits_of(slice).converges) &
           real_below(complex_norm(move->by), real_all(scalar_from(slice->tolerance_norm)));
}

/* Whether it has escaped or converged. */
KERNEL_FN Mask orbit_ends(const Orbit *orbit, const SliceParams *slice)
{
    Mask ends = norm_escapes(complex_norm(orbit->z), slice);
#if FAMILY == FAMILY_FORMULA
    ends |= move_converges(&orbit->move, slice);
#endif
    return ends;
}

/* What a cycle must come back to. */
typedef struct {
    Complex z;
#if FAMILY == FAMILY_FORMULA
    Complex w;
#endif
} OrbitMark;

KERNEL_FN OrbitMark orbit_mark(const Orbit *orbit)
{
    OrbitMark mark;
    mark.z = orbit->z;
#if FAMILY == FAMILY_FORMULA
    mark.w = orbit->w;
#endif
    return mark;
}

KERNEL_FN Mask orbit_is_at(const Orbit *orbit, const OrbitMark *mark, const SliceParams *slice)
{
    Mask same = complex_equal(orbit->z, mark->z);
#if FAMILY == FAMILY_FORMULA
    if (traits_of(slice).has_w)
        same &= complex_equal(orbit->w, mark->w);
#else
    (void)slice;
#endif
    return same;
}

/* Number by number, since gcc would copy a struct of vectors through memory, in halves. */
KERNEL_FN void orbit_copy(Orbit *to, const Orbit *from)
{
    UNROLL
    for (int number = 0; number < ORBIT_NUMBERS; number++)
        ((real *)to)[number] = ((const real *)from)[number];
}

/* Copies these lanes, as far as the formula uses them. */
KERNEL_FN void orbit_keep(Orbit *to, const Orbit *from, Mask lanes, FormulaTraits traits)
{
    UNROLL
    for (int number = 0; number < ORBIT_NUMBERS; number++) {
        if (number < direct_state_numbers(traits, DERIVATIVES))
            ((real *)to)[number] =
                real_choose(lanes, ((const real *)from)[number], ((real *)to)[number]);
    }
}

#endif
