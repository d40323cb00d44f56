/* The parts of a perturbed pixel's trip for any formula but z^2 + c. docs/deep-zoom.md has the
 * reasoning, and interface/reference.h the tables. */
#ifndef KERNELS_ITERATE_FORMULA_TRIP_H
#define KERNELS_ITERATE_FORMULA_TRIP_H

#include "kernels/iterate/perturb_trip.h"

enum {
    DIRECT_RUN = 48,
    PAIR_OF_W = 1,
};

/* Where a pixel is, once its trip has taken any BLA. */
typedef struct {
    ComplexExp reference, z;
    integer flags; /* of its PointLinks */
} PerturbedPoint;

KERNEL_FN ComplexExp point_value(const SliceParams *slice, const SliceBuffers *buffers,
                                 ReferenceCursor cursor, int pair)
{
    TapeMemory memory = tape_memory(slice, buffers, FORM_FLOATEXP, cursor.index);
    RealExp re = tape_load_floatexp(OP_POINT, &memory, 2 * pair);
    return floatexp_of_parts(re, tape_load_floatexp(OP_POINT, &memory, 2 * pair + 1));
}

/* That of Z less the nearest critical point. */
KERNEL_FN int critical_pair(FormulaTraits traits)
{
    return traits.has_w ? 2 : 1;
}

KERNEL_FN PerturbedPoint perturbed_locate(const PerturbedState *state, const SliceParams *slice,
                                          const SliceBuffers *buffers)
{
    PerturbedPoint point;
    point.reference = point_value(slice, buffers, state->cursor, 0);
    point.z = floatexp_add(point.reference, state->delta);
    point.flags = integer_load(buffers->reference.links, state->cursor.index, flags);
    return point;
}

/* The z by which it is tested and stored. Where orbits come back from outside, the escape radius is
 * an edge in the picture, and must be as sharp as any. So beside it, z is put clearly on its side.
 */
KERNEL_FN Complex perturbed_plain(const PerturbedState *state, const PerturbedPoint *point,
                                  const SliceParams *slice, const SliceBuffers *buffers)
{
    Complex z = floatexp_plain(point->z);
    if (slice->traits.centred || !mask_any(integer_has(point->flags, POINT_IS_EXTREME)))
        return z;
    Mask beside = integer_equal(integer_load(buffers->reference.links, state->cursor.index, rebase),
                                POINT_AT_BAILOUT) &
                  integer_below(state->delta.exponent, point->z.exponent - BAILOUT_OCTAVES);
    if (!mask_any(beside))
        return z;
    TapeMemory memory = tape_memory(slice, buffers, FORM_FLOATEXP, state->cursor.index);
    ComplexExp change = floatexp_multiply(
        floatexp_conjugate(floatexp_add(point->reference, point->z)), state->delta);
    RealExp excess =
        real_exp_add(tape_load_floatexp(OP_POINT, &memory, 2 * critical_pair(slice->traits) + 1),
                     real_exp_from(change.mantissa.re, change.exponent));
    real nudge = real_choose(real_below(real_all(0), excess.mantissa), real_all(1), real_all(-1));
    real factor = real_fma(nudge, real_all(scalar_power_of_two(3 - BAILOUT_OCTAVES)), real_all(1));
    return complex_choose(beside, complex_scale(z, factor), z);
}

KERNEL_FN integer point_phase(const PerturbedPoint *point)
{
    return (point->flags >> POINT_PHASE_SHIFT & POINT_PHASE_MASK) + PHASE_OF_START;
}

/* The same for a pixel that has started, and a constant unless it is a hybrid. */
KERNEL_FN integer perturbed_phase(const PerturbedPoint *point, const SliceParams *slice)
{
    return slice->traits.phases > 1 ? point_phase(point) : integer_all(0);
}

KERNEL_FN Mask perturbed_is_direct(const PerturbedState *state, const SliceParams *slice)
{
    return mask_all(!slice->traits.centred) &
           integer_below(state->cursor.index, slice->traits.phases);
}

KERNEL_FN void perturbed_move_to(PerturbedState *state, integer index, ComplexExp delta, Mask lanes)
{
    state->delta = floatexp_choose(lanes, floatexp_normal(delta), state->delta);
    state->cursor.index = integer_choose(lanes, index, state->cursor.index);
}

