/* The parts of a perturbed pixel's trip that are particular to z^2 + c:
 *
 *     delta <- (Z + z) delta + delta_c,  where z = Z + delta. */
#ifndef KERNELS_ITERATE_QUADRATIC_TRIP_H
#define KERNELS_ITERATE_QUADRATIC_TRIP_H

#include "kernels/iterate/perturb_trip.h"

/* Where a pixel is, once its trip has taken any BLA. */
typedef struct {
    ComplexExp reference, z;
    integer gap;
} PerturbedPoint;

KERNEL_FN PerturbedPoint perturbed_locate(const PerturbedState *state, const SliceParams *slice,
                                          const SliceBuffers *buffers)
{
    (void)slice;
    const ReferenceBuffers *reference = &buffers->reference;
    PerturbedPoint point;
    point.reference = cursor_value(state->cursor, reference);
    point.gap = cursor_gap(state->cursor, reference);
    point.z = floatexp_add(point.reference, state->delta);
    return point;
}

KERNEL_FN Complex perturbed_plain(const PerturbedState *state, const PerturbedPoint *point,
                                  const SliceParams *slice, const SliceBuffers *buffers)
{
    (void)state;
    (void)slice;
    (void)buffers;
    return floatexp_plain(point->z);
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

/* Rebases the pixels that need it. */
KERNEL_FN void perturbed_settle(PerturbedState *state, PerturbedPoint *point,
                                const SliceParams *slice, const SliceBuffers *buffers, Mask lanes)
{
    (void)buffers;
    Mask at_end = cursor_at_end(state->cursor, slice);
    lanes &= perturbed_should_rebase(point->z, state->delta) | at_end;
    if (mask_any(lanes))
        perturbed_rebase(state, point, slice, lanes);
}

KERNEL_FN bool at_keeps_statistics(GLOBAL const At *at, const SliceParams *slice)
{
    return !statistics_wanted(slice, STATISTICS_OF_ORBIT) ||
           at->period >= slice->statistics.min_at_period;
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

KERNEL_FN void perturbed_floatexp_step(PerturbedPixel *pixel, const PerturbedPoint *point,
                                       Mask lanes)
{
    PerturbedState *state = &pixel->state;
    ComplexExp delta =
        floatexp_fma(floatexp_add(point->reference, point->z), state->delta, pixel->offset);
    state->delta = floatexp_choose(lanes, delta, state->delta);
#if WITH_DERIVATIVES
    ComplexExp factor =
        floatexp_of(complex_add(point->z.mantissa, point->z.mantissa), point->z.exponent);
    perturbed_set_derivative(
        state, 0, floatexp_fma(factor, state->derivatives[0], pixel->offset_derivatives[0]), lanes);
#endif
    perturbed_count_steps(state, integer_choose(lanes, 1, 0));
}

/* After a step into a gap: computes the point that is not stored. Returns whether the pixel must
 * stop there. */
KERNEL_FN Mask perturbed_replay(const PerturbedState *state, const SliceParams *slice,
                                PerturbedPoint *point)
{
    Complex next = quadratic_step(floatexp_plain(point->reference), complex_from(slice->c));
    point->reference = floatexp_of(next, integer_all(0));
    point->z = floatexp_add(point->reference, state->delta);
    Mask escapes = perturbed_ends(state, floatexp_plain(point->z), slice);
    Mask rebases = perturbed_should_rebase(point->z, state->delta);
    return escapes | rebases | count_is_zero(state->steps_left);
}

/* Floatexp steps to the next stored point. Across a gap, the reference is computed on the way, and
 * a pixel that must stop there rebases. Returns the work, beyond that of a trip. */
KERNEL_FN integer perturbed_slow_run(PerturbedPixel *pixel, const SliceParams *slice,
                                     const SliceBuffers *buffers, PerturbedPoint point, Mask lanes)
{
    (void)buffers;
    PerturbedState *state = &pixel->state;
    integer work = integer_all(0);
    NO_UNROLL
    for (int steps = 1; mask_any(lanes); steps++) {
        perturbed_add_point(pixel, slice, point.z, lanes);
        perturbed_floatexp_step(pixel, &point, lanes);
        Mask arrived = lanes & integer_equal(point.gap, steps);
        cursor_advance(&state->cursor, arrived);
        lanes ^= arrived;
        if (!mask_any(lanes) || REAL_BITS == 32)
            break;
        Mask stops = lanes & perturbed_replay(state, slice, &point);
        if (mask_any(stops))
            perturbed_rebase(state, &point, slice, stops);
        lanes ^= stops;
        perturbed_visit(state, point.z, lanes);
        work = integer_choose(lanes, work + FLOATEXP_STEP_COST, work);
    }
    return work;
}

KERNEL_FN Mask perturbed_fits_native(const PerturbedState *state, const SliceParams *slice,
                                     const PerturbedPoint *point)
{
    (void)slice;
    return integer_equal(point->gap, 1) & integer_at_most(NATIVE_FLOOR, state->delta.exponent);
}

KERNEL_FN integer perturbed_phase(const PerturbedPoint *point, const SliceParams *slice)
{
    (void)point;
    (void)slice;
    return integer_all(0);
}

/* Once the cursor has been advanced, to a point with this Z and threshold. */
KERNEL_FN NativeStep native_step(NativeRun *run, const SliceParams *slice,
                                 const SliceBuffers *buffers, Complex next, natural threshold)
{
    (void)buffers;
    Orbit *orbit = &run->orbit;
    native_add_point(run, slice, run->z, complex_add(complex_from(slice->c), run->offset.c),
                     mask_all(true));
#if WITH_DERIVATIVES
    complex_set(&orbit->derivatives[0],
                quadratic_derivative(run->z, orbit->derivatives[0], run->offset.derivatives[0]));
#endif
    complex_set(&orbit->z,
                complex_fma(complex_add(run->reference, run->z), orbit->z, run->offset.c));
    run->reference = next;
    run->z = complex_add(next, orbit->z);
    run->steps += 1;
    NativeStep step;
    step.delta_norm = complex_norm(orbit->z);
    step.norm = complex_norm(run->z);
    step.rebases = real_below(step.norm, step.delta_norm);
    step.crosses = mask_all(false);
    Mask below_threshold = natural_below(real_top_word(step.delta_norm), threshold);
    Mask tiny =
        real_below(step.norm, real_all(scalar_power_of_two(slice->reference.rebase_exponent)));
    /* One branch for all the reasons to stop costs a GPU less than one for each. */
    step.ends = (step.rebases & tiny) | norm_escapes(step.norm, slice) | below_threshold |
                integer_equal(run->steps, run->max_steps);
    return step;
}

/* Every step holds. */
KERNEL_FN void native_undo(NativeRun *run, NativeStep step, const SliceParams *slice, Mask lanes)
{
    (void)run;
    (void)step;
    (void)slice;
    (void)lanes;
}

/* Between two steps of a run. */
KERNEL_FN void native_continue(NativeRun *run, NativeStep step, const SliceParams *slice,
                               const SliceBuffers *buffers)
{
    (void)buffers;
    run->orbit.z = complex_choose(step.rebases, run->z, run->orbit.z);
    run->reference = complex_choose(step.rebases, complex_zero(), run->reference);
    cursor_rebase(&run->cursor, slice, step.rebases);
#if WITH_DERIVATIVES
    run->orbit.min_norm = real_min(step.norm, run->orbit.min_norm);
#endif
}

#endif
