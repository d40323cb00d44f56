// Histogram colouring gives each colour an equal part of the picture, and so must first count the
// pixels of each level. atomicAdd loses no count, but threads that add to one address queue up.
//
// TASK: the picture is right, but `count` is slow. Let each block count in a __shared__ histogram
// of its own, and add that to `bins` once. Shared memory starts with rubbish in it.

#include "common.cu"

__global__ void count(unsigned char *levels, unsigned *bins, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int level = steps_at(x, y, width, height);
    levels[y * width + x] = level;
#if SOLUTION
    __shared__ unsigned ours[256];
    int me = threadIdx.y * blockDim.x + threadIdx.x;
    ours[me] = 0;
    __syncthreads();
    atomicAdd(&ours[level], 1);
    __syncthreads();
    if (ours[me] > 0)
        atomicAdd(&bins[me], ours[me]);
#else
    atomicAdd(&bins[level], 1);
#endif
}

// A level's rank is how much of the picture lies below it, from 0 to 255.
__global__ void rank(const unsigned *bins, unsigned *ranks, int pixel_count)
{
    unsigned below = 0;
    for (int level = 0; level < threadIdx.x; level++)
        below += bins[level];
    ranks[threadIdx.x] = 255ULL * below / pixel_count;
}

__global__ void draw(uchar4 *pixels, const unsigned char *levels, const unsigned *ranks)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    pixels[index] = colour_of(ranks[levels[index]] / 2);
}

//: unsigned char levels[width * height];
//: unsigned bins[256]; unsigned ranks[256];
//: count<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(levels, bins, width, height);
//: rank<<<1, 256>>>(bins, ranks, width * height);
//: draw<<<width * height / 256, 256>>>(pixels, levels, ranks);