KERNEL_FN void perturbed_go_direct(PerturbedState *state, const PerturbedPoint *point,
                                   const SliceParams *slice, const SliceBuffers *buffers,
                                   Mask lanes)
{
    if (slice->traits.has_w) {
        ComplexExp w =
            floatexp_add(point_value(slice, buffers, state->cursor, PAIR_OF_W), state->w);
        state->w = floatexp_choose(lanes, floatexp_normal(w), state->w);
    }
    perturbed_move_to(state, perturbed_phase(point, slice), point->z, lanes);
}

KERNEL_FN Mask is_far_from_reference(real delta_norm, real norm)
{
    return real_below(real_max(norm, real_all(1)) * scalar_power_of_two(DIRECT_NORM_EXPONENT),
                      delta_norm);
}

KERNEL_FN Mask is_near_critical_point(real norm)
{
    return real_below(norm, real_all(scalar_power_of_two(REBASE_NORM_EXPONENT)));
}

/* Takes the pixels that need it to the orbit of a critical point, or off the reference. */
KERNEL_FN void perturbed_settle(PerturbedState *state, PerturbedPoint *point,
                                const SliceParams *slice, const SliceBuffers *buffers, Mask lanes)
{
    FormulaTraits traits = slice->traits;
    Mask direct = perturbed_is_direct(state, slice);
    Mask last = integer_has(point->flags, POINT_IS_LAST);
    ComplexExp near =
        traits.centred
            ? point->z
            : floatexp_add(point_value(slice, buffers, state->cursor, critical_pair(traits)),
                           state->delta);
    Mask rebases = lanes & (perturbed_should_rebase(near, state->delta) | last | direct);
    Mask leaves = mask_all(false);
    if (!traits.centred) {
        rebases &= is_near_critical_point(complex_norm(floatexp_plain(near)));
        real delta_norm = complex_norm(floatexp_plain(state->delta));
        if (traits.has_w)
            delta_norm += complex_norm(floatexp_plain(state->w));
        leaves = lanes & mask_not(rebases | direct) & integer_at_most(0, point_phase(point)) &
                 (last | is_far_from_reference(delta_norm, complex_norm(floatexp_plain(point->z))));
    }
    if (!mask_any(rebases | leaves))
        return;
    perturbed_move_to(state, integer_load(buffers->reference.links, state->cursor.index, rebase),
                      near, rebases);
    if (!traits.centred)
        perturbed_go_direct(state, point, slice, buffers, leaves);
    *point = perturbed_locate(state, slice, buffers);
}

KERNEL_FN Mask perturbed_fits_native(const PerturbedState *state, const SliceParams *slice,
                                     const PerturbedPoint *point)
{
    integer exponent = state->delta.exponent;
    if (slice->traits.has_w)
        exponent = integer_max(exponent, state->w.exponent);
    return integer_at_most(FORMULA_NATIVE_FLOOR(REAL_BITS), exponent) &
           mask_not(integer_has(point->flags, POINT_IS_EXTREME));
}

/* The two halves of native_step, round the tape. */
KERNEL_FN TapeMemory native_inputs(const NativeRun *run, const SliceParams *slice,
                                   const SliceBuffers *buffers, real *inputs)
{
    put_complex(inputs + INPUT_REFERENCE, run->reference);
    orbit_to_inputs(&run->orbit, &run->offset, inputs);
    return tape_memory(slice, buffers, FORM_NATIVE, run->cursor.index - 1);
}

KERNEL_FN NativeStep native_outputs(NativeRun *run, const SliceParams *slice, TapeMemory memory,
                                    const real *outputs, Complex next, natural threshold)
{
    FormulaTraits traits = slice->traits;
    Orbit *orbit = &run->orbit;
    native_add_point(run, slice, run->z, complex_add(complex_from(slice->c), run->offset.c),
                     mask_all(true));
    orbit_copy(&run->before, orbit);
    orbit_from_outputs(orbit, outputs, traits);
    Complex z = complex_add(next, orbit->z);
    if (traits.keeps_move)
        move_record(&orbit->move, traits, run->z, z, &run->before, orbit);
    run->reference = next;
    run->z = z;
    run->steps += 1;
    run->phase = next_phase(run->phase, traits);
    NativeStep step;
    step.norm = complex_norm(z);
    step.delta_norm = complex_norm(orbit->z);
    step.rebases = mask_all(traits.centred) & real_below(step.norm, step.delta_norm);
    step.crosses = real_is_negative(outputs[OUTPUT_CROSSED]);
    step.ends = step.crosses | norm_escapes(step.norm, slice) |
                move_converges(&orbit->move, slice) | integer_equal(run->steps, run->max_steps);
    if (!traits.centred) {
        memory.point = run->cursor.index;
        Complex near = complex_add(tape_load_pair(&memory, critical_pair(traits)), orbit->z);
        step.ends |= real_below(complex_norm(near), step.delta_norm);
        if (traits.has_w)
            step.delta_norm += complex_norm(orbit->w);
        step.ends |= is_far_from_reference(step.delta_norm, step.norm);
    }
    step.ends |= natural_below(real_top_word(step.delta_norm), threshold);
    return step;
}

