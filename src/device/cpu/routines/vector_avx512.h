/* The part of vector.h that is written in AVX-512. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_AVX512_H
#define DEVICE_CPU_ROUTINES_VECTOR_AVX512_H

#include <immintrin.h>

#if REAL_BITS == 32
typedef __mmask16 Mask;
#define INTRINSIC(name) _mm512_##name##_ps
#define COMPARE _mm512_cmp_ps_mask
#define ON_INTEGERS(name) _mm512_##name##_epi32
#define COMPARE_INTEGERS _mm512_cmp_epi32_mask
#define COMPARE_NATURALS _mm512_cmp_epu32_mask
#else
typedef __mmask8 Mask;
#define INTRINSIC(name) _mm512_##name##_pd
#define COMPARE _mm512_cmp_pd_mask
#define ON_INTEGERS(name) _mm512_##name##_epi64
#define COMPARE_INTEGERS _mm512_cmp_epi64_mask
#define COMPARE_NATURALS _mm512_cmp_epu64_mask
#endif

#define real_fma INTRINSIC(fmadd)
#define real_sqrt INTRINSIC(sqrt)
#define real_min INTRINSIC(min)
#define real_above(a, b) COMPARE(a, b, _CMP_GT_OQ)
#define real_above_or_nan(a, b) COMPARE(a, b, _CMP_NLE_UQ)
#define real_equal(a, b) COMPARE(a, b, _CMP_EQ_OQ)
#define real_choose(mask, yes, no) INTRINSIC(mask_blend)(mask, no, yes)
#define mask_bits(mask) ((unsigned)(mask))
#define mask_all(truth) ((Mask)((truth) ? ALL_LANES : 0))

#define RAW(x) ((__m512i)integer_all(x))
#define integer_min(a, b) ((integer)_mm512_min_epi32(RAW(a), RAW(b)))
#define integer_max(a, b) ((integer)_mm512_max_epi32(RAW(a), RAW(b)))
#define integer_below(a, b) COMPARE_INTEGERS(RAW(a), RAW(b), _MM_CMPINT_LT)
#define integer_at_most(a, b) COMPARE_INTEGERS(RAW(a), RAW(b), _MM_CMPINT_LE)
#define integer_equal(a, b) COMPARE_INTEGERS(RAW(a), RAW(b), _MM_CMPINT_EQ)
#define integer_choose(mask, yes, no) ((integer)ON_INTEGERS(mask_blend)(mask, RAW(no), RAW(yes)))
#define natural_below(a, b) COMPARE_NATURALS((__m512i)(a), (__m512i)(b), _MM_CMPINT_LT)

/* A mask that the compiler cannot see through. Else gcc would not clear the register that a gather
 * writes, and the gather would wait for whatever last wrote it. */
KERNEL_FN Mask all_lanes(void)
{
    Mask mask = ALL_LANES;
    __asm__("" : "+k"(mask));
    return mask;
}

KERNEL_FN void load_pairs(const void *pairs, integer index, real *first, real *second)
{
    const scalar *numbers = pairs;
#if REAL_BITS == 32
    *first = _mm512_mask_i32gather_ps(real_all(0), all_lanes(), (__m512i)index, numbers, 8);
    *second = _mm512_mask_i32gather_ps(real_all(0), all_lanes(), (__m512i)index, numbers + 1, 8);
#else
    *first =
        _mm512_mask_i64gather_pd(real_all(0), all_lanes(), (__m512i)(index + index), numbers, 8);
    *second = _mm512_mask_i64gather_pd(real_all(0), all_lanes(), (__m512i)(index + index),
                                       numbers + 1, 8);
#endif
}

#endif
