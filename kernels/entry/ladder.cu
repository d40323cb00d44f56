/* From the textbook's Julia kernel to ours, one idea at a time. Each gives the same counts.
 * `juliascope bench --ladder` checks and times them, and docs/ladder.md explains the figures.
 * The last rung is iterate_tuned, in iterate.cu, run with compaction; it also paints. */
#define REAL_BITS 32
#define WITH_DERIVATIVES 0
#define FAMILY FAMILY_QUADRATIC
#include "kernels/entry/threads.h"
#include "kernels/iterate/direct.h"

#define RUNG(name) \
    extern "C" __global__ void name(const SliceParams slice, const SliceBuffers buffers)

/* <<<dim3(width, height), 1>>>. Threads run in warps of 32, so 31 lanes of each are idle. */
RUNG(ladder_block_per_pixel)
{
    int column, row;
    if (find_in_row(&slice, &buffers, 1, &column, &row))
        direct_pixel(&slice, &buffers, column, row, false);
}

/* <<<dim3(width / 128, height), 128>>>. Every lane has a pixel. */
RUNG(ladder_thread_per_pixel)
{
    int column, row;
    if (find_in_row(&slice, &buffers, BLOCK_THREADS, &column, &row))
        direct_pixel(&slice, &buffers, column, row, false);
}

/* A warp ends with its slowest pixel. Those of an 8 x 4 patch are more alike than 32 in a row. */
RUNG(ladder_patches)
{
    int column, row;
    if (find_pixel(&slice, &buffers, &column, &row))
        direct_pixel(&slice, &buffers, column, row, false);
}

/* The test for escape costs as much as the step. Test once in 12 steps, and replay the last 12. */
RUNG(ladder_late_tests)
{
    int column, row;
    if (!find_pixel(&slice, &buffers, &column, &row))
        return;
    DirectPixel pixel = direct_begin(&slice, &buffers, column, row);
    int until = slice.steps_done + slice.steps;
    while (pixel.n <= until - SHORT_BLOCK && direct_block(&pixel, &slice, SHORT_BLOCK)) {
    }
    iterate_checked(&pixel, &slice, until);
    direct_store(&pixel, &slice, &buffers);
}

/* Old orbits are tested every 60 steps, and one that repeats a value exactly is known to be inside.
 */
RUNG(ladder_growing_blocks)
{
    int column, row;
    if (find_pixel(&slice, &buffers, &column, &row))
        direct_pixel(&slice, &buffers, column, row, true);
}
