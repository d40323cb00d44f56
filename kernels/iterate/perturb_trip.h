/* The parts of a perturbed pixel's trip (see perturb.h). Nothing here branches on a pixel's
 * numbers, so it serves SIMD vectors too. A function that is given `lanes` changes only those. */
#ifndef KERNELS_ITERATE_PERTURB_TRIP_H
#define KERNELS_ITERATE_PERTURB_TRIP_H

#include "kernels/iterate/at.h"
#include "kernels/iterate/bla.h"
#include "kernels/iterate/grid.h"
#include "kernels/iterate/orbit.h"
#include "kernels/iterate/perturb_step.h"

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
} PerturbedState;

typedef struct {
    PerturbedState state;
    ComplexExp offset; /* delta_c */
#if WITH_DERIVATIVES
    ComplexExp offset_derivatives[DERIVATIVES];
#endif
} PerturbedPixel;

/* Where a pixel is, once its trip has taken any BLA. */
typedef struct {
    ComplexExp reference, z;
    integer gap;
} PerturbedPoint;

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
    }
    pixel.state.min_norm = real_to_single(real_all(1));
    pixel.state.min_norm_exponent = integer_all(-FLOATEXP_ZERO);
#endif
    pixel.state.cursor = cursor_at(integer_all(0));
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

/* The cursor and the count are left to the caller. */
KERNEL_FN void perturbed_apply_bla(PerturbedPixel *pixel, int formula, GLOBAL const BlaFactors *bla,
                                   Mask lanes)
{
    PerturbedState *state = &pixel->state;
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        perturbed_set_derivative(state, derivative,
                                 bla_derivative(bla, formula, state->delta,
                                                state->derivatives[derivative],
                                                pixel->offset_derivatives[derivative]),
                                 lanes);
#endif
    state->delta =
        floatexp_choose(lanes, bla_apply(bla, formula, state->delta, pixel->offset), state->delta);
}

KERNEL_FN PerturbedPoint perturbed_locate(const PerturbedState *state,
                                          const ReferenceBuffers *reference)
{
    PerturbedPoint point;
    point.reference = cursor_value(state->cursor, reference);
    point.gap = cursor_gap(state->cursor, reference);
    point.z = floatexp_add(point.reference, state->delta);
    return point;
}

/* As norm_escapes. */
KERNEL_FN Mask perturbed_escapes(Complex z, const SliceParams *slice)
{
    return real_above_or_nan(complex_norm(z), real_all(scalar_from(slice->escape_norm)));
}

