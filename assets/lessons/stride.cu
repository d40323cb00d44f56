// A grid need not have a thread for each pixel. In a grid-stride loop, a thread does one pixel and
// then goes on by the size of the whole grid, so any launch covers any picture.
//
// TASK: only the first rows are drawn. Leave the launch as it is, and loop. The grid has
// gridDim.x blocks.

#include "common.cu"

__global__ void draw(uchar4 *pixels, int width, int height)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
#if SOLUTION
    for (; index < width * height; index += gridDim.x * blockDim.x)
#else
    if (index < width * height)
#endif
        pixels[index] = colour_of(steps_at(index % width, index / width, width, height));
}

//: draw<<<2048, 256>>>(pixels, width, height);
