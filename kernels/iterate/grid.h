/* Where a pixel lies in the plane. */
#ifndef KERNELS_ITERATE_GRID_H
#define KERNELS_ITERATE_GRID_H

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

/* For a strip of an exponential map. */
KERNEL_FN void grid_from_polar(float rim, real *u, real *v)
{
    for (int lane = 0; lane < (int)(sizeof(real) / sizeof(scalar)); lane++) {
        float turns = (float)real_lane(*u, lane);
        float radius = rim * portable_exp2(-(float)real_lane(*v, lane));
        real_lane(*u, lane) = radius * portable_sine(turns + 0.25F);
        real_lane(*v, lane) = radius * portable_sine(turns);
    }
}

/* Every term of u and v is exact, so a strip or a coarse preview samples the very same points as
 * the whole image. */
KERNEL_FN Complex grid_point(const SliceParams *slice, real column, real row)
{
    real u = real_fma(column, real_all(slice->stride_u), real_all(slice->first_u));
    real v = real_fma(row, real_all(slice->stride_v), real_all(slice->first_v));
    if (slice->polar_radius > 0)
        grid_from_polar(slice->polar_radius, &u, &v);
    Complex in_row = complex_scale_add(complex_from(slice->down), v, complex_from(slice->origin));
    return complex_scale_add(complex_from(slice->across), u, in_row);
}

#endif
