/* The parts of a perturbed pixel's trip (see perturb.h) that all formulas share. quadratic_trip.h
 * and formula_trip.h, with formula_slow_run.h, have the rest. They serve SIMD vectors too: a
 * function that is given `lanes` changes only those. */
#ifndef KERNELS_ITERATE_PERTURB_TRIP_H
#define KERNELS_ITERATE_PERTURB_TRIP_H

#include "kernels/iterate/bla.h"
#include "kernels/iterate/cycle.h"

enum {
    NATIVE_RUN = 24, /* short, since the lanes of a warp that need a BLA wait for the others */
    /* In plain steps, as measured on a GPU. They size the slices. */
    TRIP_COST = 16,
    FLOATEXP_STEP_COST = 4,
    AT_STEPS_PER_STEP = 4,
};

typedef struct {
    Count steps_left;
    ComplexExp delta;
    ComplexExp saved_delta; /* with saved_cursor: the state that a cycle would come back to */
#if WITH_DERIVATIVES
    ComplexExp derivatives[DERIVATIVES];
    single min_norm; /* the least |z|^2 after the start is min_norm * 2^min_norm_exponent */
    integer min_norm_exponent;
#endif
    ReferenceCursor cursor, saved_cursor;
    natural trips;
#if FAMILY == FAMILY_FORMULA
    ComplexExp w, saved_w; /* as delta */
#if WITH_DERIVATIVES
    ComplexExp w_derivatives[DERIVATIVES];
#endif
    Move move;
#endif
} PerturbedState;

typedef struct {
    PerturbedState state;
    ComplexExp offset; /* delta_c */
#if WITH_DERIVATIVES
    ComplexExp offset_derivatives[DERIVATIVES];
    Statistics statistics;
#endif
} PerturbedPixel;

KERNEL_FN PerturbedPixel perturbed_begin(const SliceParams *slice, real column, real row)
{
    ComplexExp point = floatexp_from(grid_point(slice, column, row), integer_all(slice->scale));
    PerturbedPixel pixel;
    pixel.offset = slice->julia ? floatexp_zero() : point;
    pixel.state.delta = slice->julia ? point : floatexp_zero();
    pixel.state.saved_delta = floatexp_zero();
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        ComplexExp direction =
            floatexp_from(pixel_direction(slice, derivative), integer_all(slice->scale));
        pixel.offset_derivatives[derivative] = slice->julia ? floatexp_zero() : direction;
        pixel.state.derivatives[derivative] = slice->julia ? direction : floatexp_zero();
#if FAMILY == FAMILY_FORMULA
        pixel.state.w_derivatives[derivative] = floatexp_zero();
#endif
    }
    pixel.statistics = statistics_at_start();
    pixel.state.min_norm = real_to_single(real_all(1));
    pixel.state.min_norm_exponent = integer_all(-FLOATEXP_ZERO);
#endif
#if FAMILY == FAMILY_FORMULA
    pixel.state.w = pixel.state.saved_w = floatexp_zero();
    pixel.state.move = move_at_start();
#endif
    pixel.state.cursor =
        cursor_at(integer_all(traits_of(slice).centred ? 0 : slice->reference.centre_start));
    pixel.state.saved_cursor = cursor_at(integer_all(-1));
    pixel.state.steps_left = count_all(slice->limit);
    pixel.state.trips = (natural)integer_all(0);
    return pixel;
}

KERNEL_FN void perturbed_count_steps(PerturbedState *state, integer steps)
{
    state->steps_left = count_subtract(state->steps_left, count_of(steps));
}

#if WITH_DERIVATIVES
KERNEL_FN void perturbed_track_min_norm(PerturbedState *state, real norm, integer exponent,
                                        Mask lanes)
{
    ComplexExp distance = floatexp_from(complex_make(norm, real_all(0)), exponent);
    single mantissa = real_to_single(distance.mantissa.re);
    Mask less = lanes & (integer_below(distance.exponent, state->min_norm_exponent) |
                         (integer_equal(distance.exponent, state->min_norm_exponent) &
                          real_below(mantissa, state->min_norm)));
    state->min_norm = real_choose(less, mantissa, state->min_norm);
    state->min_norm_exponent = integer_choose(less, distance.exponent, state->min_norm_exponent);
}

KERNEL_FN void perturbed_set_derivative(PerturbedState *state, int derivative, ComplexExp value,
                                        Mask lanes)
{
    state->derivatives[derivative] = floatexp_choose(lanes, value, state->derivatives[derivative]);
}
#endif

KERNEL_FN Complex perturbed_c(const PerturbedPixel *pixel, const SliceParams *slice)
{
    return complex_add(complex_from(slice->c), floatexp_plain(pixel->offset));
}

#if WITH_DERIVATIVES
/* With the point at which it has escaped. */
KERNEL_FN Statistics perturbed_last_statistics(const PerturbedPixel *pixel,
                                               const SliceParams *slice, Complex z)
{
    Statistics statistics = pixel->statistics;
    statistics_add(&statistics, slice, z, perturbed_c(pixel, slice), mask_all(true));
    return statistics;
}
#endif

