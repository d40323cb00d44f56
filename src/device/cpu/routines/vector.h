/* Makes `real` and `integer` SIMD vectors, so that the mathematics in kernels/ runs on many pixels
 * at once. Include it before them. kernels/math/real.h says what each operation does. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_H
#define DEVICE_CPU_ROUTINES_VECTOR_H

#define REAL_IS_VECTOR
#include "kernels/math/real.h"

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define VECTOR_REGISTERS 32
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define VECTOR_REGISTERS 16
#else
#define VECTOR_BYTES 16
#define VECTOR_REGISTERS 32
#endif

/* An integer's lanes are as wide as a real's, so that one Mask serves both. They hold no more than
 * an int does. */
#if REAL_BITS == 32
typedef int32_t integer_lane;
#else
typedef int64_t integer_lane;
#endif

typedef scalar real __attribute__((vector_size(VECTOR_BYTES)));
typedef integer_lane integer __attribute__((vector_size(VECTOR_BYTES)));
typedef scalar_bits real_bits __attribute__((vector_size(VECTOR_BYTES)));

enum {
    LANES = VECTOR_BYTES / sizeof(scalar),
    ALL_LANES = (1 << LANES) - 1,
};

/* Of an int, or of what is a vector already. */
#define integer_all(x) ((integer){0} + (x))

KERNEL_FN real real_all(scalar x)
{
    return x - (real){0};
}

#if defined(__AVX512F__)
#include "device/cpu/routines/vector_avx512.h"
#elif defined(__AVX2__)
#include "device/cpu/routines/vector_avx2.h"
#else
#include "device/cpu/routines/vector_neon.h"
#endif

KERNEL_FN real real_abs(real a)
{
    return (real)((real_bits)a & ~scalar_to_bits(-0.0F));
}

KERNEL_FN real real_flip(real a, real by)
{
    return (real)((real_bits)a ^ ((real_bits)by & scalar_to_bits(-0.0F)));
}

#endif
