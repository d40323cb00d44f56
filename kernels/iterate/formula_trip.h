/* The parts of a perturbed pixel's trip for any formula but z^2 + c. docs/deep-zoom.md has the
 * reasoning, and interface/reference.h the tables. */
#ifndef KERNELS_ITERATE_FORMULA_TRIP_H
#define KERNELS_ITERATE_FORMULA_TRIP_H

#include "kernels/iterate/perturb_trip.h"

enum {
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

/* Direct steps round to a fraction of |z|, or of 1, unless 0 is a pole. */
KERNEL_FN Mask is_far_from_reference(real delta_norm, real norm, FormulaTraits traits)
{
    real least = real_all(traits.pole_at_zero ? 0 : 1);
    return real_below(real_max(norm, least) * scalar_power_of_two(DIRECT_NORM_EXPONENT),
                      delta_norm);
}

/* The same for any pixel. An unbounded one's norms are in units of z, lest they overflow. */
KERNEL_FN Mask perturbed_is_far_from_reference(const PerturbedState *state, ComplexExp z,
                                               FormulaTraits traits)
{
    integer unit = traits.pole_at_zero ? z.exponent
                   : traits.unbounded  ? integer_max(z.exponent, integer_all(0))
                                       : integer_all(0);
    real delta_norm = complex_norm(floatexp_in_units(state->delta, unit));
    if (traits.has_w)
        delta_norm += complex_norm(floatexp_plain(state->w));
    return is_far_from_reference(delta_norm, complex_norm(floatexp_in_units(z, unit)), traits);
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
        leaves = lanes & mask_not(rebases | direct) & integer_at_most(0, point_phase(point)) &
                 (last | perturbed_is_far_from_reference(state, point->z, traits));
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
        step.ends |= is_far_from_reference(step.delta_norm, step.norm, traits);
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

#endif
