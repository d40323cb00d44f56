/* How a kernel runs a formula's tapes. Each back end supplies the two functions at the end: CUDA in
 * entry/tape_splice.h, OpenCL from device/source.c, and the CPU in its interpreter. */
#ifndef KERNELS_ITERATE_TAPE_H
#define KERNELS_ITERATE_TAPE_H

#include "kernels/math/eval_op.h"

/* The outputs that this build has. Its inputs are those of as many derivatives. */
enum {
    USED_INPUTS = INPUT_Z + VARIABLE_NUMBERS * (1 + DERIVATIVES),
    USED_OUTPUTS = OUTPUT_Z + STATE_NUMBERS * (1 + DERIVATIVES),
};

/* Where a tape's loads come from. For floatexp, the first two have mantissas. */
typedef struct {
    GLOBAL const scalar *uniforms;
    GLOBAL const OrbitPoint *points;
    GLOBAL const int *uniform_exponents;
    GLOBAL const ExponentPair *exponents;
    int plane_length;
    integer point;
} TapeMemory;

KERNEL_FN TapeMemory tape_memory(const SliceParams *slice, const SliceBuffers *buffers,
                                 TapeForm form, integer point)
{
    const ReferenceBuffers *reference = &buffers->reference;
    GLOBAL const OrbitPoint *points =
        (GLOBAL const OrbitPoint *)(form >= FORM_FLOATEXP ? reference->mantissas
                                                          : reference->points);
    TapeMemory memory = {(GLOBAL const scalar *)buffers->parameters,
                         points,
                         0,
                         reference->exponents,
                         slice->reference.plane_length,
                         point};
    if (form >= FORM_NATIVE) {
        memory.uniforms = (GLOBAL const scalar *)(points + slice->reference.uniforms);
        memory.uniform_exponents =
            (GLOBAL const int *)(reference->exponents + slice->reference.uniforms);
    }
    return memory;
}

KERNEL_FN Complex tape_load_pair(const TapeMemory *memory, int pair)
{
    int plane = pair * memory->plane_length;
    return complex_load(memory->points + plane, memory->point);
}

/* For OP_UNIFORM and OP_POINT. */
KERNEL_FN real tape_load(int kind, const TapeMemory *memory, int index)
{
    if (kind == OP_UNIFORM)
        return real_all(memory->uniforms[index]);
    Complex pair = tape_load_pair(memory, index / 2);
    return index % 2 ? pair.im : pair.re;
}

KERNEL_FN RealExp tape_load_floatexp(int kind, const TapeMemory *memory, int index)
{
    real mantissa = tape_load(kind, memory, index);
    if (kind == OP_UNIFORM)
        return real_exp_of(mantissa, integer_all(memory->uniform_exponents[index]));
    int first = index / 2 * memory->plane_length;
    GLOBAL const ExponentPair *plane = memory->exponents + first;
    return real_exp_of(mantissa, index % 2 ? integer_load(plane, memory->point, im)
                                           : integer_load(plane, memory->point, re));
}

/* The step of one phase, for all lanes. */
KERNEL_FN void tape_step(const SliceBuffers *buffers, const TapeMemory *memory, TapeForm form,
                         int phase, const real *inputs, real *outputs);
KERNEL_FN void tape_step_floatexp(const SliceBuffers *buffers, const TapeMemory *memory,
                                  TapeForm form, int phase, const RealExp *inputs,
                                  RealExp *outputs);

#endif