/* What store_escape needs. */
KERNEL_FN Orbit perturbed_last(const PerturbedState *state, Complex z)
{
    Orbit last;
    last.z = z;
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        last.derivatives[derivative] = floatexp_plain(state->derivatives[derivative]);
#else
    (void)state;
#endif
    return last;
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

KERNEL_FN void perturbed_rebase(PerturbedState *state, PerturbedPoint *point,
                                const SliceParams *slice, Mask lanes)
{
    ComplexExp z = floatexp_normal(point->z);
    state->delta = floatexp_choose(lanes, z, state->delta);
    point->z = floatexp_choose(lanes, z, point->z);
    point->reference = floatexp_choose(lanes, floatexp_zero(), point->reference);
    point->gap = integer_choose(lanes, 1, point->gap);
    cursor_rebase(&state->cursor, slice, lanes);
}

/* Whether the whole state is one that the pixel had before (Brent's method). */
KERNEL_FN Mask perturbed_cycles(const PerturbedState *state)
{
    return integer_equal(state->cursor.index, state->saved_cursor.index) &
           floatexp_equal(state->delta, state->saved_delta);
}

KERNEL_FN void perturbed_save(PerturbedState *state, Mask lanes)
{
    state->saved_delta = floatexp_choose(lanes, state->delta, state->saved_delta);
    state->saved_cursor.index =
        integer_choose(lanes, state->cursor.index, state->saved_cursor.index);
}

KERNEL_FN void perturbed_count_trip(PerturbedState *state)
{
    state->trips += 1;
    perturbed_save(state, integer_equal((integer)(state->trips & (state->trips - 1)), 0));
}

/* From z and c to the w and c' of an AT. */
KERNEL_FN void perturbed_enter_at(const PerturbedPixel *pixel, GLOBAL const At *at, Orbit *orbit,
                                  Parameter *parameter)
{
    orbit->z = at_transform(at, pixel->state.delta);
    parameter->c = complex_add(complex_from(at->c), at_transform_offset(at, pixel->offset));
#if WITH_DERIVATIVES
    orbit->min_norm = real_all(AT_ESCAPE_NORM);
    orbit->derivatives[0] = at_transform(at, pixel->state.derivatives[0]);
    parameter->derivatives[0] = at_transform_offset(at, pixel->offset_derivatives[0]);
#endif
}

/* The count is left to the caller. */
KERNEL_FN void perturbed_leave_at(PerturbedState *state, GLOBAL const At *at, const Orbit *orbit,
                                  Mask lanes)
{
    state->delta = floatexp_choose(lanes, at_transform_back(at, orbit->z), state->delta);
#if WITH_DERIVATIVES
    perturbed_set_derivative(state, 0, at_transform_back(at, orbit->derivatives[0]), lanes);
    perturbed_track_min_norm(state, orbit->min_norm * complex_norm(complex_from(at->inverse_a)),
                             -2 * integer_all(at->a_exponent), lanes);
#endif
}

/* Im Z^2 at the cursor, if the formula needs it. */
KERNEL_FN ComplexExp perturbed_fold(const PerturbedState *state, const SliceParams *slice,
                                    const ReferenceBuffers *reference)
{
    return built_in_folds(formula_of(slice)) ? cursor_fold(state->cursor, reference, slice)
                                             : floatexp_zero();
}

KERNEL_FN void perturbed_floatexp_step(PerturbedPixel *pixel, int formula,
                                       const PerturbedPoint *point, ComplexExp fold, Mask lanes)
{
    PerturbedState *state = &pixel->state;
    Mask mirrored = mask_all(false);
    ComplexExp delta = perturb_step_floatexp(formula, point->reference, fold, point->z,
                                             state->delta, pixel->offset, &mirrored);
    state->delta = floatexp_choose(lanes, delta, state->delta);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        perturbed_set_derivative(state, derivative,
                                 floatexp_derivative(formula, point->z, mirrored,
                                                     state->derivatives[derivative],
                                                     pixel->offset_derivatives[derivative]),
                                 lanes);
#endif
    perturbed_count_steps(state, integer_choose(lanes, 1, 0));
}

/* After a step into a gap: computes the point that is not stored, and its Im Z^2. Returns whether
 * the pixel must stop there. */
KERNEL_FN Mask perturbed_replay(const PerturbedState *state, const SliceParams *slice,
                                PerturbedPoint *point, ComplexExp *fold)
{
    Complex next =
        formula_step(formula_of(slice), floatexp_plain(point->reference), complex_from(slice->c));
    point->reference = floatexp_of(next, integer_all(0));
    *fold = floatexp_make(2 * next.re * next.im, real_all(0), integer_all(0));
    point->z = floatexp_add(point->reference, state->delta);
    Mask escapes = perturbed_escapes(floatexp_plain(point->z), slice);
    Mask rebases = perturbed_should_rebase(point->z, state->delta);
    return escapes | rebases | count_is_zero(state->steps_left);
}

/* Whether a high power of a z with this exponent would leave the range of a plain float. */
KERNEL_FN Mask power_underflows(int formula, integer exponent)
{
    return formula > FORMULA_QUADRATIC ? integer_below(exponent, 2 * NATIVE_FLOOR / formula)
                                       : mask_all(false);
}

KERNEL_FN Mask perturbed_fits_native(const PerturbedState *state, int formula,
                                     const PerturbedPoint *point)
{
    return integer_equal(point->gap, 1) & integer_at_most(NATIVE_FLOOR, state->delta.exponent) &
           mask_not(power_underflows(formula, point->z.exponent));
}

/* A run of steps in plain floating point, until the pixel escapes or a threshold stops it
 * (BlaIndex). */
typedef struct {
    Complex delta, offset, reference, z;
#if WITH_DERIVATIVES
    Complex derivatives[DERIVATIVES], offset_derivatives[DERIVATIVES];
    real min_norm;
#endif
    ReferenceCursor cursor;
    integer steps, max_steps;
} NativeRun;

/* The other lanes get zeros, since they could be subnormal, which is slow. */
KERNEL_FN Complex native_number(ComplexExp a, Mask lanes)
{
    a.exponent = integer_choose(lanes, a.exponent, FLOATEXP_ZERO);
    return floatexp_plain(a);
}

/* It is not returned, since gcc would copy so large a struct of vectors through memory. */
KERNEL_FN void native_begin(NativeRun *run, const PerturbedPixel *pixel, const SliceParams *slice,
                            ComplexExp reference, Mask lanes)
{
    const PerturbedState *state = &pixel->state;
    run->reference = native_number(reference, lanes);
    run->delta = native_number(state->delta, lanes);
    run->offset = native_number(pixel->offset, lanes);
    run->z = complex_add(run->reference, run->delta);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        run->derivatives[derivative] = native_number(state->derivatives[derivative], lanes);
        run->offset_derivatives[derivative] =
            native_number(pixel->offset_derivatives[derivative], lanes);
    }
    run->min_norm = real_all(scalar_from(slice->escape_norm));
#else
    (void)slice;
#endif
    run->max_steps = count_capped(state->steps_left, NATIVE_RUN);
    run->cursor = state->cursor;
    run->steps = integer_all(0);
}

