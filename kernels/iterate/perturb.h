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

#if FAMILY == FAMILY_FORMULA
#include "kernels/iterate/formula_slow_run.h"
#else
#include "kernels/iterate/quadratic_trip.h"
#endif

STATIC_ASSERT(sizeof(PerturbedState) <= PERTURBED_STATE_BYTES(REAL_BITS, DERIVATIVES, FAMILY));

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
                                  const SliceBuffers *buffers)
{
    const ReferenceBuffers *reference = &buffers->reference;
    int entry = bla_find(pixel, reference);
    if (entry <= 0)
        return;
    GLOBAL const Bla *bla = bla_entry(reference, entry);
    perturbed_add_skipped(pixel, slice, buffers, entry, true);
    perturbed_apply_bla(pixel, traits_of(slice), bla, true);
    pixel->state.cursor = cursor_at(bla->range.end);
    pixel->state.steps_left -= bla->length;
}

#if FAMILY == FAMILY_QUADRATIC
/* The table's entry for the longest period that suits this pixel, or -1. */
KERNEL_FN int at_find(const PerturbedPixel *pixel, const SliceParams *slice,
                      const ReferenceBuffers *reference)
{
    int entry = slice->reference.at_count - 1;
    NO_UNROLL
    for (; entry >= 0; entry--) {
        if (at_keeps_statistics(reference->at_table + entry, slice) &&
            at_suits(reference->at_table + entry, pixel->state.delta, pixel->offset,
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
    if (!cursor_is_rebased(pixel->state.cursor, slice))
        return 0;
    PerturbedState *state = &pixel->state;
    int entry = at_find(pixel, slice, reference);
    if (entry < 0)
        return 0;
    GLOBAL const At *at = reference->at_table + entry;
    DirectPixel direct;
    perturbed_enter_at(pixel, at, &direct.orbit, &direct.parameter);
    direct.half_c_im = direct.parameter.c.im * 0.5F;
    direct.n = 0;
    direct.cycles = at_known_interior(state->delta, direct.parameter.c);
    SliceParams bounds;
    bounds.statistics.kinds = 0;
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
#endif

/* Returns the steps, which are 0 if plain floats cannot take the first. */
KERNEL_FN int perturbed_native_run(PerturbedPixel *pixel, const SliceParams *slice,
                                   const SliceBuffers *buffers, const PerturbedPoint *point)
{
    const ReferenceBuffers *reference = &buffers->reference;
    NativeRun run;
    NativeStep step;
    native_begin(&run, pixel, slice, point->reference, perturbed_phase(point, slice), true);
    NO_UNROLL
    for (;;) {
        cursor_advance(&run.cursor, true);
        step = native_step(&run, slice, buffers, cursor_native(run.cursor, reference),
                           bla_threshold(reference, run.cursor));
        if (step.ends)
            break;
        native_continue(&run, step, slice, buffers);
    }
    native_undo(&run, step, slice, true);
    native_end(&run, pixel, slice, true);
    return run.steps;
}

/* Of a pending pixel. What the formula does not use is left as `unused` has it, so that it takes
 * none of a GPU's registers. */
KERNEL_FN PerturbedState state_in_use(PerturbedState state, const PerturbedState *unused,
                                      FormulaTraits traits)
{
#if FAMILY == FAMILY_FORMULA
    if (!traits.has_w) {
        state.w = state.saved_w = unused->w;
#if WITH_DERIVATIVES
        state.w_derivatives[0] = state.w_derivatives[1] = unused->w;
#endif
    }
    if (!traits.keeps_move)
        state.move = unused->move;
#else
    (void)unused;
    (void)traits;
#endif
    return state;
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
    GLOBAL PerturbedState *stored = (GLOBAL PerturbedState *)buffers->states + index;
    PerturbedPixel pixel = perturbed_begin(slice, (real)column, (real)row);
    PerturbedState *state = &pixel.state;
    const PerturbedState fresh = *state;
    if (slice->steps_done > 0)
        *state = state_in_use(*stored, &fresh, traits_of(slice));
#if WITH_DERIVATIVES
    if (slice->steps_done > 0)
        statistics_copy_state(&pixel.statistics, 0, slice, buffers, index, false);
#endif

    NO_UNROLL
    for (int steps = 0; steps < slice->steps; steps += TRIP_COST) {
        perturbed_bla_step(&pixel, slice, buffers);
        PerturbedPoint point = perturbed_locate(state, slice, buffers);
        Complex z = perturbed_plain(state, &point, slice, buffers);
        if (perturbed_ends(state, z, slice)) {
            Orbit last = perturbed_last(state, z);
            store_escape(slice, buffers, index, slice->limit - state->steps_left,
                         (const scalar *)&last);
#if WITH_DERIVATIVES
            Statistics after = perturbed_last_statistics(&pixel, slice, z);
            store_statistics(slice, buffers, index, &pixel.statistics, &after, 0);
#endif
            return;
        }
        if (perturbed_has_moved(state, slice))
            perturbed_visit(state, point.z, true);
        perturbed_settle(state, &point, slice, buffers, true);
        if (state->steps_left == 0 || perturbed_cycles(state, traits_of(slice))) {
            store_sample(slice, buffers, index,
                         state->steps_left == 0 ? SAMPLE_AT_LIMIT : SAMPLE_CYCLE,
                         slice->limit - state->steps_left, 0);
#if WITH_DERIVATIVES
            store_inside(slice, buffers, index, state->min_norm, state->min_norm_exponent, 0, 0);
            store_perturbed_cycle(slice, buffers, index);
#endif
            return;
        }
        perturbed_count_trip(state);
#if FAMILY == FAMILY_QUADRATIC
        int periods = perturbed_at_run(&pixel, slice, &buffers->reference);
        steps += periods / AT_STEPS_PER_STEP;
        if (periods > 0)
            continue;
#endif
        bool fits = perturbed_fits_native(state, slice, &point);
        int taken = fits ? perturbed_native_run(&pixel, slice, buffers, &point) : 0;
        if (FAMILY == FAMILY_QUADRATIC ? !fits : taken == 0)
            taken = perturbed_slow_run(&pixel, slice, buffers, point, true);
#if FAMILY == FAMILY_FORMULA
        perturbed_test_attraction(&pixel, slice, buffers, true);
#endif
        steps += taken;
    }
    *stored = state_in_use(*state, &fresh, traits_of(slice));
#if WITH_DERIVATIVES
    statistics_copy_state(&pixel.statistics, 0, slice, buffers, index, true);
#endif
    store_pending(slice, buffers, index);
}

#endif
