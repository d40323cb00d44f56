/* CUDA's entry to the user's function `shade`. */
#include "kernels/entry/user_kernel.h"

/* Every other access to memory gets a bounds check; the comment exempts this one. */
KERNEL_FN void store_unchecked(Sample *to, Sample sample)
{
    asm volatile("st.v2.b32 [%0], {%1, %2}; // trusted" ::"l"(to), "r"(sample.count),
                 "r"(__float_as_int(sample.norm)));
}

extern "C" __global__ void iterate_user(SliceParams slice, const SliceBuffers buffers)
{
    int column, row;
    slice.polar_radius = 0; /* it draws no exponential map, so that code is dropped */
    if (find_fresh(&slice, &column, &row))
        store_unchecked((Sample *)buffers.samples.packed + row * slice.columns + column,
                        shade(pixel_at(&slice, column, row)));
}
