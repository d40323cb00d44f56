/* One direct step of any other formula, by its tape. It serves SIMD vectors too. */
#ifndef KERNELS_ITERATE_FORMULA_STEP_H
#define KERNELS_ITERATE_FORMULA_STEP_H

#include "kernels/iterate/orbit.h"
#include "kernels/iterate/tape.h"

KERNEL_FN void put_complex(real *numbers, Complex z)
{
    numbers[0] = z.re;
    numbers[1] = z.im;
}

KERNEL_FN Complex get_complex(const real *numbers)
{
    return complex_make(numbers[0], numbers[1]);
}

/* For a perturbed step, these hold differences from the reference. */
KERNEL_FN void orbit_to_inputs(const Orbit *orbit, const Parameter *parameter, real *inputs)
{
    put_complex(inputs + INPUT_Z, orbit->z);
    put_complex(inputs + INPUT_W, orbit->w);
    put_complex(inputs + INPUT_C, parameter->c);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        inputs += VARIABLE_NUMBERS;
        put_complex(inputs + INPUT_Z, orbit->derivatives[derivative]);
        put_complex(inputs + INPUT_W, orbit->w_derivatives[derivative]);
        put_complex(inputs + INPUT_C, parameter->derivatives[derivative]);
    }
#endif
}

KERNEL_FN void orbit_from_outputs(Orbit *orbit, const real *outputs, FormulaTraits traits)
{
    orbit->z = get_complex(outputs + OUTPUT_Z);
    if (traits.has_w)
        orbit->w = get_complex(outputs + OUTPUT_W);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        outputs += STATE_NUMBERS;
        orbit->derivatives[derivative] = get_complex(outputs + OUTPUT_Z);
        if (traits.has_w)
            orbit->w_derivatives[derivative] = get_complex(outputs + OUTPUT_W);
    }
#endif
}

/* `from` and `to` give the derivatives. */
KERNEL_FN void move_record(Move *move, FormulaTraits traits, Complex z, Complex next,
                           const Orbit *from, const Orbit *to)
{
    move->norm_before = complex_norm(complex_choose(mask_all(traits.converges), move->by, z));
    move->by = complex_subtract(next, z);
#if WITH_DERIVATIVES
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        move->derivatives[derivative] =
            complex_subtract(to->derivatives[derivative], from->derivatives[derivative]);
#else
    (void)from;
    (void)to;
#endif
}

/* After a direct step. */
KERNEL_FN void orbit_advance(Orbit *orbit, const real *outputs, FormulaTraits traits)
{
    Orbit before;
    orbit_copy(&before, orbit);
    orbit_from_outputs(orbit, outputs, traits);
    if (traits.keeps_move)
        move_record(&orbit->move, traits, before.z, orbit->z, &before, orbit);
#if WITH_DERIVATIVES
    orbit->min_norm = real_min(complex_norm(orbit->z), orbit->min_norm);
#endif
}

KERNEL_FN void formula_step(Orbit *orbit, const Parameter *parameter, const SliceParams *slice,
                            const SliceBuffers *buffers, TapeForm form, int phase)
{
    real inputs[USED_INPUTS], outputs[USED_OUTPUTS];
    put_complex(inputs + INPUT_REFERENCE, complex_zero());
    orbit_to_inputs(orbit, parameter, inputs);
    TapeMemory memory = tape_memory(slice, buffers, form, integer_all(0));
    tape_step(buffers, &memory, form, phase, inputs, outputs);
    if (form == FORM_START)
        orbit_from_outputs(orbit, outputs, slice->traits);
    else
        orbit_advance(orbit, outputs, slice->traits);
}

/* An orbit that lands beside a repelling fixed point takes short steps too, which would leave a
 * false disc round it and its preimages. So after a sudden arrival at z, the step is tried from
 * beside the point before, and where that spreads, the move is forgotten. */
KERNEL_FN void move_test_attraction(Move *move, Complex z, Complex c, const SliceParams *slice,
                                    const SliceBuffers *buffers, Mask lanes)
{
    const scalar beside = REAL_BITS == 32 ? 0x1p-14F : 0x1p-24F;
    const scalar spreads = 1 + (REAL_BITS == 32 ? 0x1p-5F : 0x1p-20F);
    real offset = real_max(real_abs(z.re) + real_abs(z.im), real_all(1)) * beside;
    real inputs[USED_INPUTS], outputs[USED_OUTPUTS];
    UNROLL
    for (int input = 0; input < USED_INPUTS; input++)
        inputs[input] = real_all(0);
    put_complex(inputs + INPUT_Z, complex_subtract(z, move->by));
    inputs[INPUT_Z] += offset;
    put_complex(inputs + INPUT_C, c);
    TapeMemory memory = tape_memory(slice, buffers, FORM_PROBE, integer_all(0));
    tape_step(buffers, &memory, FORM_PROBE, 0, inputs, outputs);
    real apart = complex_norm(complex_subtract(get_complex(outputs + OUTPUT_Z), z));
    Move forgotten = move_at_start();
    move_keep(move, &forgotten, lanes & real_below(offset * offset * spreads, apart));
}

/* The lanes that need that test. One that closes in step by step has shown that it is attracted. */
KERNEL_FN Mask move_ends_suddenly(const Move *move, const SliceParams *slice)
{
    return mask_all(slice->traits.tests_attraction) & move_converges(move, slice) &
           real_below(real_all(0x1p-16F), move->norm_before);
}

/* After a direct step. */
KERNEL_FN void orbit_test_attraction(Orbit *orbit, Complex c, const SliceParams *slice,
                                     const SliceBuffers *buffers, Mask lanes)
{
    lanes &= move_ends_suddenly(&orbit->move, slice);
    if (mask_any(lanes))
        move_test_attraction(&orbit->move, orbit->z, c, slice, buffers, lanes);
}

/* Whether pixels take the step of PHASE_OF_START. */
KERNEL_FN bool formula_has_start(const SliceParams *slice)
{
    return !slice->julia && !slice->traits.centred;
}

/* Of the next step of a directly iterated pixel, which has taken n in the slice's count. */
KERNEL_FN int formula_phase(const SliceParams *slice, int n)
{
    return slice->traits.phases > 1 ? (int)((slice->count_base + n) % slice->traits.phases) : 0;
}

#endif
