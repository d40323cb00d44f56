/* The part of vector.h that is written in NEON. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_NEON_H
#define DEVICE_CPU_ROUTINES_VECTOR_NEON_H

#include <arm_neon.h>

#if REAL_BITS == 32
#define INTRINSIC(name) name##q_f32
#define LANE_BITS ((real_bits){1, 2, 4, 8})
#define sum_of_lanes vaddvq_u32
#else
#define INTRINSIC(name) name##q_f64
#define LANE_BITS ((real_bits){1, 2})
#define sum_of_lanes vaddvq_u64
#endif

typedef integer Mask;

#define real_fma(a, b, c) ((real)INTRINSIC(vfma)(c, a, b))
#define real_above(a, b) ((Mask)((a) > (b)))
#define real_above_or_nan(a, b) (~(Mask)((a) <= (b)))
#define real_equal(a, b) ((Mask)((a) == (b)))
#define real_choose(mask, yes, no) ((real)INTRINSIC(vbsl)((real_bits)(mask), yes, no))
#define mask_bits(mask) ((unsigned)sum_of_lanes(LANE_BITS & (real_bits)(mask)))

/* NEON's own minimum treats a NaN otherwise. */
KERNEL_FN real real_min(real a, real b)
{
    return real_choose(real_above(b, a), a, b);
}

#endif