/* Once the cursor has been advanced, to a point with this Z and threshold. */
KERNEL_FN NativeStep native_step(NativeRun *run, const SliceParams *slice,
                                 const SliceBuffers *buffers, Complex next, natural threshold)
{
    real inputs[USED_INPUTS], outputs[USED_OUTPUTS];
    TapeMemory memory = native_inputs(run, slice, buffers, inputs);
    tape_step(buffers, &memory, FORM_NATIVE, run->phase, inputs, outputs);
    return native_outputs(run, slice, memory, outputs, next, threshold);
}

/* A run's last step is undone if it took another branch, or if its terms may have underflowed. */
KERNEL_FN void native_undo(NativeRun *run, NativeStep step, const SliceParams *slice, Mask lanes)
{
    real floor = real_all(scalar_power_of_two(2 * FORMULA_NATIVE_FLOOR(REAL_BITS)));
    lanes &= step.crosses | real_above_or_nan(floor, step.delta_norm);
    orbit_keep(&run->orbit, &run->before, lanes, slice->traits);
#if WITH_DERIVATIVES
    statistics_keep(&run->statistics, &run->statistics_before, slice, lanes);
#endif
    run->cursor.index = integer_choose(lanes, run->cursor.index - 1, run->cursor.index);
    run->steps = integer_choose(lanes, run->steps - 1, run->steps);
}

/* Between two steps of a run. */
KERNEL_FN void native_continue(NativeRun *run, NativeStep step, const SliceParams *slice,
                               const SliceBuffers *buffers)
{
    run->orbit.z = complex_choose(step.rebases, run->z, run->orbit.z);
    run->reference = complex_choose(step.rebases, complex_zero(), run->reference);
    if (slice->traits.phases == 1)
        cursor_rebase(&run->cursor, slice, step.rebases);
    else if (mask_any(step.rebases))
        run->cursor.index = integer_choose(
            step.rebases, integer_load(buffers->reference.links, run->cursor.index, rebase),
            run->cursor.index);
#if WITH_DERIVATIVES
    run->orbit.min_norm = real_min(step.norm, run->orbit.min_norm);
#endif
}

KERNEL_FN void floatexp_inputs(const PerturbedPixel *pixel, const TapeMemory *memory,
                               RealExp *inputs)
{
    const PerturbedState *state = &pixel->state;
    inputs[INPUT_REFERENCE] = tape_load_floatexp(OP_POINT, memory, 0);
    inputs[INPUT_REFERENCE + 1] = tape_load_floatexp(OP_POINT, memory, 1);
    floatexp_to_parts(inputs + INPUT_Z, state->delta);
    floatexp_to_parts(inputs + INPUT_W, state->w);
    floatexp_to_parts(inputs + INPUT_C, pixel->offset);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        inputs += VARIABLE_NUMBERS;
        floatexp_to_parts(inputs + INPUT_Z, state->derivatives[derivative]);
        floatexp_to_parts(inputs + INPUT_W, state->w_derivatives[derivative]);
        floatexp_to_parts(inputs + INPUT_C, pixel->offset_derivatives[derivative]);
    }
#endif
}

KERNEL_FN void keep_parts(ComplexExp *to, const RealExp *parts, Mask lanes)
{
    *to = floatexp_choose(lanes, floatexp_normal(floatexp_of_parts(parts[0], parts[1])), *to);
}

KERNEL_FN void floatexp_outputs(PerturbedState *state, const RealExp *outputs, FormulaTraits traits,
                                Mask lanes)
{
    keep_parts(&state->delta, outputs + OUTPUT_Z, lanes);
    if (traits.has_w)
        keep_parts(&state->w, outputs + OUTPUT_W, lanes);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        outputs += STATE_NUMBERS;
        keep_parts(&state->derivatives[derivative], outputs + OUTPUT_Z, lanes);
        if (traits.has_w)
            keep_parts(&state->w_derivatives[derivative], outputs + OUTPUT_W, lanes);
    }
#endif
}

/* A pixel that takes another branch than the reference takes no step. It goes to the point's
 * sibling, or else off the reference. */
