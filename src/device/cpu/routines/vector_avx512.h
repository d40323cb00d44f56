/* The part of vector.h that is written in AVX-512. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_AVX512_H
#define DEVICE_CPU_ROUTINES_VECTOR_AVX512_H

#include <immintrin.h>

#if REAL_BITS == 32
typedef __mmask16 Mask;
#define INTRINSIC(name) _mm512_##name##_ps
#define COMPARE _mm512_cmp_ps_mask
#else
typedef __mmask8 Mask;
#define INTRINSIC(name) _mm512_##name##_pd
#define COMPARE _mm512_cmp_pd_mask
#endif

#define real_fma INTRINSIC(fmadd)
#define real_min INTRINSIC(min)
#define real_above(a, b) COMPARE(a, b, _CMP_GT_OQ)
#define real_above_or_nan(a, b) COMPARE(a, b, _CMP_NLE_UQ)
#define real_equal(a, b) COMPARE(a, b, _CMP_EQ_OQ)
#define real_choose(mask, yes, no) INTRINSIC(mask_blend)(mask, no, yes)
#define mask_bits(mask) ((unsigned)(mask))

#endif
