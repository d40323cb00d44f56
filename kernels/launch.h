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
    if (entry >= (slice->length_read ? buffers->lengths[slice->length_read] : slice->end))
        return false;
    *row = buffers->queue[entry] / slice->columns;
    *column = buffers->queue[entry] - *row * slice->columns;
    return true;
}

/* The pixel that a thread of a first slice starts. */
KERNEL_FN bool find_fresh(const SliceParams *slice, int *column, int *row)
{
    int thread = THREAD_IN_BLOCK;
    *column = BLOCK_ACROSS * BLOCK_COLUMNS + (thread & 7) + (thread >> 2 & 8);
    *row = slice->first + BLOCK_DOWN * BLOCK_ROWS + (thread >> 3 & 3) + (thread >> 4 & 4);
    return *column < slice->columns && *row < slice->end;
}

KERNEL_FN bool find_pixel(const SliceParams *slice, const SliceBuffers *buffers, int *column,
                          int *row)
{
    if (slice->steps_done > 0)
        return find_queued(slice, buffers, BLOCK_ACROSS * BLOCK_THREADS + THREAD_IN_BLOCK, column,
                           row);
    return find_fresh(slice, column, row);
}

/* In a relay, a thread may have several pixels: it goes on by the size of the grid. */
typedef struct {
    int place, column, row;
    bool found;
} Errand;

KERNEL_FN Errand errand_first(const SliceParams *slice, const SliceBuffers *buffers)
{
    Errand errand = {BLOCK_ACROSS * BLOCK_THREADS + THREAD_IN_BLOCK, 0, 0, false};
    if (errand.place + BLOCK_DOWN == 0 && slice->length_cleared)
        buffers->lengths[slice->length_cleared] = 0;
    errand.found = find_pixel(slice, buffers, &errand.column, &errand.row);
    return errand;
}

KERNEL_FN void errand_next(const SliceParams *slice, const SliceBuffers *buffers, Errand *errand)
{
    if (slice->steps_done == 0) {
        errand->row += BLOCKS_DOWN * BLOCK_ROWS;
        errand->found = errand->row < slice->end;
    } else {
        errand->place += BLOCKS_ACROSS * BLOCK_THREADS;
        errand->found = find_queued(slice, buffers, errand->place, &errand->column, &errand->row);
    }
}

#endif
