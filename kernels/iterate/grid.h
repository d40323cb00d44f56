/* Where a pixel lies in the plane. */
#ifndef KERNELS_ITERATE_GRID_H
#define KERNELS_ITERATE_GRID_H

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

/* For a strip of an exponential map. */
KERNEL_FN Complex grid_from_polar(float rim, Complex at)
{
    const int lane_bytes = sizeof(scalar);
    real across = real_all(0), down = real_all(0);
    for (int lane = 0; lane < (int)sizeof across / lane_bytes; lane++) {
        float turns = (float)real_lane(at.re, lane);
        float radius = rim * portable_exp2(-(float)real_lane(at.im, lane));
        real_lane(across, lane) = radius * portable_sine(turns + 0.25F);
        real_lane(down, lane) = radius * portable_sine(turns);
    }
    return complex_make(across, down);
}

/* Every term of u and v is exact, so a strip or a coarse preview samples the very same points as
 * the whole image. */
KERNEL_FN Complex grid_point(const SliceParams *slice, real column, real row)
{
    Complex at = {real_fma(column, real_all(slice->stride_u), real_all(slice->first_u)),
                  real_fma(row, real_all(slice->stride_v), real_all(slice->first_v))};
    if (slice->polar_radius > 0)
        at = grid_from_polar(slice->polar_radius, at);
    Complex in_row =
        complex_scale_add(complex_from(slice->down), at.im, complex_from(slice->origin));
    return complex_scale_add(complex_from(slice->across), at.re, in_row);
}

#endif
