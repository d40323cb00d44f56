/* Which pixel a GPU's thread takes. Blocks have 128 threads. When pixels start, a block is 16 x 8
 * of them and a warp 8 x 4: close neighbours have close counts, so few lanes wait for the slowest.
 */
#ifndef KERNELS_LAUNCH_H
#define KERNELS_LAUNCH_H

#include "layout.h"

/* The pixel that a thread of a later slice resumes. */
KERNEL_FN bool find_queued(const SliceParams *slice, const SliceBuffers *buffers, int place,
                           int *column, int *row)
{
    int entry = slice->first + place;
    if (entry >= slice->end)
        return false;
    *row = buffers->queue[entry] / slice->columns;
    *column = buffers->queue[entry] - *row * slice->columns;
    return true;
}

KERNEL_FN bool find_pixel(const SliceParams *slice, const SliceBuffers *buffers, int *column,
                          int *row)
{
    int thread = THREAD_IN_BLOCK;
    if (slice->steps_done > 0)
        return find_queued(slice, buffers, BLOCK_ACROSS * BLOCK_THREADS + thread, column, row);
    *column = BLOCK_ACROSS * BLOCK_COLUMNS + (thread & 7) + (thread >> 2 & 8);
    *row = slice->first + BLOCK_DOWN * BLOCK_ROWS + (thread >> 3 & 3) + (thread >> 4 & 4);
    return *column < slice->columns && *row < slice->end;
}

#endif
