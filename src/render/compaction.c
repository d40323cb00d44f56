#include "render/compaction.h"

#include "base/util.h"

enum {
    MIN_PIXELS_PER_LANE = 16, /* with fewer, the GPU waits on single orbits in any case */
    /* A pass gets one thread for this many of the slice's pixels. Most have escaped by the later
     * passes, and even a block with nothing to do takes time to start. */
    FIRST_PASS_PIXELS = 2,
    LATER_PASS_PIXELS = 16,
};

/* Passes end where the tuned kernel's blocks do. A view that needs fp64 is narrow, and hardly a
 * pixel of it is done early, so it leaves out the first passes. */
static int end_of_pass(const Launch *launch, int pass)
{
    static const int ends[] = {SHORT_BLOCKS_END, SHORT_BLOCKS_END + 6 * LONG_BLOCK,
                               SHORT_BLOCKS_END + 30 * LONG_BLOCK};
    int steps = launch->params.slice.steps;
    int index = launch->bits == 64 ? pass + LENGTH(ends) - 1 : pass;
    return index < LENGTH(ends) && 2 * ends[index] <= steps ? ends[index] : steps;
}

static int pixels_of(const Launch *launch)
{
    const SliceParams *slice = &launch->params.slice;
    return (slice->end - slice->first) * slice->columns;
}

bool compaction_pays(const Device *device, const Launch *launch)
{
    const SliceParams *slice = &launch->params.slice;
    return !device->info.is_host && launch->family != FAMILY_USER && !launch->rung &&
           launch->kernel == KERNEL_TUNED && slice->steps_done == 0 &&
           pixels_of(launch) / MIN_PIXELS_PER_LANE >= device->info.threads &&
           end_of_pass(launch, 0) < slice->steps;
}

static int length_counter(int turn)
{
    return LENGTH_FOR_HOST + 1 + turn % PASS_LENGTHS;
}

bool compaction_launch(Compaction *compaction, Device *device, const Launch *launch, Error *error)
{
    for (int queue = 0; queue < LENGTH(compaction->queues); queue++) {
        if (!buffer_reserve(&compaction->queues[queue], device,
                            (size_t)pixels_of(launch) * sizeof(int), error))
            return false;
    }
    Launch pass = *launch;
    SliceParams *slice = &pass.params.slice;
    SliceBuffers *buffers = &pass.buffers.slice;
    for (int number = 0; slice->steps_done < launch->params.slice.steps; number++) {
        int end = end_of_pass(launch, number);
        pass.skip_end_event = end < launch->params.slice.steps;
        pass.pixels_per_thread = number == 0 ? FIRST_PASS_PIXELS : LATER_PASS_PIXELS;
        slice->steps = end - slice->steps_done;
        slice->length_written =
            pass.skip_end_event ? length_counter(compaction->turn) : LENGTH_FOR_HOST;
        slice->length_cleared = length_counter(compaction->turn + 1);
        buffers->next_queue = pass.skip_end_event ? compaction->queues[number % 2].memory
                                                  : launch->buffers.slice.next_queue;
        if (!device->ops->launch(device, &pass, error))
            return false;
        compaction->turn = (compaction->turn + 1) % PASS_LENGTHS;
        buffers->queue = buffers->next_queue;
        slice->length_read = slice->length_written;
        slice->steps_done = end;
        slice->first = 0;
        slice->end = pixels_of(launch);
    }
    return true;
}

void compaction_close(Compaction *compaction, Device *device)
{
    for (int queue = 0; queue < LENGTH(compaction->queues); queue++)
        buffer_release(&compaction->queues[queue], device);
}
