/* The device's memory for the samples of one grid. Zero is empty. */
#ifndef RENDER_SAMPLE_STORE_H
#define RENDER_SAMPLE_STORE_H

#include "device/device.h"

typedef struct {
    SampleFormat format;
    Buffer packed, high_counts, channels;
} SampleStore;

/* Makes room for this many pixels, and has the launch write its samples there. */
bool sample_store_attach(SampleStore *store, Device *device, Launch *launch, unsigned channels,
                         int pixels, Error *error);

SampleBuffers sample_store_buffers(const SampleStore *store);

/* Copies the first samples to the host, without their channels. */
bool sample_store_read(const SampleStore *store, Device *device, Sample *samples, int pixels,
                       Error *error);

/* Copies one channel of the first samples to the host. The format must have it. */
bool sample_store_read_channel(const SampleStore *store, Device *device, Channel channel,
                               float *values, int pixels, Error *error);

void sample_store_release(SampleStore *store, Device *device);

#endif
