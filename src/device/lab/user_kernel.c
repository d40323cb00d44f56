#include "device/lab/user_kernel.h"

#include "base/memory.h"

#include <math.h>

/* Painting trusts its samples, and the user's kernel may return anything. */
static void sanitise(UserSample given, const SampleFormat *format, const SampleBuffers *buffers,
                     int pixel)
{
    const float white = 0xffffff;
    bool coloured = given.count == USER_COUNT_COLOURED;
    float min = given.count >= 0 ? 2 : 0;
    float max = coloured ? white : 1e38F;
    float norm = given.norm > max ? max : given.norm > min ? given.norm : min;
    int status = coloured ? SAMPLE_COLOURED : given.count < 0 ? SAMPLE_AT_LIMIT : SAMPLE_ESCAPED;
    sample_store(format, buffers, pixel, (Sample){status, norm, int_max(given.count, 0)});
    channel_store(format, buffers, pixel, CHANNEL_COLOUR, norm);
}

static bool upload_part(const UserKernel *kernel, void *to, const void *from, size_t pixel_bytes,
                        Error *error)
{
    const SliceParams *slice = &kernel->order.slice;
    return pixel_bytes == 0 ||
           kernel->upload(kernel->device, to,
                          (size_t)slice->first * (size_t)slice->columns * pixel_bytes, from,
                          slice_sample_count(slice) * pixel_bytes, error);
}

static bool upload_samples(const UserKernel *kernel, Error *error)
{
    const SampleFormat *format = &kernel->order.slice.format;
    const SampleBuffers *to = &kernel->samples;
    const UserSample *given = kernel->link.reply.parts[PART_SAMPLES];
    size_t count = slice_sample_count(&kernel->order.slice);
    size_t channels = (size_t)format->channels_per_pixel;
    SampleBuffers from = {malloc(count * sizeof *from.packed),
                          malloc(count * sizeof *from.high_counts),
                          malloc((count * channels + 1) * sizeof *from.channels)};
    bool ok = (from.packed && from.high_counts && from.channels) || OUT_OF_MEMORY(error);
    for (size_t pixel = 0; ok && pixel < count; pixel++)
        sanitise(given[pixel], format, &from, (int)pixel);
    ok = ok && upload_part(kernel, to->packed, from.packed, sizeof *from.packed, error) &&
         upload_part(kernel, to->high_counts, from.high_counts,
                     format->has_high_counts ? sizeof *from.high_counts : 0, error) &&
         upload_part(kernel, to->channels, from.channels, channels * sizeof *from.channels, error);
    free(from.packed);
    free(from.high_counts);
    free(from.channels);
    return ok;
}

static bool exchange(void *context, Progress *progress, Error *error)
{
    UserKernel *kernel = context;
    while (worker_link_ask(&kernel->link, &kernel->device->info, kernel->order, kernel->source,
                           error)) {
        if (!kernel->link.reply.unfinished)
            return true;
        if (kernel->cancelled || progress_cancelled(progress))
            return FAIL(error, "interrupted");
    }
    return false;
}

Work user_kernel_launch(UserKernel *kernel, const Launch *launch, Error *error)
{
    if (launch->kernel != KERNEL_PAINT)
        kernel->is_painted = launch->family == FAMILY_USER;
    if (user_kernel_wait(kernel, INFINITY, error) != WORK_DONE)
        return WORK_FAILED;
    if (launch->family != FAMILY_USER)
        return WORK_BUSY;
    kernel->order = (WorkerOrder){WANT_SAMPLES, launch->bits, launch->params.slice,
                                  .inputs = *launch->user_inputs};
    snprintf(kernel->order.name, sizeof kernel->order.name, "%s", launch->user_name);
    kernel->samples = launch->buffers.slice.samples;
    kernel->cancelled = false;
    free(kernel->source);
    kernel->source = xstrdup(launch->user_source);
    return task_start(&kernel->task, exchange, kernel, error) ? WORK_DONE : WORK_FAILED;
}

Work user_kernel_wait(UserKernel *kernel, double seconds, Error *error)
{
    if (!kernel->task.running)
        return WORK_DONE;
    Work work = task_wait(&kernel->task, seconds, error);
    if (work != WORK_BUSY && kernel->cancelled)
        return WORK_DONE;
    if (work != WORK_DONE)
        return work;
    kernel->seconds += kernel->link.reply.kernel_seconds;
    kernel->device->compile_seconds = kernel->link.reply.compile_seconds;
    return upload_samples(kernel, error) ? WORK_DONE : WORK_FAILED;
}

void user_kernel_forget(UserKernel *kernel, const void *memory)
{
    if (memory == kernel->samples.packed)
        kernel->cancelled = true;
}

DeviceTime user_kernel_take_time(UserKernel *kernel, DeviceTime own)
{
    DeviceTime time = {own.busy + kernel->seconds, own.span + kernel->seconds};
    kernel->seconds = 0;
    return time;
}

void user_kernel_close(UserKernel *kernel)
{
    task_close(&kernel->task);
    worker_link_close(&kernel->link);
    free(kernel->source);
}