/* Adds to the statistics the point that a floatexp step leaves. */
KERNEL_FN void perturbed_add_point(PerturbedPixel *pixel, const SliceParams *slice, ComplexExp z,
                                   Mask lanes)
{
#if WITH_DERIVATIVES
    if (statistics_wanted(slice, STATISTICS_OF_ORBIT))
        statistics_add(&pixel->statistics, slice, statistics_point(z), perturbed_c(pixel, slice),
                       lanes);
#else
    (void)pixel, (void)slice, (void)z, (void)lanes;
#endif
}

/* The same for the points that the table's entry skips. */
KERNEL_FN void perturbed_add_skipped(PerturbedPixel *pixel, const SliceParams *slice,
                                     const SliceBuffers *buffers, int entry, Mask lanes)
{
#if WITH_DERIVATIVES
    if (statistics_wanted(slice, STATISTICS_OF_ORBIT))
        statistics_skip(&pixel->statistics, slice, buffers->bla_statistics + entry,
                        perturbed_c(pixel, slice), lanes);
#else
    (void)pixel, (void)slice, (void)buffers, (void)entry, (void)lanes;
#endif
}

/* The cursor and the count are left to the caller. */
KERNEL_FN void perturbed_apply_bla(PerturbedPixel *pixel, FormulaTraits traits,
                                   GLOBAL const BlaFactors *bla, Mask lanes)
{
    PerturbedState *state = &pixel->state;
#if FAMILY == FAMILY_FORMULA
    if (traits.has_w) {
        bla_apply_pair(bla, traits.mirrors, &state->delta, &state->w, pixel->offset, lanes);
#if WITH_DERIVATIVES
        UNROLL
        for (int derivative = 0; derivative < DERIVATIVES; derivative++)
            bla_apply_pair(bla, traits.mirrors, &state->derivatives[derivative],
                           &state->w_derivatives[derivative], pixel->offset_derivatives[derivative],
                           lanes);
#endif
        return;
    }
#endif
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        perturbed_set_derivative(state, derivative,
                                 bla_derivative(bla, traits.mirrors, state->delta,
                                                state->derivatives[derivative],
                                                pixel->offset_derivatives[derivative]),
                                 lanes);
#endif
    state->delta = floatexp_choose(
        lanes, bla_apply(bla, traits.mirrors, state->delta, pixel->offset), state->delta);
}

/* Whether it has escaped or converged. */
KERNEL_FN Mask perturbed_ends(const PerturbedState *state, Complex z, const SliceParams *slice)
{
    real norm = complex_norm(z);
    Mask ends = norm_escapes(norm, slice);
#if FAMILY == FAMILY_FORMULA
    if (slice->traits.unbounded) /* only one that has hit a pole exactly, and is no number */
        ends = mask_not(real_equal(norm, norm));
    ends |= move_converges(&state->move, slice);
#else
    (void)state;
#endif
    return ends;
}

/* What store_escape needs. */
KERNEL_FN Orbit perturbed_last(const PerturbedState *state, Complex z)
{
    Orbit last;
    UNROLL
    for (int number = 0; number < ORBIT_NUMBERS; number++)
        ((real *)&last)[number] = real_all(0);
    last.z = z;
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        last.derivatives[derivative] = floatexp_plain(state->derivatives[derivative]);
#endif
#if FAMILY == FAMILY_FORMULA
    move_keep(&last.move, &state->move, mask_all(true));
#endif
    (void)state;
    return last;
}

/* Whether it has taken a step. */
KERNEL_FN Mask perturbed_has_moved(const PerturbedState *state, const SliceParams *slice)
{
    return mask_not(count_at_most(count_all(slice->limit), state->steps_left));
}

/* Tracks the least |z|^2, in a build that needs it. */
KERNEL_FN void perturbed_visit(PerturbedState *state, ComplexExp z, Mask lanes)
{
#if WITH_DERIVATIVES
    perturbed_track_min_norm(state, complex_norm(z.mantissa), 2 * z.exponent, lanes);
#else
    (void)state;
    (void)z;
    (void)lanes;
#endif
}

/* Whether z is nearer to 0 than to the reference. */
KERNEL_FN Mask perturbed_should_rebase(ComplexExp z, ComplexExp delta)
{
    return real_below(complex_norm(z.mantissa),
                      complex_norm(complex_scale(
                          delta.mantissa, real_small_power_of_two(delta.exponent - z.exponent))));
}

/* Whether the whole state is one that the pixel had before (Brent's method). */
KERNEL_FN Mask perturbed_cycles(const PerturbedState *state, FormulaTraits traits)
{
    Mask same = integer_equal(state->cursor.index, state->saved_cursor.index) &
                floatexp_equal(state->delta, state->saved_delta);
#if FAMILY == FAMILY_FORMULA
    if (traits.has_w)
        same &= floatexp_equal(state->w, state->saved_w);
#else
    (void)traits;
#endif
    return same;
}

