// The 32 lanes of a warp leave a loop together, so all wait for the slowest. Pixels that lie close
// together take about as many steps. These threads are dealt pixels from all over the picture, so
// nearly every warp has a slow one.
//
// TASK: see how few lanes are live in the loop of steps_at. Then give each warp neighbours. A
// patch of 8x4 pixels is better than 32 in a row: make the block and the grid dim3s.

#include "common.cu"

__global__ void draw(uchar4 *pixels, int width, int height)
{
#if SOLUTION
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
#else
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    int x = index * 1237 % width;
    int y = (index / width + index % width * 677) % height;
#endif
    pixels[y * width + x] = colour_of(steps_at(x, y, width, height));
}

#if SOLUTION
//: draw<<<dim3(width / 8, height / 16), dim3(8, 16)>>>(pixels, width, height);
#else
//: draw<<<width * height / 128, 128>>>(pixels, width, height);
#endif
