#include "render/relay.h"

#include "base/util.h"
enum {
    LEAST_PIXELS_PER_LANE = 16, /* with fewer, the GPU waits on single orbits in any case */
    /* To a thread, were all to survive. Even an idle block takes time to start. */
    FIRST_LEG_PIXELS = 2,
    MIDDLE_LEG_PIXELS = 32,
    LAST_LEG_PIXELS = 16, /* it may be long, so its work is shared out more finely */
};

/* The tuned kernel's blocks end at these steps. A view that needs fp64 is narrow, and there hardly
 * a pixel is done early. */
static int end_of_leg(const Launch *launch, int leg)
{
    static const int ends[] = {124, 484, 1924};
    int steps = launch->params.slice.steps;
    int place = launch->bits == 64 ? leg + LENGTH(ends) - 1 : leg;
    return place < LENGTH(ends) && 2 * ends[place] <= steps ? ends[place] : steps;
}

static int pixels_of(const Launch *launch)
{
    const SliceParams *slice = &launch->params.slice;
    return (slice->end - slice->first) * slice->columns;
}

bool relay_pays(const Device *device, const Launch *launch)
{
    const SliceParams *slice = &launch->params.slice;
    return !device->info.is_host && !device->info.runs_own_kernel && !launch->rung &&
           launch->kernel == KERNEL_TUNED && slice->steps_done == 0 &&
           pixels_of(launch) / LEAST_PIXELS_PER_LANE >= device->info.threads &&
           end_of_leg(launch, 0) < slice->steps;
}

static int length_at(int turn)
{
    return LENGTH_OF_ROUND + 1 + turn % LEG_LENGTHS;
}

bool relay_launch(Relay *relay, Device *device, const Launch *launch, Error *error)
{
    for (int queue = 0; queue < LENGTH(relay->queues); queue++) {
        if (!buffer_reserve(&relay->queues[queue], device, (size_t)pixels_of(launch) * sizeof(int),
                            error))
            return false;
    }
    Launch leg = *launch;
    SliceParams *slice = &leg.params.slice;
    SliceBuffers *buffers = &leg.buffers.slice;
    for (int number = 0; slice->steps_done < launch->params.slice.steps; number++) {
        int end = end_of_leg(launch, number);
        leg.followed = end < launch->params.slice.steps;
        leg.pixels_per_thread = number == 0    ? FIRST_LEG_PIXELS
                                : leg.followed ? MIDDLE_LEG_PIXELS
                                               : LAST_LEG_PIXELS;
        slice->steps = end - slice->steps_done;
        slice->length_written = leg.followed ? length_at(relay->turn) : LENGTH_OF_ROUND;
        slice->length_cleared = length_at(relay->turn + 1);
        buffers->next_queue =
            leg.followed ? relay->queues[number % 2].memory : launch->buffers.slice.next_queue;
        if (!device->ops->launch(device, &leg, error))
            return false;
        relay->turn = (relay->turn + 1) % LEG_LENGTHS;
        buffers->queue = buffers->next_queue;
        slice->length_read = slice->length_written;
        slice->steps_done = end;
        slice->first = 0;
        slice->end = pixels_of(launch);
    }
    return true;
}

void relay_close(Relay *relay, Device *device)
{
    for (int queue = 0; queue < LENGTH(relay->queues); queue++)
        buffer_release(&relay->queues[queue], device);
}
