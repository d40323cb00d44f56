/* The steps of a formula's perturbed pixel that a native run cannot take: those in floatexp, and
 * those after it has left the reference. */
#ifndef KERNELS_ITERATE_FORMULA_SLOW_RUN_H
#define KERNELS_ITERATE_FORMULA_SLOW_RUN_H

#include "kernels/iterate/formula_trip.h"

enum {
    DIRECT_RUN = 48,
    LINEAR_EXPONENT = 96, /* beyond 2 to this, a step of an unbounded formula only multiplies z */
    MAX_LINEAR_STEPS = 1 << 29,
};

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
    tape_step_floatexp(buffers, &memory, FORM_FLOATEXP, phase, inputs, outputs);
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
        if (slice->traits.unbounded) /* far out, plain floats saturate and would seem to rest */
            lanes &= mask_not(norm_escapes(complex_norm(after.z), slice));
        move_keep(&state->move, &after.move, lanes);
    }
}

/* Of an unbounded formula: whether a step from here might overflow plain floats. */
KERNEL_FN Mask is_past_plain_range(Complex z, const SliceParams *slice)
{
    real norm = complex_norm(z);
    return mask_all(slice->traits.unbounded) &
           (norm_escapes(norm, slice) |
            (mask_all(slice->traits.pole_at_zero) &
             real_below(norm * scalar_from(slice->escape_norm), real_all(1))));
}

/* Takes as many steps at once as keep z where they are linear, by squaring their factor. From a
 * pole at a depth of 1e1000, Newton's method for z^3 = 1 needs 11,000 steps to come back. */
KERNEL_FN void perturbed_linear_steps(PerturbedState *state, ComplexExp before, Mask lanes)
{
    Complex inverse = complex_scale(complex_conjugate(before.mantissa),
                                    real_all(1) / complex_norm(before.mantissa));
    ComplexExp factor = floatexp_multiply(state->delta, floatexp_of(inverse, -before.exponent));
    ComplexExp total = floatexp_from_plain(complex_make(real_all(1), real_all(0)));
    integer taken = integer_all(0);
    Mask going = lanes & integer_at_most(LINEAR_EXPONENT, before.exponent);
    NO_UNROLL
    for (int steps = 1; steps <= MAX_LINEAR_STEPS && mask_any(going); steps *= 2) {
        factor = floatexp_normal(factor);
        going &= integer_at_most(LINEAR_EXPONENT, state->delta.exponent + factor.exponent) &
                 count_at_most(count_all(steps), state->steps_left);
        total = floatexp_choose(going, factor, total);
        taken = integer_choose(going, steps, taken);
        factor = floatexp_multiply(factor, factor);
    }
    lanes &= integer_below(0, taken);
    state->delta = floatexp_choose(lanes, floatexp_normal(floatexp_multiply(state->delta, total)),
                                   state->delta);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        perturbed_set_derivative(
            state, derivative,
            floatexp_normal(floatexp_multiply(state->derivatives[derivative], total)), lanes);
#endif
    perturbed_count_steps(state, taken);
}

/* For pixels that have left the reference and the range of plain floats. None converges here. */
KERNEL_FN void perturbed_far_step(PerturbedPixel *pixel, const SliceParams *slice,
                                  const SliceBuffers *buffers, Mask lanes)
{
    PerturbedState *state = &pixel->state;
    RealExp inputs[USED_INPUTS], outputs[USED_OUTPUTS];
    TapeMemory memory = tape_memory(slice, buffers, FORM_FAR, integer_all(0));
    floatexp_inputs(pixel, &memory, inputs);
    floatexp_to_parts(inputs + INPUT_C, floatexp_from_plain(perturbed_c(pixel, slice)));
    tape_step_floatexp(buffers, &memory, FORM_FAR, 0, inputs, outputs);
    ComplexExp before = state->delta;
    perturbed_add_point(pixel, slice, before, lanes);
    floatexp_outputs(state, outputs, slice->traits, lanes);
    perturbed_count_steps(state, integer_choose(lanes, 1, 0));
    perturbed_linear_steps(state, before, lanes);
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
                     is_past_plain_range(next.z, slice) |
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
        Mask far = direct & is_past_plain_range(floatexp_plain(pixel->state.delta), slice);
        if (mask_any(far))
            perturbed_far_step(pixel, slice, buffers, far);
        direct ^= far;
        if (mask_any(direct))
            work += perturbed_direct_run(pixel, slice, buffers,
                                         slice->traits.phases > 1 ? phase : 0, direct);
        lanes ^= same;
    } while (mask_any(lanes));
    return work;
}

/* At the end of a trip, before a BLA can take the pixel elsewhere. */
KERNEL_FN void perturbed_test_attraction(PerturbedPixel *pixel, const SliceParams *slice,
                                         const SliceBuffers *buffers, Mask lanes)
{
    PerturbedState *state = &pixel->state;
    lanes &= move_ends_suddenly(&state->move, slice);
    if (mask_any(lanes))
        move_test_attraction(&state->move,
                             floatexp_plain(perturbed_locate(state, slice, buffers).z),
                             perturbed_c(pixel, slice), slice, buffers, lanes);
}

#endif
