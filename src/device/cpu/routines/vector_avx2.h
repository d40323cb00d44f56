/* The part of vector.h that is written in AVX2. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_AVX2_H
#define DEVICE_CPU_ROUTINES_VECTOR_AVX2_H

#include <immintrin.h>

#if REAL_BITS == 32
#define INTRINSIC(name) _mm256_##name##_ps
#else
#define INTRINSIC(name) _mm256_##name##_pd
#endif

typedef integer Mask;

#define real_fma INTRINSIC(fmadd)
#define real_sqrt INTRINSIC(sqrt)
#define real_min INTRINSIC(min)
#define real_above_or_nan(a, b) ((Mask)INTRINSIC(cmp)(a, b, _CMP_NLE_UQ))
#define real_choose(mask, yes, no) INTRINSIC(blendv)(no, yes, (real)(mask))
#define mask_bits(mask) ((unsigned)INTRINSIC(movemask)((real)(mask)))

#define integer_min(a, b) \
    ((integer)_mm256_min_epi32((__m256i)integer_all(a), (__m256i)integer_all(b)))
#define integer_max(a, b) \
    ((integer)_mm256_max_epi32((__m256i)integer_all(a), (__m256i)integer_all(b)))

/* Many processors with AVX2 take longer for a gather than for these loads. */
#if REAL_BITS == 32
KERNEL_FN void load_pairs(const void *pairs, integer index, real *first, real *second)
{
    typedef double __attribute__((may_alias)) Pair;
    const Pair *both = pairs;
    real low = (real)_mm256_setr_pd(both[index[0]], both[index[1]], both[index[4]], both[index[5]]);
    real high =
        (real)_mm256_setr_pd(both[index[2]], both[index[3]], both[index[6]], both[index[7]]);
    *first = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
    *second = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
}
#else
KERNEL_FN void load_pairs(const void *pairs, integer index, real *first, real *second)
{
    const OrbitPoint *points = pairs;
    real even = _mm256_loadu2_m128d(&points[index[2]].re, &points[index[0]].re);
    real odd = _mm256_loadu2_m128d(&points[index[3]].re, &points[index[1]].re);
    *first = _mm256_unpacklo_pd(even, odd);
    *second = _mm256_unpackhi_pd(even, odd);
}
#endif

#endif
