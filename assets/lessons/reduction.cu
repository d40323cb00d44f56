// A reduction makes one value of many. In a block, half of the threads each add two values, then a
// quarter add two of those sums, and so on: 8 rounds for 256 values, and not 255 steps.
//
// TASK: paint each tile in the mean of its steps. Add up `sums`, until sums[0] has the total. Every
// thread of the block must reach each __syncthreads().

#include "common.cu"

__global__ void draw(uchar4 *pixels, int width, int height)
{
    __shared__ int sums[256];
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int me = threadIdx.y * blockDim.x + threadIdx.x;
    sums[me] = steps_at(x, y, width, height);
    __syncthreads();

#if SOLUTION
    for (int half = 128; half > 0; half /= 2) {
        if (me < half)
            sums[me] += sums[me + half];
        __syncthreads();
    }
#else
    // Your rounds go here.
#endif

    pixels[y * width + x] = colour_of(sums[0] / 256);
}

//: draw<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(pixels, width, height);
