/* Comes before the user's own kernel, which defines `shade`. docs/kernels.md describes it. */
#ifndef KERNELS_ENTRY_USER_KERNEL_H
#define KERNELS_ENTRY_USER_KERNEL_H

#include "kernels/entry/threads.h"
#include "kernels/iterate/grid.h"

#define Sample UserSample

typedef struct {
    Complex point; /* where the pixel lies */
    Complex z, c;  /* where its orbit starts, and the constant */
    real escape_norm;
    int limit;
    bool in_middle; /* true for one pixel of the view */
} Pixel;

KERNEL_FN Sample escaped(int count, real norm)
{
    Sample sample = {int_max(count, 0), (float)norm};
    return sample;
}

KERNEL_FN Sample inside(void)
{
    Sample sample = {-1, 0};
    return sample;
}

KERNEL_FN Sample rgb(float red, float green, float blue)
{
    Sample sample = {USER_COUNT_COLOURED, 0};
    float levels[] = {red, green, blue};
    for (int channel = 0; channel < 3; channel++)
        sample.norm =
            256 * sample.norm +
            math_f32(rint)(255 * math_f32(fmin)(math_f32(fmax)(levels[channel], 0.0F), 1.0F));
    return sample;
}

static __device__ Sample shade(Pixel pixel);

KERNEL_FN bool is_middle(float first, float stride, int index)
{
    float offset = first + stride * (float)index;
    return -stride / 2 < offset && offset <= stride / 2;
}

KERNEL_FN Pixel pixel_at(const SliceParams *slice, int column, int row)
{
    Complex point = grid_point(slice, (real)column, (real)row);
    Pixel pixel = {point,
                   slice->julia ? point : complex_zero(),
                   slice->julia ? complex_from(slice->c) : point,
                   scalar_from(slice->escape_norm),
                   (int)slice->limit,
                   is_middle(slice->first_u, slice->stride_u, column) &&
                       is_middle(slice->first_v, slice->stride_v, row)};
    return pixel;
}

#endif