KERNEL_FN void perturbed_save(PerturbedState *state, Mask lanes)
{
    state->saved_delta = floatexp_choose(lanes, state->delta, state->saved_delta);
#if FAMILY == FAMILY_FORMULA
    state->saved_w = floatexp_choose(lanes, state->w, state->saved_w);
#endif
    state->saved_cursor.index =
        integer_choose(lanes, state->cursor.index, state->saved_cursor.index);
}

KERNEL_FN void perturbed_count_trip(PerturbedState *state)
{
    state->trips += 1;
    perturbed_save(state, integer_equal((integer)(state->trips & (state->trips - 1)), 0));
}

/* The other lanes get zeros, since they could be subnormal, which is slow. */
KERNEL_FN Complex native_number(ComplexExp a, Mask lanes)
{
    a.exponent = integer_choose(lanes, a.exponent, FLOATEXP_ZERO);
    return floatexp_plain(a);
}

/* A run of steps in plain floating point, until the pixel escapes or a threshold stops it
 * (BlaIndex). */
typedef struct {
    Orbit orbit;      /* its z and w are differences from the reference, */
    Parameter offset; /* and so is this c */
    Complex reference, z;
    ReferenceCursor cursor;
    integer steps, max_steps;
#if WITH_DERIVATIVES
    Statistics statistics, statistics_before;
#endif
#if FAMILY == FAMILY_FORMULA
    Orbit before; /* the last step, which may have to be undone */
    int phase;
#endif
} NativeRun;

typedef struct {
    real norm, delta_norm; /* |z|^2 and |delta|^2 */
    Mask rebases;
    Mask crosses; /* to another branch of the formula than the reference's */
    Mask ends;
} NativeStep;

/* It is not returned, since gcc would copy so large a struct of vectors through memory. */
KERNEL_FN void native_begin(NativeRun *run, const PerturbedPixel *pixel, const SliceParams *slice,
                            ComplexExp reference, int phase, Mask lanes)
{
    const PerturbedState *state = &pixel->state;
    run->reference = native_number(reference, lanes);
    run->orbit.z = native_number(state->delta, lanes);
    run->offset.c = native_number(pixel->offset, lanes);
    run->z = complex_add(run->reference, run->orbit.z);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        run->orbit.derivatives[derivative] = native_number(state->derivatives[derivative], lanes);
        run->offset.derivatives[derivative] =
            native_number(pixel->offset_derivatives[derivative], lanes);
#if FAMILY == FAMILY_FORMULA
        run->orbit.w_derivatives[derivative] =
            native_number(state->w_derivatives[derivative], lanes);
#endif
    }
    run->orbit.min_norm = real_all(scalar_from(slice->escape_norm));
    run->statistics = run->statistics_before = pixel->statistics;
#endif
#if FAMILY == FAMILY_FORMULA
    run->orbit.w = native_number(state->w, lanes);
    run->orbit.move = move_at_start();
    move_keep(&run->orbit.move, &state->move, mask_all(true));
    orbit_copy(&run->before, &run->orbit);
    run->phase = phase;
#endif
    /* It ends in the first phase, so that the lanes of a hybrid come to take the same steps. */
    run->max_steps =
        count_capped(state->steps_left, whole_rounds(NATIVE_RUN + phase, traits_of(slice)) - phase);
    run->cursor = state->cursor;
    run->steps = integer_all(0);
}

/* Adds to the statistics the point that a step leaves. */
KERNEL_FN void native_add_point(NativeRun *run, const SliceParams *slice, Complex z, Complex c,
                                Mask lanes)
{
#if WITH_DERIVATIVES
    if (FAMILY == FAMILY_FORMULA)
        statistics_keep(&run->statistics_before, &run->statistics, slice, mask_all(true));
    statistics_add(&run->statistics, slice, z, c, lanes);
#else
    (void)run, (void)slice, (void)z, (void)c, (void)lanes;
#endif
}

KERNEL_FN void native_end(const NativeRun *run, PerturbedPixel *pixel, const SliceParams *slice,
                          Mask lanes)
{
    PerturbedState *state = &pixel->state;
    FormulaTraits traits = traits_of(slice);
    const Orbit *orbit = &run->orbit;
    state->delta = floatexp_choose(lanes, floatexp_from_plain(orbit->z), state->delta);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        perturbed_set_derivative(state, derivative,
                                 floatexp_from_plain(orbit->derivatives[derivative]), lanes);
#if FAMILY == FAMILY_FORMULA
        if (traits.has_w)
            state->w_derivatives[derivative] =
                floatexp_choose(lanes, floatexp_from_plain(orbit->w_derivatives[derivative]),
                                state->w_derivatives[derivative]);
#endif
    }
    perturbed_track_min_norm(state, orbit->min_norm, integer_all(0), lanes);
    statistics_keep(&pixel->statistics, &run->statistics, slice, lanes);
#endif
#if FAMILY == FAMILY_FORMULA
    if (traits.has_w)
        state->w = floatexp_choose(lanes, floatexp_from_plain(orbit->w), state->w);
    if (traits.keeps_move)
        move_keep(&state->move, &orbit->move, lanes);
#else
    (void)traits;
#endif
    state->cursor = run->cursor;
    perturbed_count_steps(state, run->steps);
}

#endif
