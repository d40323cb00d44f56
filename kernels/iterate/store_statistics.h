/* How a pixel's orbit statistics leave a slice. `lane` is 0 unless a `real` is a SIMD vector. */
#ifndef KERNELS_ITERATE_STORE_STATISTICS_H
#define KERNELS_ITERATE_STORE_STATISTICS_H

#include "kernels/colour/smooth_count.h"
#include "kernels/colour/statistics.h"

/* Saves those of a pending pixel, or loads them. */
KERNEL_FN void statistics_copy_state(Statistics *statistics, int lane, const SliceParams *slice,
                                     const SliceBuffers *buffers, int pixel, bool save)
{
    if (!statistics_wanted(slice, STATISTICS_OF_ORBIT))
        return;
    GLOBAL scalar *stored = (GLOBAL scalar *)buffers->statistics + (i64)pixel * STATISTIC_NUMBERS;
    UNROLL
    for (int number = 0; number < STATISTIC_NUMBERS; number++) {
        if (statistics_use(slice, number) && save)
            stored[number] = real_lane(((real *)statistics)[number], lane);
        else if (statistics_use(slice, number))
            real_lane(((real *)statistics)[number], lane) = stored[number];
    }
}

/* The weighted mean of so many terms, or the distance to a trap. */
KERNEL_FN float statistic_value(int kind, float sum, float fade, float terms)
{
    if (kind >= STATISTIC_TRAP)
        return root_f32(sum);
    return sum * (1 - fade) / (1 - portable_exp2(float_max(terms * portable_log2(fade), -100)));
}

/* Once the escaped pixel's sample is stored. `after` has the escaped point too. Mixing the two by
 * the smooth count leaves no edge where the count changes. */
KERNEL_FN void store_statistics(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                                const Statistics *before, const Statistics *after, int lane)
{
    if (!statistics_wanted(slice, STATISTICS_OF_ORBIT))
        return;
    Sample sample = sample_load(&slice->format, &buffers->samples, pixel);
    float fraction = float_min(float_max(smooth_fraction(sample.norm, slice->escape_level), 0), 1);
    UNROLL
    for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
        if (!statistics_wanted(slice, 1U << kind))
            continue;
        float fade = slice->statistics.fades[kind];
        float terms = (float)sample.count;
        float from = statistic_value(kind, (float)real_lane(before->sums[kind], lane), fade, terms);
        float to =
            statistic_value(kind, (float)real_lane(after->sums[kind], lane), fade, terms + 1);
        /* The escaped point may have overflowed. */
        float value = sample.count == 0 ? to : to < MAX_TRAP ? float_mix(from, to, fraction) : from;
        if (kind == STATISTIC_LENGTH)
            value = (float)real_lane(before->sums[kind], lane);
        channel_store(&slice->format, &buffers->samples, pixel,
                      (Channel)(CHANNEL_STATISTICS + kind), float_max(value, 0));
    }
}

#endif
