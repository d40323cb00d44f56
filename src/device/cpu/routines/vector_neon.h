/* The part of vector.h that is written in NEON. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_NEON_H
#define DEVICE_CPU_ROUTINES_VECTOR_NEON_H

#include <arm_neon.h>

#if REAL_BITS == 32
#define INTRINSIC(name) name##q_f32
#define LANE_BITS ((natural){1, 2, 4, 8})
#define sum_of_lanes vaddvq_u32
#else
#define INTRINSIC(name) name##q_f64
#define LANE_BITS ((natural){1, 2})
#define sum_of_lanes vaddvq_u64
#endif

typedef integer Mask;

#define real_fma(a, b, c) ((real)INTRINSIC(vfma)(c, a, b))
#define real_sqrt(a) ((real)INTRINSIC(vsqrt)(a))
#define real_above_or_nan(a, b) (~(Mask)((a) <= (b)))
#define real_choose(mask, yes, no) ((real)INTRINSIC(vbsl)((natural)(mask), yes, no))
#define mask_bits(mask) ((unsigned)sum_of_lanes(LANE_BITS & (natural)(mask)))

/* NEON's own minimum treats a NaN otherwise. */
KERNEL_FN real real_min(real a, real b)
{
    return real_choose(a < b, a, b);
}

#define integer_min(a, b) ((integer)vminq_s32((int32x4_t)integer_all(a), (int32x4_t)integer_all(b)))
#define integer_max(a, b) ((integer)vmaxq_s32((int32x4_t)integer_all(a), (int32x4_t)integer_all(b)))

KERNEL_FN void load_pairs(const void *pairs, integer index, real *first, real *second)
{
    const OrbitPoint *points = pairs;
#if REAL_BITS == 32
    real low = vcombine_f32(vld1_f32(&points[index[0]].re), vld1_f32(&points[index[1]].re));
    real high = vcombine_f32(vld1_f32(&points[index[2]].re), vld1_f32(&points[index[3]].re));
#else
    real low = vld1q_f64(&points[index[0]].re);
    real high = vld1q_f64(&points[index[1]].re);
#endif
    *first = INTRINSIC(vuzp1)(low, high);
    *second = INTRINSIC(vuzp2)(low, high);
}

#endif
