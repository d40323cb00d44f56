/* What iteration leaves of a pixel, for painting: a status, a count, and the float channels that
 * the look has asked for. Colours are made from samples, so a new palette iterates nothing. */
#ifndef KERNELS_INTERFACE_SAMPLE_H
#define KERNELS_INTERFACE_SAMPLE_H

#include "kernels/interface/statistics.h"

typedef enum {
    SAMPLE_ESCAPED,
    SAMPLE_CYCLE,    /* proved never to escape */
    SAMPLE_AT_LIMIT, /* neither escaped nor found to cycle */
    SAMPLE_PENDING,  /* waits for a later slice */
    SAMPLE_COLOURED, /* by the user's kernel, in CHANNEL_COLOUR */
} SampleStatus;

typedef struct {
    int status;
    float norm; /* |z|^2 at the escape; every look needs it, so it is no optional channel */
    i64 count;  /* the steps that were taken */
} Sample;

typedef enum {
    CHANNEL_GRADIENT_X, /* of an escaped pixel: conj(z) dz/dpixel */
    CHANNEL_GRADIENT_Y,
    CHANNEL_MIN_NORM, /* of any other: the least |z|^2 of its orbit is this times 2^exponent */
    CHANNEL_MIN_NORM_EXPONENT,
    CHANNEL_COLOUR,  /* the number 0xRRGGBB */
    CHANNEL_ROOT,    /* where an orbit has converged to, in turns of the palette */
    CHANNEL_ANGLE,   /* of the escaped z, in turns */
    CHANNEL_LAST_RE, /* the z at which an orbit ended */
    CHANNEL_LAST_IM,
    CHANNEL_AT_LIMIT_RE, /* of any other: its z at the limit, but 0 if it was perturbed */
    CHANNEL_AT_LIMIT_IM,
    CHANNEL_PERIOD, /* of an interior pixel's cycle; if it is 0, the next three are not set */
    CHANNEL_MULTIPLIER_RE,
    CHANNEL_MULTIPLIER_IM,
    CHANNEL_INTERIOR_DISTANCE, /* in pixels */
    CHANNEL_STATISTICS,        /* of an escaped pixel: the first of them */
    CHANNEL_COUNT = CHANNEL_STATISTICS + STATISTIC_COUNT,
} Channel;

/* Sets of channels have a bit for each. */
enum {
    CHANNELS_GRADIENT = 1 << CHANNEL_GRADIENT_X | 1 << CHANNEL_GRADIENT_Y,
    CHANNELS_MIN_NORM = 1 << CHANNEL_MIN_NORM | 1 << CHANNEL_MIN_NORM_EXPONENT,
    CHANNELS_LAST = 1 << CHANNEL_LAST_RE | 1 << CHANNEL_LAST_IM,
    CHANNELS_AT_LIMIT = 1 << CHANNEL_AT_LIMIT_RE | 1 << CHANNEL_AT_LIMIT_IM,
    CHANNELS_CYCLE = (1 << CHANNEL_STATISTICS) - (1 << CHANNEL_PERIOD),
    /* What only a build WITH_DERIVATIVES can fill. */
    CHANNELS_WITH_DERIVATIVES =
        (1 << CHANNEL_COUNT) - 1 - (1 << CHANNEL_COLOUR) - (1 << CHANNEL_ROOT),
};

/* Memory traffic bounds the speed of shallow views, so a stored sample has eight bytes: the status
 * shares a word with the count's low bits. The high bits are stored only if the limit needs them.
 */
enum {
    LOW_COUNT_BITS = 29,
    MAX_LOW_COUNT = (1 << LOW_COUNT_BITS) - 1,
};

typedef struct ALIGNED(8) {
    unsigned status_and_count;
    float norm;
} PackedSample;

typedef struct {
    int has_high_counts;
    int channels_per_pixel;
    int first_sample;         /* of the buffers, which is pixel 0 */
    int slots[CHANNEL_COUNT]; /* where each channel is among a pixel's; -1 if it is not kept */
} SampleFormat;

typedef struct {
    GLOBAL PackedSample *packed;
    GLOBAL unsigned *high_counts;
    GLOBAL float *channels;
} SampleBuffers;

KERNEL_FN SampleFormat sample_format(unsigned channels, i64 limit)
{
    SampleFormat format = {limit > MAX_LOW_COUNT, 0, 0, {0}};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        format.slots[channel] = channels >> channel & 1 ? format.channels_per_pixel++ : -1;
    return format;
}

/* The count as users know it: -1 if the pixel did not escape. */
KERNEL_FN i64 sample_escape_count(Sample sample)
{
    return sample.status == SAMPLE_ESCAPED ? sample.count : -1;
}

KERNEL_FN void sample_store(const SampleFormat *format, const SampleBuffers *buffers, int pixel,
                            Sample sample)
{
    PackedSample packed = {(unsigned)sample.status << LOW_COUNT_BITS |
                               ((unsigned)sample.count & MAX_LOW_COUNT),
                           sample.norm};
    pixel += format->first_sample;
    buffers->packed[pixel] = packed;
    if (format->has_high_counts)
        buffers->high_counts[pixel] = (unsigned)(sample.count >> LOW_COUNT_BITS);
}

KERNEL_FN Sample sample_load(const SampleFormat *format, const SampleBuffers *buffers, int pixel)
{
    pixel += format->first_sample;
    PackedSample packed = buffers->packed[pixel];
    Sample sample = {(int)(packed.status_and_count >> LOW_COUNT_BITS), packed.norm,
                     packed.status_and_count & MAX_LOW_COUNT};
    if (format->has_high_counts)
        sample.count |= (i64)buffers->high_counts[pixel] << LOW_COUNT_BITS;
    return sample;
}

KERNEL_FN GLOBAL float *channel_address(const SampleFormat *format, const SampleBuffers *buffers,
                                        int pixel, Channel channel)
{
    return buffers->channels + (i64)(pixel + format->first_sample) * format->channels_per_pixel +
           format->slots[channel];
}

/* A channel that the look does not need is dropped. */
KERNEL_FN void channel_store(const SampleFormat *format, const SampleBuffers *buffers, int pixel,
                             Channel channel, float value)
{
    if (format->slots[channel] >= 0)
        *channel_address(format, buffers, pixel, channel) = value;
}

/* What the user's kernel returns, which it knows as Sample. A count of -1 is inside. */
enum {
    USER_COUNT_COLOURED = -3, /* and the norm is the number 0xRRGGBB */
};

typedef struct ALIGNED(8) {
    int count;
    float norm;
} UserSample;

#endif
