/* CUDA's entries to the paint kernel. */
#include "kernels/colour/paint.h"

extern "C" __global__ void paint(const PaintParams params, const PaintBuffers buffers)
{
    paint_in_block(&params, &buffers, BLOCK_ACROSS, THREAD_IN_BLOCK);
}

/* This waits on memory, and by itself needs so few registers that more blocks run at once. */
extern "C" __global__ void paint_simple(const PaintParams params, const PaintBuffers buffers)
{
    PaintParams simple = paint_assume_simple(params);
    paint_in_block(&simple, &buffers, BLOCK_ACROSS, THREAD_IN_BLOCK);
}
