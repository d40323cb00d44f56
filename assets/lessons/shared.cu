// The threads of a block can pass values to each other in __shared__ memory. But its warps run at
// their own pace. __syncthreads() holds each thread until all of its block have come that far.
//
// TASK: each block shows its tile upside down, so each thread reads what another has worked out.
// Some read too early. Make them wait.

#include "common.cu"

__global__ void draw(uchar4 *pixels, int width, int height)
{
    __shared__ int tile[32][32];
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    tile[threadIdx.y][threadIdx.x] = steps_at(x, y, width, height);
#if SOLUTION
    __syncthreads();
#endif
    pixels[y * width + x] = colour_of(tile[31 - threadIdx.y][threadIdx.x]);
}

//: draw<<<dim3(width / 32, height / 32), dim3(32, 32)>>>(pixels, width, height);
