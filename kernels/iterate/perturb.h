/* One pixel by perturbation (K. I. Martin) with rebasing (Zhuoran): z = Z + delta, where Z is a
 * reference orbit made in long arithmetic,
 *
 *     delta <- f(Z + delta) - f(Z) + delta_c.
 *
 * When z is nearer to 0 than to Z, or the reference ends, the pixel rebases: delta <- z, and Z
 * restarts at the critical point. That avoids glitches. docs/deep-zoom.md has the reasoning. */
#ifndef KERNELS_ITERATE_PERTURB_H
#define KERNELS_ITERATE_PERTURB_H

#include "kernels/iterate/direct.h"
#include "kernels/iterate/perturb_trip.h"

STATIC_ASSERT(sizeof(PerturbedState) <= PERTURBED_STATE_BYTES(REAL_BITS, DERIVATIVES));

/* The table's entry for the longest BLA from the cursor that holds for this pixel, or 0. */
KERNEL_FN int bla_find(const PerturbedPixel *pixel, const ReferenceBuffers *reference)
{
    const PerturbedState *state = &pixel->state;
    int entry = bla_longest(reference, state->cursor);
    while (entry > 0) {
        GLOBAL const Bla *bla = bla_entry(reference, entry);
        BlaRange range = bla->range;
        if (bla_holds(range, bla->length, state->delta, pixel->offset, state->steps_left))
            break;
        entry = range.shorter;
    }
    return entry;
}

KERNEL_FN void perturbed_bla_step(PerturbedPixel *pixel, const SliceParams *slice,
                                  const ReferenceBuffers *reference)
{
    int entry = bla_find(pixel, reference);
    if (entry <= 0)
        return;
    GLOBAL const Bla *bla = bla_entry(reference, entry);
    perturbed_apply_bla(pixel, formula_of(slice), bla, true);
    pixel->state.cursor = cursor_at(bla->range.end);
    pixel->state.steps_left -= bla->length;
}

/* The table's entry for the longest period that suits this pixel, or -1. */
KERNEL_FN int at_find(const PerturbedPixel *pixel, const SliceParams *slice,
                      const ReferenceBuffers *reference)
{
    int entry = slice->reference.at_count - 1;
    NO_UNROLL
    for (; entry >= 0; entry--) {
        if (at_suits(reference->at_table + entry, pixel->state.delta, pixel->offset,
                     pixel->state.steps_left))
            break;
    }
    return entry;
}

/* Takes a pixel at the critical point through whole periods, if an AT suits it. Returns the work
 * done, in periods; 0 if none does. */
KERNEL_FN int perturbed_at_run(PerturbedPixel *pixel, const SliceParams *slice,
                               const ReferenceBuffers *reference)
{
    if (FAMILY != FAMILY_QUADRATIC || !cursor_is_rebased(pixel->state.cursor, slice))
        return 0;
    PerturbedState *state = &pixel->state;
    int entry = at_find(pixel, slice, reference);
    if (entry < 0)
        return 0;
    GLOBAL const At *at = reference->at_table + entry;
    DirectPixel direct;
    perturbed_enter_at(pixel, at, &direct.orbit, &direct.parameter);
    direct.half_c_im = direct.parameter.c.im * 0.5F;
    direct.formula = FORMULA_QUADRATIC;
    direct.n = 0;
    direct.cycles = at_known_interior(state->delta, direct.parameter.c);
    SliceParams bounds;
    scalar_from(bounds.escape_norm) = AT_ESCAPE_NORM;
    scalar_from(bounds.safe_norm) = AT_ESCAPE_NORM;
    if (!direct.cycles && !at_refuses(direct.parameter.c))
        iterate_unrolled(&direct, &bounds, at_max_periods(at, state->steps_left));
    if (direct.n > 0) {
        perturbed_leave_at(state, at, &direct.orbit, true);
        state->steps_left -= direct.n * at->period;
    }
    if (!direct.cycles)
        return direct.n;
    /* The next trip finds this state again, and so ends the pixel. */
    perturbed_save(state, true);
    return 1;
}

