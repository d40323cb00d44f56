/* One pixel by perturbation (K. I. Martin) with rebasing (Zhuoran): z = Z + delta, where Z is a
 * reference orbit made in long arithmetic,
 *
 *     delta <- f(Z + delta) - f(Z) + delta_c.
 *
 * When z is nearer to 0 than to Z, or the reference ends, the pixel rebases: delta <- z, and Z
 * restarts at the critical point. That avoids glitches. docs/deep-zoom.md has the reasoning. */
#ifndef KERNELS_ITERATE_PERTURB_H
#define KERNELS_ITERATE_PERTURB_H

#include "kernels/iterate/at.h"
#include "kernels/iterate/bla.h"
#include "kernels/iterate/orbit.h"
#include "kernels/iterate/perturb_step.h"
#include "kernels/iterate/store.h"

/* Each trip round the main loop takes a BLA if one holds, and then one of three things: a run of
 * whole periods by AT, a run of steps in plain floats, or floatexp steps to the next stored point.
 * A slice ends only between trips, and their lengths do not depend on
 * the slice. So every rounding is the same however the work is cut. */
enum {
    NATIVE_RUN = 48, /* short, since the lanes of a warp that need a BLA wait for the others */
    FLOATEXP_STEP_COST = 4, /* in plain steps */
    AT_STEPS_PER_STEP = 4,
};

typedef struct {
    i64 steps_left;
    ComplexExp delta;
    ComplexExp saved_delta; /* with saved_cursor: the state that a cycle would come back to */
#if WITH_DERIVATIVES
    ComplexExp derivatives[DERIVATIVES];
    float min_norm; /* the least |z|^2 after the start is min_norm * 2^min_norm_exponent */
    int min_norm_exponent;
#endif
    ReferenceCursor cursor, saved_cursor;
    unsigned trips;
} PerturbedState;

STATIC_ASSERT(sizeof(PerturbedState) <= PERTURBED_STATE_BYTES(REAL_BITS, DERIVATIVES));

typedef struct {
    PerturbedState state;
    ComplexExp offset; /* delta_c */
#if WITH_DERIVATIVES
    ComplexExp offset_derivatives[DERIVATIVES];
#endif
    int formula;
    const ReferenceBuffers *reference;
} PerturbedPixel;

#if WITH_DERIVATIVES
KERNEL_FN void perturbed_track_min_norm(PerturbedState *state, real norm, int exponent)
{
    ComplexExp distance = floatexp_from(complex_make(norm, 0), exponent);
    float mantissa = (float)distance.mantissa.re;
    if (distance.exponent < state->min_norm_exponent ||
        (distance.exponent == state->min_norm_exponent && mantissa < state->min_norm)) {
        state->min_norm = mantissa;
        state->min_norm_exponent = distance.exponent;
    }
}
#endif

KERNEL_FN void perturbed_bla_step(PerturbedPixel *pixel)
{
    PerturbedState *state = &pixel->state;
    int entry =
        bla_find(pixel->reference, state->cursor, state->delta, pixel->offset, state->steps_left);
    if (entry <= 0)
        return;
    GLOBAL const Bla *bla = bla_entry(pixel->reference, entry);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        state->derivatives[derivative] =
            bla_derivative(bla, pixel->formula, state->delta, state->derivatives[derivative],
                           pixel->offset_derivatives[derivative]);
#endif
    state->delta = bla_apply(bla, pixel->formula, state->delta, pixel->offset);
    state->cursor = cursor_at(bla->range.end);
    state->steps_left -= bla->length;
}

KERNEL_FN void perturbed_floatexp_step(PerturbedPixel *pixel, ComplexExp reference, ComplexExp fold,
                                       ComplexExp z)
{
    PerturbedState *state = &pixel->state;
    bool mirrored = false;
    state->delta = perturb_step_floatexp(pixel->formula, reference, fold, z, state->delta,
                                         pixel->offset, &mirrored);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        state->derivatives[derivative] =
            floatexp_derivative(pixel->formula, z, mirrored, state->derivatives[derivative],
                                pixel->offset_derivatives[derivative]);
#endif
    state->steps_left--;
}

/* Whether z is nearer to 0 than to the reference. */
KERNEL_FN bool perturbed_should_rebase(ComplexExp z, ComplexExp delta)
{
    return complex_norm(z.mantissa) < complex_norm(floatexp_in_units(delta, z.exponent));
}

/* Floatexp steps to the next stored point. Across a gap, the reference is computed on the way, and
 * a pixel that must stop there rebases. Returns the steps. */
