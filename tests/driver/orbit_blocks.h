/* Runs the long orbit's kernels on the CPU, one block after another. The order is such that no
 * block has to wait. */
#ifndef DRIVER_ORBIT_BLOCKS_H
#define DRIVER_ORBIT_BLOCKS_H

#define REAL_BITS 64
#define WITH_DERIVATIVES 0
#define FAMILY FAMILY_FORMULA
#include "kernels/orbit/fft_orbit.h"

#include <stdlib.h>

static void orbit_blocks_prepare(const FftOrbitParams *params, const FftOrbitBuffers *buffers,
                                 int blocks)
{
    for (int block = 0; block < blocks; block++)
        fft_prepare(params, buffers, block);
}

/* Returns false if memory ran out. */
static bool orbit_blocks_steps(const FftOrbitParams *params, const FftOrbitBuffers *buffers,
                               size_t shared_bytes)
{
    FftValue *shared = calloc(1, shared_bytes);
    if (!shared)
        return false;
    for (int taken = 0; taken <= params->count; taken++) {
        for (int strip = 0; strip < fft_strip_count(params->shape); strip++)
            fft_strip(params, buffers, shared, strip, taken);
        for (int row = 0; taken < params->count && row < 1 << params->shape.rows; row++)
            fft_row(params, buffers, shared, row, taken);
    }
    free(shared);
    return true;
}

static void orbit_blocks_results(const FftOrbitParams *params, const FftOrbitBuffers *buffers,
                                 int blocks)
{
    int first = 0;
    for (int block = 0; block < blocks; block++)
        fft_result(params, buffers, &first, block);
}

#endif