/* Returns the steps. */
KERNEL_FN int perturbed_native_run(PerturbedPixel *pixel, const SliceParams *slice,
                                   const ReferenceBuffers *reference, const PerturbedPoint *point)
{
    NativeRun run;
    native_begin(&run, pixel, slice, point->reference, true);
    NO_UNROLL
    for (;;) {
        cursor_advance(&run.cursor, true);
        NativeStep step = native_step(&run, slice, cursor_native(run.cursor, reference),
                                      bla_threshold(reference, run.cursor));
        if (step.ends)
            break;
        native_continue(&run, step, slice);
    }
    native_end(&run, &pixel->state, true);
    return run.steps;
}

/* Floatexp steps to the next stored point. Across a gap, the reference is computed on the way, and
 * a pixel that must stop there rebases. Returns the steps. */
KERNEL_FN int perturbed_floatexp_run(PerturbedPixel *pixel, const SliceParams *slice,
                                     const ReferenceBuffers *reference, PerturbedPoint point)
{
    PerturbedState *state = &pixel->state;
    ComplexExp fold = perturbed_fold(state, slice, reference);
    NO_UNROLL
    for (int steps = 1;; steps++) {
        perturbed_floatexp_step(pixel, formula_of(slice), &point, fold, true);
        if (steps == point.gap) {
            cursor_advance(&state->cursor, true);
            return steps;
        }
        if (perturbed_replay(state, slice, &point, &fold)) {
            perturbed_rebase(state, &point, slice, true);
            return steps;
        }
        perturbed_visit(state, point.z, true);
    }
}

/* Each trip round the main loop takes a BLA if one holds, and then one of three things: a run of
 * whole periods by AT, a run of steps in plain floats, or floatexp steps to the next stored point.
 * A slice ends only between trips, and their lengths do not depend on the slice. So every rounding
 * is the same however the work is cut. The CPU's SIMD kernel takes the same trips, in
 * simd_perturb.h. */
KERNEL_FN void perturbed_pixel(const SliceParams *slice, const SliceBuffers *buffers, int column,
                               int row)
{
    int index = row * slice->columns + column;
    const ReferenceBuffers *reference = &buffers->reference;
    GLOBAL PerturbedState *stored = (GLOBAL PerturbedState *)buffers->states + index;
    PerturbedPixel pixel = perturbed_begin(slice, (real)column, (real)row);
    PerturbedState *state = &pixel.state;
    if (slice->steps_done > 0)
        *state = *stored;

    NO_UNROLL
    for (int steps = 0; steps < slice->steps; steps += TRIP_COST) {
        perturbed_bla_step(&pixel, slice, reference);
        PerturbedPoint point = perturbed_locate(state, reference);
        Complex z = floatexp_plain(point.z);
        if (perturbed_escapes(z, slice)) {
            Orbit last = perturbed_last(state, z);
            store_escape(slice, buffers, index, slice->limit - state->steps_left,
                         (const scalar *)&last);
            return;
        }
        if (state->trips > 0)
            perturbed_visit(state, point.z, true);
        if (perturbed_should_rebase(point.z, state->delta) || cursor_at_end(state->cursor, slice))
            perturbed_rebase(state, &point, slice, true);
        if (state->steps_left == 0 || perturbed_cycles(state)) {
            store_sample(slice, buffers, index,
                         state->steps_left == 0 ? SAMPLE_AT_LIMIT : SAMPLE_CYCLE,
                         slice->limit - state->steps_left, 0);
#if WITH_DERIVATIVES
            store_min_norm(slice, buffers, index, state->min_norm, state->min_norm_exponent);
#endif
            return;
        }
        perturbed_count_trip(state);
        int periods = perturbed_at_run(&pixel, slice, reference);
        if (periods > 0)
            steps += periods / AT_STEPS_PER_STEP;
        else if (perturbed_fits_native(state, formula_of(slice), &point))
            steps += perturbed_native_run(&pixel, slice, reference, &point);
        else
            steps +=
                FLOATEXP_STEP_COST * (perturbed_floatexp_run(&pixel, slice, reference, point) - 1);
    }
    *stored = *state;
    store_pending(slice, buffers, index);
}

#endif