typedef struct {
    real norm; /* |z|^2 */
    Mask rebases;
    Mask ends;
} NativeStep;

/* Once the cursor has been advanced, to a point with this Z and threshold. */
KERNEL_FN NativeStep native_step(NativeRun *run, const SliceParams *slice, Complex next,
                                 natural threshold)
{
    int formula = formula_of(slice);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        run->derivatives[derivative] = formula_derivative(
            formula, run->z, run->derivatives[derivative], run->offset_derivatives[derivative]);
#endif
    run->delta = perturb_step_native(formula, run->reference, run->z, run->delta, run->offset);
    run->reference = next;
    run->z = complex_add(next, run->delta);
    run->steps += 1;
    real delta_norm = complex_norm(run->delta);
    NativeStep step;
    step.norm = complex_norm(run->z);
    step.rebases = real_below(step.norm, delta_norm);
    Mask below_threshold = natural_below(real_top_word(delta_norm), threshold);
    Mask escapes = real_above_or_nan(step.norm, real_all(scalar_from(slice->escape_norm)));
    Mask underflows = power_underflows(formula, real_norm_exponent(step.norm) / 2);
    Mask tiny =
        real_below(step.norm, real_all(scalar_power_of_two(slice->reference.rebase_exponent)));
    /* One branch for all the reasons to stop costs a GPU less than one for each. */
    step.ends = (step.rebases & tiny) | escapes | below_threshold |
                integer_equal(run->steps, run->max_steps) | underflows;
    return step;
}

/* Between two steps of a run. */
KERNEL_FN void native_continue(NativeRun *run, NativeStep step, const SliceParams *slice)
{
    run->delta = complex_choose(step.rebases, run->z, run->delta);
    run->reference = complex_choose(step.rebases, complex_zero(), run->reference);
    cursor_rebase(&run->cursor, slice, step.rebases);
#if WITH_DERIVATIVES
    run->min_norm = real_min(step.norm, run->min_norm);
#endif
}

KERNEL_FN void native_end(const NativeRun *run, PerturbedState *state, Mask lanes)
{
    state->delta = floatexp_choose(lanes, floatexp_from_plain(run->delta), state->delta);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        perturbed_set_derivative(state, derivative,
                                 floatexp_from_plain(run->derivatives[derivative]), lanes);
    perturbed_track_min_norm(state, run->min_norm, integer_all(0), lanes);
#endif
    state->cursor = run->cursor;
    perturbed_count_steps(state, run->steps);
}

#endif