KERNEL_FN int perturbed_floatexp_run(PerturbedPixel *pixel, const SliceParams *slice,
                                     ComplexExp reference, ComplexExp z, int gap)
{
    PerturbedState *state = &pixel->state;
    ComplexExp fold = floatexp_zero();
    if (built_in_folds(pixel->formula))
        fold = cursor_fold(state->cursor, pixel->reference, slice);
    NO_UNROLL
    for (int steps = 1;; steps++) {
        perturbed_floatexp_step(pixel, reference, fold, z);
        if (steps == gap) {
            cursor_advance(&state->cursor);
            return steps;
        }
        Complex next =
            formula_step(pixel->formula, floatexp_in_units(reference, 0), complex_from(slice->c));
        reference = floatexp_of(next, 0);
        fold = floatexp_make(2 * next.re * next.im, 0, 0);
        z = floatexp_add(reference, state->delta);
        if (norm_escapes(complex_norm(floatexp_in_units(z, 0)), slice) |
            perturbed_should_rebase(z, state->delta) | (state->steps_left == 0)) {
            state->delta = floatexp_normal(z);
            cursor_rebase(&state->cursor, slice);
            return steps;
        }
#if WITH_DERIVATIVES
        perturbed_track_min_norm(state, complex_norm(z.mantissa), 2 * z.exponent);
#endif
    }
}

/* Takes a pixel at the critical point through whole periods, if an AT suits it. Returns how many.
 */
KERNEL_FN int perturbed_at_run(PerturbedPixel *pixel, const SliceParams *slice)
{
    PerturbedState *state = &pixel->state;
    if (FAMILY != FAMILY_QUADRATIC || !cursor_is_rebased(state->cursor, slice))
        return 0;
    int entry = at_find(slice, pixel->reference, state->delta, pixel->offset, state->steps_left);
    if (entry < 0)
        return 0;
    GLOBAL const At *at = pixel->reference->at_table + entry;
    DirectPixel direct = at_begin(at, state->delta, pixel->offset);
#if WITH_DERIVATIVES
    direct.orbit.derivatives[0] = at_transform(at, state->derivatives[0]);
    direct.parameter.derivatives[0] = at_transform_offset(at, pixel->offset_derivatives[0]);
#endif
    at_iterate(&direct, state->steps_left / at->period);
    if (direct.n > 0) {
        state->delta = at_transform_back(at, direct.orbit.z);
        state->steps_left -= direct.n * at->period;
#if WITH_DERIVATIVES
        state->derivatives[0] = at_transform_back(at, direct.orbit.derivatives[0]);
        perturbed_track_min_norm(state,
                                 direct.orbit.min_norm * complex_norm(complex_from(at->inverse_a)),
                                 -2 * at->a_exponent);
#endif
    }
    if (!direct.cycles)
        return direct.n;
    /* The next trip finds this state again, and so ends the pixel. */
    state->saved_delta = state->delta;
    state->saved_cursor = state->cursor;
    return 1;
}

/* Whether a high power of a z with this exponent would leave the range of a plain float. */
KERNEL_FN bool power_underflows(int formula, int exponent)
{
    return formula > FORMULA_QUADRATIC && exponent < 2 * NATIVE_FLOOR / formula;
}

/* Steps in plain floating point, until the pixel escapes or a threshold stops it (BlaIndex).
 * Returns the steps. */
KERNEL_FN int perturbed_native_run(PerturbedPixel *pixel, const SliceParams *slice,
                                   Complex reference)
{
    PerturbedState *state = &pixel->state;
    Complex delta = floatexp_in_units(state->delta, 0);
    Complex offset = floatexp_in_units(pixel->offset, 0);
    Complex z = complex_add(reference, delta);
#if WITH_DERIVATIVES
    Complex derivatives[DERIVATIVES];
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        derivatives[derivative] = floatexp_in_units(state->derivatives[derivative], 0);
    real min_norm = scalar_from(slice->escape_norm);
#endif
    int max = state->steps_left < NATIVE_RUN ? (int)state->steps_left : NATIVE_RUN;
    ReferenceCursor cursor = state->cursor;
    int steps = 0;
    NO_UNROLL
    for (;;) {
#if WITH_DERIVATIVES
        UNROLL
        for (int derivative = 0; derivative < DERIVATIVES; derivative++)
            derivatives[derivative] =
                formula_derivative(pixel->formula, z, derivatives[derivative],
                                   floatexp_in_units(pixel->offset_derivatives[derivative], 0));
#endif
        delta = perturb_step_native(pixel->formula, reference, z, delta, offset);
        cursor_advance(&cursor);
        reference = cursor_native(cursor, pixel->reference);
        z = complex_add(reference, delta);
        real delta_norm = complex_norm(delta);
        real norm = complex_norm(z);
        bool rebases = norm < delta_norm;
        bool below_threshold = bla_stops(pixel->reference, cursor, delta_norm);
        bool escapes = norm_escapes(norm, slice);
        bool tiny = norm < scalar_power_of_two(slice->reference.rebase_exponent);
        bool underflows = power_underflows(pixel->formula, norm_exponent(norm) / 2);
        /* One branch for all the reasons to stop costs a GPU less than one for each. */
        if ((rebases & tiny) | escapes | below_threshold | (++steps == max) | underflows)
            break;
        if (rebases) {
            delta = z;
            reference = complex_zero();
            cursor_rebase(&cursor, slice);
        }
#if WITH_DERIVATIVES
        min_norm = real_min(norm, min_norm);
#endif
    }
    state->delta = floatexp_from(delta, 0);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        state->derivatives[derivative] = floatexp_from(derivatives[derivative], 0);
    perturbed_track_min_norm(state, min_norm, 0);
#endif
    state->cursor = cursor;
    state->steps_left -= steps;
    return steps;
}

