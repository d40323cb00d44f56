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
#define real_min INTRINSIC(min)
#define real_above(a, b) ((Mask)INTRINSIC(cmp)(a, b, _CMP_GT_OQ))
#define real_above_or_nan(a, b) ((Mask)INTRINSIC(cmp)(a, b, _CMP_NLE_UQ))
#define real_equal(a, b) ((Mask)INTRINSIC(cmp)(a, b, _CMP_EQ_OQ))
#define real_choose(mask, yes, no) INTRINSIC(blendv)(no, yes, (real)(mask))
#define mask_bits(mask) ((unsigned)INTRINSIC(movemask)((real)(mask)))

#endif
