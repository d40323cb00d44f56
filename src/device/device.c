#include "device/device.h"

#include "base/system.h"
#include "base/util.h"

void device_close(Device *device)
{
    if (device)
        device->ops->close(device);
}

LaunchGrid launch_grid(const Launch *launch)
{
    const SliceParams *slice = &launch->params.slice;
    int threads = launch->rung == RUNG_BLOCK_PER_PIXEL ? 1 : BLOCK_THREADS;
    int items = launch->kernel == KERNEL_PAINT
                    ? divide_up(launch->params.paint.pixels, PAINT_PIXELS)
                    : divide_up(slice->end - slice->first, int_max(launch->pixels_per_thread, 1));
    if (launch->kernel >= KERNEL_PEAK || slice->steps_done > 0)
        return (LaunchGrid){(unsigned)divide_up(items, threads), 1, (unsigned)threads};
    bool in_rows = launch->rung == RUNG_BLOCK_PER_PIXEL || launch->rung == RUNG_THREAD_PER_PIXEL;
    return (LaunchGrid){(unsigned)divide_up(slice->columns, in_rows ? threads : BLOCK_COLUMNS),
                        (unsigned)divide_up(items, in_rows ? 1 : BLOCK_ROWS), (unsigned)threads};
}

bool device_poll(Device *device, bool (*is_running)(Device *), double seconds, bool spin)
{
    /* A sleep overshoots by more than a short kernel takes. */
    const double spin_seconds = 0.01;
    const double nap_seconds = 1e-4;
    for (double start = clock_now(); is_running(device);) {
        double waited = clock_now() - start;
        if (waited >= seconds)
            return false;
        if (!spin || waited > spin_seconds)
            clock_sleep(nap_seconds);
    }
    return true;
}

Work device_prepare(Device *device, const Launch *launch, double seconds, Error *error)
{
    return device->ops->prepare ? device->ops->prepare(device, launch, seconds, error) : WORK_DONE;
}

bool buffer_reserve(Buffer *buffer, Device *device, size_t size, Error *error)
{
    if (size <= buffer->size)
        return true;
    buffer_release(buffer, device);
    buffer->memory = device->ops->allocate(device, buffer->kind, size, error);
    buffer->size = buffer->memory ? size : 0;
    return buffer->memory != NULL;
}

bool buffer_fill(Buffer *buffer, Device *device, const void *bytes, size_t size, Error *error)
{
    return buffer_reserve(buffer, device, size, error) &&
           device->ops->upload(device, buffer->memory, bytes, size, error);
}

void buffer_release(Buffer *buffer, Device *device)
{
    if (buffer->memory)
        device->ops->release(device, buffer->kind, buffer->memory);
    *buffer = (Buffer){.kind = buffer->kind};
}