KERNEL_FN i64 perturbed_count(const PerturbedState *state, const SliceParams *slice)
{
    return slice->limit - state->steps_left;
}

/* Whether the whole state is one that the pixel had before (Brent's method). */
KERNEL_FN bool perturbed_cycles(PerturbedState *state)
{
    if (state->cursor.index == state->saved_cursor.index &&
        floatexp_equal(state->delta, state->saved_delta))
        return true;
    state->trips++;
    if ((state->trips & (state->trips - 1)) == 0) {
        state->saved_delta = state->delta;
        state->saved_cursor = state->cursor;
    }
    return false;
}

KERNEL_FN PerturbedPixel perturbed_begin(const SliceParams *slice, const SliceBuffers *buffers,
                                         int column, int row)
{
    ComplexExp point = floatexp_from(grid_point(slice, (real)column, (real)row), slice->scale);
    PerturbedPixel pixel;
    pixel.formula = formula_of(slice);
    pixel.reference = &buffers->reference;
    pixel.offset = slice->julia ? floatexp_zero() : point;
    pixel.state.delta = slice->julia ? point : floatexp_zero();
    pixel.state.saved_delta = floatexp_zero();
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        ComplexExp direction = floatexp_from(pixel_direction(slice, derivative), slice->scale);
        pixel.offset_derivatives[derivative] = slice->julia ? floatexp_zero() : direction;
        pixel.state.derivatives[derivative] = slice->julia ? direction : floatexp_zero();
    }
    pixel.state.min_norm = 1;
    pixel.state.min_norm_exponent = -FLOATEXP_ZERO;
#endif
    pixel.state.cursor = cursor_at(0);
    pixel.state.saved_cursor = cursor_at(-1);
    pixel.state.steps_left = slice->limit;
    pixel.state.trips = 0;
    return pixel;
}

KERNEL_FN void perturbed_store_escape(const PerturbedState *state, Complex z,
                                      const SliceParams *slice, const SliceBuffers *buffers,
                                      int index)
{
    Orbit last;
    last.z = z;
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        last.derivatives[derivative] = floatexp_in_units(state->derivatives[derivative], 0);
#endif
    store_escape(slice, buffers, index, perturbed_count(state, slice), (const scalar *)&last);
}

KERNEL_FN void perturbed_pixel(const SliceParams *slice, const SliceBuffers *buffers, int column,
                               int row)
{
    int index = row * slice->columns + column;
    GLOBAL PerturbedState *stored = (GLOBAL PerturbedState *)buffers->states + index;
    PerturbedPixel pixel = perturbed_begin(slice, buffers, column, row);
    PerturbedState *state = &pixel.state;
    if (slice->steps_done > 0)
        *state = *stored;

    NO_UNROLL
    for (int steps = 0; steps < slice->steps; steps += FLOATEXP_STEP_COST) {
        perturbed_bla_step(&pixel);
        ComplexExp reference = cursor_value(state->cursor, pixel.reference);
        int gap = cursor_gap(state->cursor, pixel.reference);
        ComplexExp z = floatexp_add(reference, state->delta);
        Complex plain_z = floatexp_in_units(z, 0);
        if (norm_escapes(complex_norm(plain_z), slice)) {
            perturbed_store_escape(state, plain_z, slice, buffers, index);
            return;
        }
#if WITH_DERIVATIVES
        if (state->trips > 0)
            perturbed_track_min_norm(state, complex_norm(z.mantissa), 2 * z.exponent);
#endif
        if (perturbed_should_rebase(z, state->delta) || cursor_at_end(state->cursor, slice)) {
            z = state->delta = floatexp_normal(z);
            reference = floatexp_zero();
            gap = 1;
            cursor_rebase(&state->cursor, slice);
        }
        if (state->steps_left == 0 || perturbed_cycles(state)) {
            store_sample(slice, buffers, index,
                         state->steps_left == 0 ? SAMPLE_AT_LIMIT : SAMPLE_CYCLE,
                         perturbed_count(state, slice), 0);
#if WITH_DERIVATIVES
            store_min_norm(slice, buffers, index, state->min_norm, state->min_norm_exponent);
#endif
            return;
        }
        int periods = perturbed_at_run(&pixel, slice);
        if (periods > 0)
            steps += periods / AT_STEPS_PER_STEP;
        else if (gap == 1 && state->delta.exponent >= NATIVE_FLOOR &&
                 !power_underflows(pixel.formula, z.exponent))
            steps += perturbed_native_run(&pixel, slice, floatexp_in_units(reference, 0));
        else
            steps +=
                FLOATEXP_STEP_COST * (perturbed_floatexp_run(&pixel, slice, reference, z, gap) - 1);
    }
    *stored = *state;
    store_pending(slice, buffers, index);
}

#endif
