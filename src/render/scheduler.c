#include "render/scheduler.h"

#include "base/system.h"
#include "base/util.h"

#include <math.h>

/* A GPU's launch cannot be cancelled, and holds up the desktop; so even its worst case is short. */
static const double SLICE_SECONDS = 0.008;
/* The host's can be, so its slices follow their measured time. */
static const double HOST_SLICE_SECONDS = 0.04;
/* A slice may be this much longer if that saves a round. */
static const double SLACK = 1.5;

enum {
    MIN_STEPS = 256,
    /* With few pixels left, a GPU waits on each load from a BLA table that outgrows its caches. */
    BLA_LATENCY = 2,
    WATCHED_FIRST_STEPS = 4096,
};

static bool is_perturbed(const Scheduler *scheduler)
{
    return scheduler->launch.kernel == KERNEL_PERTURBED;
}

static bool in_first_round(const Scheduler *scheduler)
{
    return scheduler->launch.params.slice.steps_done == 0;
}

/* Of a directly iterated pixel. */
static i64 steps_left(const SliceParams *slice)
{
    return slice->limit - slice->count_base - slice->steps_done;
}

static bool may_leave_pending(const Scheduler *scheduler)
{
    const SliceParams *slice = &scheduler->launch.params.slice;
    return is_perturbed(scheduler) || slice->steps < steps_left(slice);
}

static int pixels_per_item(const Scheduler *scheduler)
{
    return in_first_round(scheduler) ? scheduler->launch.params.slice.columns : 1;
}

/* In steps of z^2 + c. */
static double cost_of_step(const Scheduler *scheduler)
{
    const Launch *launch = &scheduler->launch;
    const double per_statistic = 12;
    double cost = is_perturbed(scheduler) ? 8 : 1;
    double statistics =
        per_statistic * __builtin_popcount(launch_statistics(launch) & STATISTICS_OF_ORBIT);
    if (launch->family != FAMILY_FORMULA)
        return launch->family == FAMILY_USER
                   ? 1
                   : cost * (launch->with_derivatives ? 2.5 : 1) + statistics;
    /* A warp takes each line that any of its lanes is at, and a perturbed step may be in floatexp.
     */
    TapeForm form = is_perturbed(scheduler) ? FORM_NATIVE : FORM_DIRECT;
    double operations = 0;
    for (int line = 1; line < launch->program->parsed.line_count; line++)
        operations +=
            tape_cost(program_tape(launch->program, form, launch->with_derivatives, line));
    return fmax(cost, is_perturbed(scheduler) ? 2 * operations : operations) + statistics;
}

static void plan_round(Scheduler *scheduler)
{
    const DeviceInfo *info = &scheduler->device->info;
    SliceParams *slice = &scheduler->launch.params.slice;
    bool fp64 = scheduler->launch.bits == 64;
    double step_cost = cost_of_step(scheduler);
    double pixels = (double)scheduler->items * pixels_per_item(scheduler);
    double latency = step_cost * (is_perturbed(scheduler) && !info->is_host ? BLA_LATENCY : 1);
    double max_steps = fmin(info->serial_rate[fp64] * SLICE_SECONDS / latency, MAX_SLICE_STEPS);
    double budget = !info->is_host ? info->rate[fp64] * SLICE_SECONDS / step_cost
                    : scheduler->watched
                        ? info->serial_rate[fp64] * info->threads * HOST_SLICE_SECONDS / step_cost
                        : INFINITY;
    double wanted = info->is_host && scheduler->watched
                        ? fmax(WATCHED_FIRST_STEPS, 3.0 * slice->steps_done)
                        : budget / pixels;
    double steps = fmax(fmin(wanted, max_steps), MIN_STEPS);
    /* A perturbed pixel's steps measure work, which BLA makes far less than its count. */
    if (scheduler->launch.family == FAMILY_USER ||
        (!is_perturbed(scheduler) && (double)steps_left(slice) <= steps * SLACK))
        steps = (double)steps_left(slice);
    slice->steps = (int)steps;

    if (launch_statistics(&scheduler->launch) & STATISTICS_OF_CYCLE)
        steps += MAX_CYCLE_WORK / 8.0; /* few pixels take it all */
    int items =
        (int)clamp(ceil(SLACK * budget / steps / pixels_per_item(scheduler)), 1, scheduler->items);
    bool in_blocks = in_first_round(scheduler) && !info->is_host;
    scheduler->items_per_slice = in_blocks ? divide_up(items, BLOCK_ROWS) * BLOCK_ROWS : items;
    scheduler->next = 0;
}

void scheduler_begin(Scheduler *scheduler, const Launch *launch, int rows)
{
    scheduler->launch = *launch;
    scheduler->launch.params.slice.steps_done = 0;
    scheduler->rows = scheduler->items = rows;
    scheduler->in_flight = false;
    plan_round(scheduler);
}

static bool reserve_states(Scheduler *scheduler, Error *error)
{
    const Launch *launch = &scheduler->launch;
    size_t pixels = (size_t)scheduler->rows * (size_t)launch->params.slice.columns;
    int derivatives = DERIVATIVE_COUNT(launch->with_derivatives, launch->family);
    int state_bytes =
        is_perturbed(scheduler)
            ? PERTURBED_STATE_BYTES(launch->bits, derivatives, launch->family)
            : launch->bits / 8 * direct_state_numbers(launch->params.slice.traits, derivatives);
    int statistics_bytes =
        launch_statistics(launch) & STATISTICS_OF_ORBIT ? launch->bits / 8 * STATISTIC_NUMBERS : 0;
    return buffer_reserve(&scheduler->states, scheduler->device, pixels * (size_t)state_bytes,
                          error) &&
           buffer_reserve(&scheduler->statistics, scheduler->device,
                          pixels * (size_t)statistics_bytes, error);
}

