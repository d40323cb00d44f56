// This picture's sides are no multiples of 16, so whole blocks cannot cover it exactly. Too few
// leave pixels out. One more makes threads that lie outside the picture, and these must not write.
//
// TASK: the right and bottom edges are missing. Round the grid up, on the //: line, and see what
// happens. Then make the extra threads return.

#include "common.cu"

__global__ void draw(uchar4 *pixels, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
#if SOLUTION
    if (x >= width || y >= height)
        return;
#endif
    pixels[y * width + x] = colour_of(steps_at(x, y, width, height) + 60 * x / width);
}

//: dim3 block(16, 16);
#if SOLUTION
//: dim3 grid((width + 15) / 16, (height + 15) / 16);
#else
//: dim3 grid(width / 16, height / 16);
#endif
//: draw<<<grid, block>>>(pixels, width, height);