KERNEL_FN void perturbed_floatexp_step(PerturbedPixel *pixel, const SliceParams *slice,
                                       const SliceBuffers *buffers, const PerturbedPoint *point,
                                       int phase, Mask lanes)
{
    PerturbedState *state = &pixel->state;
    RealExp inputs[USED_INPUTS], outputs[USED_OUTPUTS];
    TapeMemory memory = tape_memory(slice, buffers, FORM_FLOATEXP, state->cursor.index);
    floatexp_inputs(pixel, &memory, inputs);
    tape_step_floatexp(buffers, &memory, phase, inputs, outputs);
    Mask crosses = lanes & real_is_negative(outputs[OUTPUT_CROSSED].mantissa);
    if (mask_any(crosses)) {
        integer sibling = point->flags >> POINT_SIBLING_SHIFT;
        Mask moves = crosses & integer_below(0, sibling);
        Mask leaves = (crosses ^ moves) & mask_all(phase != PHASE_OF_START);
        perturbed_go_direct(state, point, slice, buffers, leaves);
        state->cursor.index = integer_choose(moves, sibling, state->cursor.index);
        lanes ^= moves | leaves;
    }
    Orbit before = perturbed_last(state, floatexp_plain(point->z));
    floatexp_outputs(state, outputs, slice->traits, lanes);
    cursor_advance(&state->cursor, lanes);
    if (phase == PHASE_OF_START)
        return;
    perturbed_add_point(pixel, slice, point->z, lanes);
    perturbed_count_steps(state, integer_choose(lanes, 1, 0));
    if (slice->traits.keeps_move) {
        Orbit after =
            perturbed_last(state, floatexp_plain(perturbed_locate(state, slice, buffers).z));
        move_record(&after.move, slice->traits, before.z, after.z, &before, &after);
        move_keep(&state->move, &after.move, lanes);
    }
}

/* Steps of pixels that have left the reference. Returns their number. */
KERNEL_FN integer perturbed_direct_run(PerturbedPixel *pixel, const SliceParams *slice,
                                       const SliceBuffers *buffers, int phase, Mask lanes)
{
    FormulaTraits traits = slice->traits;
    NativeRun run;
    native_begin(&run, pixel, slice, floatexp_zero(), phase, lanes);
    run.max_steps =
        count_capped(pixel->state.steps_left, whole_rounds(DIRECT_RUN + phase, traits) - phase);
    run.offset.c = complex_add(complex_from(slice->c), run.offset.c);
    TapeMemory memory = tape_memory(slice, buffers, FORM_NATIVE, integer_all(0));
    Complex from_critical = tape_load_pair(&memory, critical_pair(traits));
    NO_UNROLL
    for (Mask running = lanes; mask_any(running);) {
        native_add_point(&run, slice, run.orbit.z, run.offset.c, running);
        Orbit next;
        orbit_copy(&next, &run.orbit);
        formula_step(&next, &run.offset, slice, buffers, FORM_DIRECT, phase);
        phase = next_phase(phase, traits);
        orbit_keep(&run.orbit, &next, running, traits);
        run.cursor.index = integer_choose(running, phase, run.cursor.index);
        run.steps = integer_choose(running, run.steps + 1, run.steps);
        running &=
            mask_not(orbit_ends(&next, slice) | integer_equal(run.steps, run.max_steps) |
                     is_near_critical_point(complex_norm(complex_add(next.z, from_critical))));
    }
    native_end(&run, pixel, slice, lanes);
    return run.steps;
}

/* For pixels that cannot take a perturbed step in plain floats: one step in floatexp, or a run of
 * direct ones. Returns the work, beyond that of a trip. */
KERNEL_FN integer perturbed_slow_run(PerturbedPixel *pixel, const SliceParams *slice,
                                     const SliceBuffers *buffers, PerturbedPoint point, Mask lanes)
{
    integer phases = slice->traits.centred ? perturbed_phase(&point, slice) : point_phase(&point);
    integer work = integer_all(0);
    do {
        int phase = integer_in_first(lanes, phases);
        Mask same = lanes & integer_equal(phases, phase);
        Mask perturbed = same & mask_not(perturbed_is_direct(&pixel->state, slice));
        if (mask_any(perturbed))
            perturbed_floatexp_step(pixel, slice, buffers, &point, phase, perturbed);
        Mask direct = same & perturbed_is_direct(&pixel->state, slice);
        if (mask_any(direct))
            work += perturbed_direct_run(pixel, slice, buffers,
                                         slice->traits.phases > 1 ? phase : 0, direct);
        lanes ^= same;
    } while (mask_any(lanes));
    return work;
}

#endif
