/* CUDA's entries to the kernels that read samples. */
#include "paint.h"

extern "C" __global__ void paint(const PaintParams params, const PaintBuffers buffers)
{
    paint_in_block(&params, &buffers, BLOCK_ACROSS, THREAD_IN_BLOCK);
}

extern "C" __global__ void tally(const TallyParams params, const TallyBuffers buffers)
{
    int pixel = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (pixel < params.pixels)
        tally_pixel(&params, &buffers, pixel);
}
