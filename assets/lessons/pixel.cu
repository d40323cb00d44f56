// A kernel is a function that the GPU runs many times at once, each time on a thread of its own.
// Threads come in blocks, and blocks in a grid. A thread learns which it is from threadIdx (its
// place in its block), blockIdx (its block's place in the grid) and blockDim (a block's size).
// Each has .x and .y. With blocks 16 wide, thread 3 of block 2 is number 35 across.
//
// TASK: every thread paints the same pixel, so the picture is black. Give each its own, by working
// out x and y. Change nothing else.

#include "common.cu"

__global__ void draw(uchar4 *pixels, int width, int height)
{
#if SOLUTION
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
#else
    int x = 0;
    int y = 0;
#endif
    pixels[y * width + x] = colour_of(steps_at(x, y, width, height));
}

// Lines that start with //: are the host's side, and stay comments. A dim3 is a size in x and y,
// and <<<grid, block>>> launches the kernel: here with a block for every 16x16 pixels.
//: dim3 block(16, 16);
//: dim3 grid(width / 16, height / 16);
//: draw<<<grid, block>>>(pixels, width, height);
