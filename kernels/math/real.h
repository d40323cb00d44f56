/* What this translation unit is built for: REAL_BITS, WITH_DERIVATIVES and FAMILY. */
#ifndef KERNELS_MATH_REAL_H
#define KERNELS_MATH_REAL_H

#include "kernels/layout.h"

#define DERIVATIVES DERIVATIVE_COUNT(WITH_DERIVATIVES, FAMILY)

#if REAL_BITS == 32
typedef float scalar;
typedef unsigned scalar_bits;
typedef OrbitPoint32 OrbitPoint;
typedef Bla32 Bla;
#define scalar_fma fused_f32
#define scalar_math math_f32
#define scalar_from(number) ((number).f32)
enum {
    MANTISSA_BITS = 23,
    EXPONENT_BIAS = 127,
};
#define INVERSE_ROOT_BITS 0x5f375a86U /* Chris Lomont's */
#else
typedef double scalar;
typedef u64 scalar_bits;
typedef OrbitPoint64 OrbitPoint;
typedef Bla64 Bla;
#define scalar_fma fused_f64
#define scalar_math math_f64
#define scalar_from(number) ((number).f64)
enum {
    MANTISSA_BITS = 52,
    EXPONENT_BIAS = 1023,
};
#define INVERSE_ROOT_BITS ((u64)0x5fe6eb50U << 32)
#endif

typedef union {
    scalar value;
    scalar_bits bits;
} ScalarBits;

KERNEL_FN scalar_bits scalar_to_bits(scalar x)
{
    ScalarBits number;
    number.value = x;
    return number.bits;
}

/* floor(log2 |x|), and -EXPONENT_BIAS for zero and subnormals. */
KERNEL_FN int scalar_exponent(scalar x)
{
    return (int)((scalar_to_bits(x) >> MANTISSA_BITS) & (2 * EXPONENT_BIAS + 1)) - EXPONENT_BIAS;
}

/* The same for x >= 0, which has no sign to clear. */
KERNEL_FN int norm_exponent(scalar x)
{
    return (int)(scalar_to_bits(x) >> MANTISSA_BITS) - EXPONENT_BIAS;
}

/* The first 32 bits. For x >= 0, they are in the same order as x. */
KERNEL_FN unsigned scalar_top_word(scalar x)
{
    return (unsigned)(scalar_to_bits(x) >> (REAL_BITS - 32));
}

/* 2^exponent; zero below the normal range, and the largest power above it. */
KERNEL_FN scalar scalar_power_of_two(int exponent)
{
    ScalarBits number;
    int biased = int_min(int_max(exponent + EXPONENT_BIAS, 0), 2 * EXPONENT_BIAS);
    number.bits = (scalar_bits)biased << MANTISSA_BITS;
    return number.value;
}

/* The exponent of the larger of |a| and |b|, but so low that 2^-shift is a normal number. */
KERNEL_FN int normalising_shift(scalar a, scalar b)
{
    return int_min(int_max(scalar_exponent(a), scalar_exponent(b)), EXPONENT_BIAS - 1);
}

/* A constant of the kernel's type, for a compiler that may have no fp64. */
#if REAL_BITS == 32
#define LITERAL(number) number##F
#else
#define LITERAL(number) number
#endif

/* As constants, where the build fixes them. */
KERNEL_FN FormulaTraits traits_of(const SliceParams *slice)
{
    return FAMILY == FAMILY_FORMULA ? slice->traits : quadratic_traits();
}

/* The mathematics is written in `real`: one scalar, unless a SIMD driver supplies a vector. */
#ifndef REAL_IS_VECTOR
typedef scalar real;
#define real_fma scalar_fma

KERNEL_FN real real_all(scalar x)
{
    return x;
}

KERNEL_FN real real_min(real a, real b)
{
    return a < b ? a : b;
}

KERNEL_FN real real_abs(real a)
{
    return scalar_math(fabs)(a);
}

/* Within 4% of 1 / sqrt(x). */
KERNEL_FN real real_inverse_root_guess(real x)
{
    ScalarBits number;
    number.bits = INVERSE_ROOT_BITS - (scalar_to_bits(x) >> 1);
    return number.value;
}

/* -a if `by` has the sign bit, and else a. */
KERNEL_FN real real_flip(real a, real by)
{
    ScalarBits number;
    number.bits = scalar_to_bits(a) ^ (scalar_to_bits(by) & (scalar_bits)1 << (REAL_BITS - 1));
    return number.value;
}
#endif

#endif
