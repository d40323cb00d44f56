/* A formula runs on CUDA with no compiler but the driver's. nvcc turns the kernels into PTX with a
 * marker where each step goes, and each operation into a small kernel of its own. At run time,
 * device/cuda/splice.c replaces each marker with the bodies of a tape's operations. Values pass in
 * registers with fixed names, which it declares. */
#ifndef KERNELS_ENTRY_TAPE_SPLICE_H
#define KERNELS_ENTRY_TAPE_SPLICE_H

#include "kernels/iterate/tape.h"

#if REAL_BITS == 32
#define PUT_REAL(name, value) asm volatile("mov.b32 " name ", %0;" ::"f"(value))
#define GET_REAL(name, value) asm volatile("mov.b32 %0, " name ";" : "=f"(value))
#else
#define PUT_REAL(name, value) asm volatile("mov.b64 " name ", %0;" ::"d"(value))
#define GET_REAL(name, value) asm volatile("mov.b64 %0, " name ";" : "=d"(value))
#endif
#define PUT_INT(name, value) asm volatile("mov.b32 " name ", %0;" ::"r"(value))
#define GET_INT(name, value) asm volatile("mov.b32 %0, " name ";" : "=r"(value))
#define PUT_POINTER(name, value) asm volatile("mov.b64 " name ", %0;" ::"l"(value))
#define GET_POINTER(name, value)                         \
    asm volatile("mov.b64 %0, " name ";" : "=l"(value)); \
    __builtin_assume(__isGlobal(value))
#define PUT_FLOATEXP(name, value)   \
    PUT_REAL(name, value.mantissa); \
    PUT_INT("x" name, value.exponent)
#define GET_FLOATEXP(name, value)   \
    GET_REAL(name, value.mantissa); \
    GET_INT("x" name, value.exponent)

/* The names of the inputs and the outputs must be literals. */
/* clang-format off */
#define FOR_EACH_NUMBER(X)                            \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) \
    X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19)
/* clang-format on */
STATIC_ASSERT(TAPE_INPUTS == 20);

#define COPY_MEMORY(WAY, memory)                                         \
    WAY##_POINTER("tape_uniforms", (memory).uniforms);                   \
    WAY##_POINTER("tape_points", (memory).points);                       \
    WAY##_POINTER("tape_uniform_exponents", (memory).uniform_exponents); \
    WAY##_POINTER("tape_exponents", (memory).exponents);                 \
    WAY##_INT("tape_plane_length", (memory).plane_length);               \
    WAY##_INT("tape_point", (memory).point)

/* The driver's compiler sees constants here, and drops all that the formula does not use. */
KERNEL_FN SliceParams with_spliced_traits(SliceParams slice)
{
    GET_INT("trait_phases", slice.traits.phases);
    GET_INT("trait_has_w", slice.traits.has_w);
    GET_INT("trait_converges", slice.traits.converges);
    GET_INT("trait_tests_attraction", slice.traits.tests_attraction);
    GET_INT("trait_keeps_move", slice.traits.keeps_move);
    GET_INT("trait_escape_is_final", slice.traits.escape_is_final);
    GET_INT("trait_centred", slice.traits.centred);
    GET_INT("trait_mirrors", slice.traits.mirrors);
    GET_INT("trait_unbounded", slice.traits.unbounded);
    GET_INT("trait_pole_at_zero", slice.traits.pole_at_zero);
    GET_INT("trait_statistics", slice.statistics.kinds);
    return slice;
}

KERNEL_FN void splice_here(const TapeMemory *memory, TapeForm form, int phase)
{
    COPY_MEMORY(PUT, *memory);
    PUT_INT("tape_phase", phase);
#define MARK(wanted)    \
    if (form == wanted) \
    asm volatile("splice %0;" ::"n"((int)wanted))
    MARK(FORM_START);
    MARK(FORM_DIRECT);
    MARK(FORM_UNCHECKED);
    MARK(FORM_PROBE);
    MARK(FORM_NATIVE);
    MARK(FORM_FLOATEXP);
    MARK(FORM_FAR);
}

KERNEL_FN void tape_step(const SliceBuffers *buffers, const TapeMemory *memory, TapeForm form,
                         int phase, const real *inputs, real *outputs)
{
#define PUT_INPUT(number)     \
    if (number < USED_INPUTS) \
        PUT_REAL("tape_in" #number, inputs[number]);
#define GET_OUTPUT(number)     \
    if (number < USED_OUTPUTS) \
        GET_REAL("tape_out" #number, outputs[number]);
    FOR_EACH_NUMBER(PUT_INPUT)
    splice_here(memory, form, phase);
    FOR_EACH_NUMBER(GET_OUTPUT)
}

KERNEL_FN void tape_step_floatexp(const SliceBuffers *buffers, const TapeMemory *memory,
                                  TapeForm form, int phase, const RealExp *inputs, RealExp *outputs)
{
#define PUT_FLOATEXP_INPUT(number)                       \
    if (number < USED_INPUTS) {                          \
        PUT_FLOATEXP("tape_in" #number, inputs[number]); \
    }
#define GET_FLOATEXP_OUTPUT(number)                        \
    if (number < USED_OUTPUTS) {                           \
        GET_FLOATEXP("tape_out" #number, outputs[number]); \
    }
    FOR_EACH_NUMBER(PUT_FLOATEXP_INPUT)
    splice_here(memory, form, phase);
    FOR_EACH_NUMBER(GET_FLOATEXP_OUTPUT)
}

#define OPERATION_KERNELS(kind)                            \
    extern "C" __global__ void plain_##kind()              \
    {                                                      \
        real a, b, c;                                      \
        GET_REAL("op_a", a);                               \
        GET_REAL("op_b", b);                               \
        GET_REAL("op_c", c);                               \
        PUT_REAL("op_result", eval_plain_##kind(a, b, c)); \
    }                                                      \
    extern "C" __global__ void floatexp_##kind()           \
    {                                                      \
        RealExp a, b, c;                                   \
        GET_FLOATEXP("op_a", a);                           \
        GET_FLOATEXP("op_b", b);                           \
        GET_FLOATEXP("op_c", c);                           \
        a = eval_floatexp_##kind(a, b, c);                 \
        PUT_FLOATEXP("op_result", a);                      \
    }
FOR_EACH_OPERATION(OPERATION_KERNELS)

#define LOAD_KERNELS(kind)                                        \
    extern "C" __global__ void plain_##kind()                     \
    {                                                             \
        TapeMemory memory;                                        \
        int index;                                                \
        COPY_MEMORY(GET, memory);                                 \
        GET_INT("op_index", index);                               \
        PUT_REAL("op_result", tape_load(kind, &memory, index));   \
    }                                                             \
    extern "C" __global__ void floatexp_##kind()                  \
    {                                                             \
        TapeMemory memory;                                        \
        int index;                                                \
        COPY_MEMORY(GET, memory);                                 \
        GET_INT("op_index", index);                               \
        RealExp value = tape_load_floatexp(kind, &memory, index); \
        PUT_FLOATEXP("op_result", value);                         \
    }
LOAD_KERNELS(OP_UNIFORM)
LOAD_KERNELS(OP_POINT)

#endif
