/* Runs a launch as a GPU would, one thread after another. The threads find their pixels with the
 * kernels' own code, compaction's queues and counters included, and the CPU's routines iterate
 * them. So a grid that is too small shows. */
#ifndef DRIVER_GPU_THREADS_H
#define DRIVER_GPU_THREADS_H

#include "device/cpu/features.h"

static _Thread_local struct {
    int thread, block_across, block_down;
    LaunchGrid grid;
} gpu_position;

#define THREAD_IN_BLOCK gpu_position.thread
#define BLOCK_ACROSS gpu_position.block_across
#define BLOCK_DOWN gpu_position.block_down
#define BLOCKS_ACROSS ((int)gpu_position.grid.across)
#define BLOCKS_DOWN ((int)gpu_position.grid.down)

#include "kernels/colour/paint.h"
#include "kernels/entry/threads.h"

/* `single` is the launch, but that its queue is the one pixel which `*queued` holds. */
static void gpu_iterate_pixel(const Launch *single, int *queued, int column, int row)
{
    static atomic_bool never_cancelled;
    *queued = row * single->params.slice.columns + column;
    int index = single->params.slice.steps_done > 0 ? 0 : *queued;
    if (single->params.slice.traits.converges) /* z^2 + c stands in for it, and finds no root */
        channel_store(&single->params.slice.format, &single->buffers.slice.samples, *queued,
                      CHANNEL_ROOT, 0);
    cpu_routine(single, SIMD_NONE)(single, index, index + 1, &never_cancelled);
}

static void gpu_run_thread(const Launch *launch, const Launch *single, int *queued)
{
    const SliceParams *slice = &launch->params.slice;
    const SliceBuffers *buffers = &launch->buffers.slice;
    bool in_rows = launch->rung == RUNG_BLOCK_PER_PIXEL || launch->rung == RUNG_THREAD_PER_PIXEL;
    int column = 0, row = 0;
    if (launch->kernel == KERNEL_PAINT) {
        paint_in_block(&launch->params.paint, &launch->buffers.paint, BLOCK_ACROSS,
                       THREAD_IN_BLOCK);
    } else if (launch->kernel == KERNEL_PEAK) {
        gpu_iterate_pixel(single, queued, 0, 0);
    } else if (launch->kernel == KERNEL_TUNED && !launch->rung) {
        for (ThreadPixel at = thread_first_pixel(slice, buffers); at.found;
             thread_next_pixel(slice, buffers, &at)) {
            gpu_iterate_pixel(single, queued, at.column, at.row);
            paint_iterated(&launch->painting, *queued,
                           sample_load(&slice->format, &buffers->samples, *queued));
        }
    } else if (in_rows ? find_in_row(slice, buffers, (int)gpu_position.grid.threads, &column, &row)
                       : find_pixel(slice, buffers, &column, &row)) {
        gpu_iterate_pixel(single, queued, column, row);
    }
}

static void gpu_threads_run(const Launch *launch, LaunchGrid grid)
{
    int queued = 0;
    Launch single = *launch;
    single.buffers.slice.queue = &queued;
    gpu_position.grid = grid;
    for (BLOCK_DOWN = 0; BLOCK_DOWN < BLOCKS_DOWN; BLOCK_DOWN++) {
        for (BLOCK_ACROSS = 0; BLOCK_ACROSS < BLOCKS_ACROSS; BLOCK_ACROSS++) {
            for (THREAD_IN_BLOCK = 0; THREAD_IN_BLOCK < (int)grid.threads; THREAD_IN_BLOCK++)
                gpu_run_thread(launch, &single, &queued);
        }
    }
}

#endif