static bool clear_lengths(Scheduler *scheduler, Error *error)
{
    static const int zeros[LENGTH_COUNT];
    return buffer_fill(&scheduler->lengths, scheduler->device, zeros, sizeof zeros, error);
}

static bool prepare_queue(Scheduler *scheduler, Error *error)
{
    size_t bytes = (size_t)scheduler->items * (size_t)pixels_per_item(scheduler) * sizeof(int);
    return reserve_states(scheduler, error) &&
           buffer_reserve(&scheduler->queues[1], scheduler->device, bytes, error) &&
           clear_lengths(scheduler, error);
}

static bool launch_slice(Scheduler *scheduler, Error *error)
{
    Device *device = scheduler->device;
    Launch *launch = &scheduler->launch;
    SliceParams *slice = &launch->params.slice;
    slice->first = scheduler->next;
    slice->end =
        scheduler->next + int_min(scheduler->items_per_slice, scheduler->items - scheduler->next);
    if (scheduler->next == 0 && may_leave_pending(scheduler) && !prepare_queue(scheduler, error))
        return false;
    bool compacted = compaction_pays(device, launch);
    if (compacted && !(reserve_states(scheduler, error) &&
                       (scheduler->lengths.memory || clear_lengths(scheduler, error))))
        return false;
    SliceBuffers *buffers = &launch->buffers.slice;
    buffers->states = scheduler->states.memory;
    buffers->statistics = scheduler->statistics.memory;
    buffers->queue = scheduler->queues[0].memory;
    buffers->next_queue = scheduler->queues[1].memory;
    buffers->lengths = scheduler->lengths.memory;
    scheduler->started = clock_now();
    scheduler->in_flight = compacted
                               ? compaction_launch(&scheduler->compaction, device, launch, error)
                               : device->ops->launch(device, launch, error);
    return scheduler->in_flight;
}

static bool end_round(Scheduler *scheduler, Error *error)
{
    SliceParams *slice = &scheduler->launch.params.slice;
    int pending = 0;
    if (may_leave_pending(scheduler) &&
        !scheduler->device->ops->download(scheduler->device, &pending, scheduler->lengths.memory,
                                          sizeof pending, error))
        return false;
    i64 steps_done = (i64)slice->steps_done + slice->steps;
    slice->steps_done = steps_done < MAX_SLICE_STEPS ? (int)steps_done : MAX_SLICE_STEPS;
    slice->count_base += steps_done - slice->steps_done;
    scheduler->items = pending;
    scheduler->next = 0;
    if (pending > 0) {
        Buffer filled = scheduler->queues[1];
        scheduler->queues[1] = scheduler->queues[0];
        scheduler->queues[0] = filled;
        plan_round(scheduler);
    }
    return true;
}

static bool book_slice(Scheduler *scheduler, Error *error)
{
    const double max_growth = 8;
    scheduler->in_flight = false;
    scheduler->slices++;
    scheduler->next = scheduler->launch.params.slice.end;
    if (scheduler->device->info.is_host && scheduler->watched) {
        double growth = fmin(HOST_SLICE_SECONDS / (clock_now() - scheduler->started), max_growth);
        scheduler->items_per_slice =
            (int)clamp(ceil(scheduler->items_per_slice * growth), 1, scheduler->items);
    }
    return scheduler->next < scheduler->items || end_round(scheduler, error);
}

Work scheduler_settle(Scheduler *scheduler, double deadline, Error *error)
{
    Work work = scheduler->device->ops->wait(scheduler->device, deadline - clock_now(), error);
    if (work == WORK_DONE && scheduler->in_flight && !book_slice(scheduler, error))
        return WORK_FAILED;
    return work;
}

bool scheduler_takes_one_slice(const Scheduler *scheduler)
{
    return !scheduler->device->info.is_host && in_first_round(scheduler) &&
           scheduler->items_per_slice >= scheduler->items && !may_leave_pending(scheduler);
}

Work scheduler_advance(Scheduler *scheduler, double deadline, Error *error)
{
    while (scheduler->items > 0) {
        Work work = scheduler_settle(scheduler, deadline, error);
        if (work != WORK_DONE || scheduler->items == 0)
            return work;
        work = device_prepare(scheduler->device, &scheduler->launch, deadline - clock_now(), error);
        if (work != WORK_DONE)
            return work;
        if (!launch_slice(scheduler, error))
            return WORK_FAILED;
        bool last =
            scheduler->launch.params.slice.end == scheduler->items && !may_leave_pending(scheduler);
        if (last && !scheduler->device->info.is_host && scheduler->launch.family != FAMILY_USER)
            return book_slice(scheduler, error) ? WORK_DONE : WORK_FAILED;
        if (clock_now() >= deadline)
            return WORK_BUSY;
    }
    return WORK_DONE;
}

int scheduler_ready_pixels(const Scheduler *scheduler)
{
    return (in_first_round(scheduler) ? scheduler->next : scheduler->rows) *
           scheduler->launch.params.slice.columns;
}

double scheduler_fraction(const Scheduler *scheduler)
{
    double pixels = (double)scheduler->rows * scheduler->launch.params.slice.columns;
    return in_first_round(scheduler) ? (double)scheduler->next / int_max(scheduler->rows, 1)
                                     : 1 - scheduler->items / pixels;
}

void scheduler_close(Scheduler *scheduler)
{
    Buffer *buffers[] = {&scheduler->states, &scheduler->statistics, &scheduler->queues[0],
                         &scheduler->queues[1], &scheduler->lengths};
    for (int buffer = 0; buffer < LENGTH(buffers); buffer++)
        buffer_release(buffers[buffer], scheduler->device);
    compaction_close(&scheduler->compaction, scheduler->device);
}
