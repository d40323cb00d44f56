/* Makes `real` and `integer` SIMD vectors, so that the mathematics in kernels/ runs on many pixels
 * at once. Include it before them. real.h and lanes.h, in kernels/math, have the same operations
 * for one pixel. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_H
#define DEVICE_CPU_ROUTINES_VECTOR_H

#define REAL_IS_VECTOR
#include "kernels/math/real.h"

#include <stddef.h>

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
typedef scalar_bits natural __attribute__((vector_size(VECTOR_BYTES)));
typedef real single;
typedef uint32_t Words __attribute__((vector_size(VECTOR_BYTES)));
typedef float FloatLanes __attribute__((vector_size(VECTOR_BYTES * 32 / REAL_BITS)));

enum {
    LANES = VECTOR_BYTES / sizeof(scalar),
    ALL_LANES = (1 << LANES) - 1,
};

#define real_lane(x, lane) (x)[lane]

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
#elif defined(__aarch64__)
#include "device/cpu/routines/vector_neon.h"
#else
#include "device/cpu/routines/vector_portable.h"
#endif

#ifndef __AVX512F__
/* A Mask is a vector, with all of a lane's bits set for true, as C's comparisons give it. */
#define real_above(a, b) ((Mask)((a) > (b)))
#define real_equal(a, b) ((Mask)((a) == (b)))
#define mask_all(truth) integer_all((truth) ? -1 : 0)

#define integer_below(a, b) ((Mask)(integer_all(a) < integer_all(b)))
#define integer_at_most(a, b) ((Mask)(integer_all(a) <= integer_all(b)))
#define integer_equal(a, b) ((Mask)(integer_all(a) == integer_all(b)))
#define integer_choose(mask, yes, no) \
    ((integer)real_choose(mask, (real)integer_all(yes), (real)integer_all(no)))
#define natural_below(a, b) ((Mask)((a) < (b)))
#endif

#define real_below(a, b) real_above(b, a)
#define mask_not(mask) ((Mask) ~(mask))
#define mask_any(mask) (mask_bits(mask) != 0)
#define first_lane(mask) __builtin_ctz(mask_bits(mask))
#define integer_in_first(mask, x) ((int)(x)[first_lane(mask)])
#define real_of_integer(x) __builtin_convertvector(x, real)
#define real_bits_apart(a, b) ((integer)((natural)(a) - (natural)(b)))
/* A loop, in which `lane` is each of the mask's in turn. */
#define FOR_EACH_LANE(mask)                         \
    for (int rest = (int)mask_bits(mask), lane = 0; \
         rest && (lane = __builtin_ctz((unsigned)rest)) >= 0; rest &= rest - 1)

#define top_word_all(x) ((natural)((Words){0} + (x)) << (REAL_BITS - 32))

/* A formula's points have many numbers, so it pays to find out whether one load serves all lanes.
 */
KERNEL_FN bool is_one_entry(integer index)
{
    return FAMILY == FAMILY_FORMULA && mask_bits(integer_equal(index, index[0])) == ALL_LANES;
}

/* From a table whose entries are two ints: the one at this offset, in the top of each lane. */
KERNEL_FN integer load_top_word(const void *table, integer index, size_t offset)
{
    if (is_one_entry(index))
        return (integer)top_word_all(((const unsigned *)table)[2 * index[0] + (offset > 0)]);
#if REAL_BITS == 32
    real first;
    real second;
    load_pairs(table, index, &first, &second);
    return (integer)(offset == 0 ? first : second);
#else
#if defined(__AVX512F__)
    natural both =
        (natural)_mm512_mask_i64gather_epi64(RAW(0), all_lanes(), (__m512i)index, table, 8);
#else
    typedef u64 __attribute__((may_alias)) Entry;
    natural both = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        both[lane] = ((const Entry *)table)[index[lane]];
#endif
    return (integer)(offset == 0 ? both << 32 : both);
#endif
}

#define FIELD_OFFSET(array, field) offsetof(__typeof__(*(array)), field)
#define integer_load(array, index, field) \
    (load_top_word(array, index, FIELD_OFFSET(array, field)) >> (REAL_BITS - 32))
#define top_word_load(array, index, field) \
    ((natural)load_top_word(array, index, FIELD_OFFSET(array, field)))
#define real_top_word(x) ((natural)(x))
#define real_inverse_root_guess(x) ((real)(INVERSE_ROOT_BITS - ((natural)(x) >> 1)))

KERNEL_FN real real_abs(real a)
{
    return (real)((natural)a & ~scalar_to_bits(-0.0F));
}

KERNEL_FN real real_flip(real a, real by)
{
    return (real)((natural)a ^ ((natural)by & scalar_to_bits(-0.0F)));
}

KERNEL_FN single real_to_single(real x)
{
    return __builtin_convertvector(__builtin_convertvector(x, FloatLanes), real);
}

KERNEL_FN integer real_norm_exponent(real x)
{
    return (integer)((natural)x >> MANTISSA_BITS) - EXPONENT_BIAS;
}

KERNEL_FN integer real_larger_exponent(real a, real b)
{
    return real_norm_exponent((real)integer_max((integer)real_abs(a), (integer)real_abs(b)));
}

KERNEL_FN real real_normal_power_of_two(integer exponent)
{
    return (real)((natural)(exponent + EXPONENT_BIAS) << MANTISSA_BITS);
}

KERNEL_FN real real_small_power_of_two(integer exponent)
{
    return (real)(integer_max(exponent + EXPONENT_BIAS, 0) << MANTISSA_BITS);
}

KERNEL_FN real real_power_of_two(integer exponent)
{
    return real_small_power_of_two(integer_min(exponent, EXPONENT_BIAS));
}

#include "device/cpu/routines/vector_count.h"
#include "kernels/math/complex.h"

KERNEL_FN Complex complex_load(const OrbitPoint *points, integer index)
{
    if (is_one_entry(index))
        return complex_make(real_all(points[index[0]].re), real_all(points[index[0]].im));
    Complex z;
    load_pairs(points, index, &z.re, &z.im);
    return z;
}

#endif
