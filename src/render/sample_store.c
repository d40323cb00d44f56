#include "render/sample_store.h"

#include <limits.h>
#include <stdlib.h>

bool sample_store_attach(SampleStore *store, Device *device, Launch *launch, unsigned channels,
                         int pixels, Error *error)
{
    /* The user's kernel may return a count past the limit. */
    SampleFormat format = sample_format(
        channels, launch->family == FAMILY_USER ? INT_MAX : launch->params.slice.limit);
    size_t count = (size_t)pixels;
    if (!buffer_reserve(&store->packed, device, count * sizeof(PackedSample), error) ||
        !buffer_reserve(&store->high_counts, device,
                        format.has_high_counts ? count * sizeof(unsigned) : 0, error) ||
        !buffer_reserve(&store->channels, device,
                        count * (size_t)format.channels_per_pixel * sizeof(float), error))
        return false;
    launch->params.slice.format = store->format = format;
    launch->buffers.slice.samples = sample_store_buffers(store);
    launch->with_derivatives = channels & CHANNELS_WITH_DERIVATIVES;
    return true;
}

SampleBuffers sample_store_buffers(const SampleStore *store)
{
    return (SampleBuffers){store->packed.memory, store->high_counts.memory, store->channels.memory};
}

bool sample_store_read(const SampleStore *store, Device *device, Sample *samples, int pixels,
                       Error *error)
{
    size_t count = (size_t)pixels;
    bool has_high = store->format.has_high_counts;
    SampleBuffers copy = {malloc(count * sizeof *copy.packed),
                          has_high ? malloc(count * sizeof *copy.high_counts) : NULL, NULL};
    bool ok =
        ((copy.packed && (copy.high_counts || !has_high)) || OUT_OF_MEMORY(error)) &&
        device->ops->download(device, copy.packed, store->packed.memory,
                              count * sizeof *copy.packed, error) &&
        (!has_high || device->ops->download(device, copy.high_counts, store->high_counts.memory,
                                            count * sizeof *copy.high_counts, error));
    SampleFormat format = {.has_high_counts = has_high};
    for (int pixel = 0; ok && pixel < pixels; pixel++)
        samples[pixel] = sample_load(&format, &copy, pixel);
    free(copy.packed);
    free(copy.high_counts);
    return ok;
}

bool sample_store_read_channel(const SampleStore *store, Device *device, Channel channel,
                               float *values, int pixels, Error *error)
{
    size_t size = (size_t)pixels * (size_t)store->format.channels_per_pixel * sizeof(float);
    SampleBuffers copy = {.channels = malloc(size)};
    bool ok = (copy.channels || OUT_OF_MEMORY(error)) &&
              device->ops->download(device, copy.channels, store->channels.memory, size, error);
    for (int pixel = 0; ok && pixel < pixels; pixel++)
        values[pixel] = *channel_address(&store->format, &copy, pixel, channel);
    free(copy.channels);
    return ok;
}

void sample_store_release(SampleStore *store, Device *device)
{
    buffer_release(&store->packed, device);
    buffer_release(&store->high_counts, device);
    buffer_release(&store->channels, device);
}
