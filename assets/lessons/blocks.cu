// A GPU runs a block's threads in warps of 32 lanes, which take each step together. A block of one
// thread still takes a whole warp, and leaves 31 lanes idle. The profile shows that as few
// live lanes. It also has the occupancy: the share of the GPU's room for warps that can be in use.
//
// TASK: the picture is right, but slow. Look at the profile, and then change the size of the block.

#include "common.cu"

__global__ void draw(uchar4 *pixels, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        pixels[y * width + x] = colour_of(steps_at(x, y, width, height));
}

#if SOLUTION
//: dim3 block(8, 16);
#else
//: dim3 block(1, 1);
#endif
//: dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
//: draw<<<grid, block>>>(pixels, width, height);
