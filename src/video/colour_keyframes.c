#include "video/colour_keyframes.h"

#include "kernels/colour/smooth_count.h"
#include "render/style.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void colour_keyframes_raise_limits(ColourKeyframes *keyframes, int widest)
{
    IterationStats *keys = keyframes->keys;
    for (int key = widest + 1; key < keyframes->count; key++)
        keys[key].limit = i64_max(keys[key].limit, keys[key - 1].limit);
    for (int key = widest - 1; key >= 0; key--)
        keys[key].limit = i64_max(keys[key].limit, keys[key + 1].limit);
}

static double base_of(const IterationStats *stats)
{
    return (double)stats->base_count + stats->base_fraction;
}

static void set_base(IterationStats *stats, double base)
{
    stats->base_count = (i64)base;
    stats->base_fraction = (float)(base - (double)stats->base_count);
}

/* A view in which nothing escapes says nothing of colours. */
static void fill_if_empty(IterationStats *key, const IterationStats *neighbour)
{
    i64 limit = key->limit;
    if (key->cdf[HISTOGRAM_BINS] == 0)
        *key = *neighbour;
    key->limit = limit;
}

static float weight_at(int distance, int reach)
{
    return (float)int_max(reach + 1 - abs(distance), 0) / (float)((reach + 1) * (reach + 1));
}

/* All key frames have the same sources, in the same order. */
static void add_ranges(IterationStats *sum, const IterationStats *added, float weight)
{
    for (int index = 0; index < MAX_LAYERS; index++) {
        sum->ranges[index].key = added->ranges[index].key;
        for (int quantile = 0; quantile < QUANTILES; quantile++)
            sum->ranges[index].quantiles[quantile] +=
                weight * added->ranges[index].quantiles[quantile];
    }
}

static void average(IterationStats *mean, const IterationStats *key, int spread_reach,
                    int base_reach)
{
    *mean = (IterationStats){.limit = key->limit};
    double rise = 0;
    for (int distance = -spread_reach; distance <= spread_reach; distance++) {
        const IterationStats *other = key + distance;
        float weight = weight_at(distance, spread_reach);
        mean->spread += weight * other->spread;
        for (int bin = 0; bin <= HISTOGRAM_BINS; bin++)
            mean->cdf[bin] += weight * other->cdf[bin];
        add_ranges(mean, other, weight);
        rise += weight_at(distance, base_reach) * (base_of(other) - base_of(key));
    }
    set_base(mean, base_of(key) + rise);
}

bool colour_keyframes_smooth(ColourKeyframes *keyframes, int spread_reach, int base_reach,
                             Error *error)
{
    IterationStats *keys = keyframes->keys;
    int last = keyframes->count - 1;
    for (int key = 1; key <= last; key++)
        fill_if_empty(&keys[key], &keys[key - 1]);
    for (int key = last - 1; key >= 0; key--)
        fill_if_empty(&keys[key], &keys[key + 1]);
    IterationStats *raw = malloc((size_t)keyframes->count * sizeof *raw);
    if (!raw)
        return OUT_OF_MEMORY(error);
    memcpy(raw, keys, (size_t)keyframes->count * sizeof *raw);
    for (int key = 1; key < last; key++) {
        int reach = int_min(spread_reach, int_min(key, last - key));
        average(&keys[key], &raw[key], reach, int_min(base_reach, reach));
    }
    free(raw);
    return true;
}

static double mix(double from, double to, double fraction)
{
    return from + (to - from) * fraction;
}

/* How far the colours of what both keys show move along the palette, from one to the other. */
static double slide_between(const Scene *scene, const IterationStats *from,
                            const IterationStats *to)
{
    enum {
        COUNTS = 16
    };
    const IterationStats *inner = base_of(to) > base_of(from) ? to : from;
    double counts[COUNTS];
    for (int index = 0, bin = 0; index < COUNTS; index++) {
        while (bin < HISTOGRAM_BINS && inner->cdf[bin] < ((float)index + 0.5F) / COUNTS)
            bin++;
        counts[index] = base_of(inner) + histogram_excess((float)bin);
    }
    return inner->cdf[HISTOGRAM_BINS] == 0 ? 0
                                           : style_mean_turns(scene, to, counts, COUNTS) -
                                                 style_mean_turns(scene, from, counts, COUNTS);
}

void colour_keyframes_hold_palette(ColourKeyframes *keyframes, const Scene *scene, bool pinned)
{
    const double noticeable = 0.1;
    double *offsets = keyframes->offsets;
    int last = keyframes->count - 1;
    if (!style_follows_range(scene))
        return;
    for (int key = last - 1; key >= 0; key--)
        offsets[key] = offsets[key + 1] +
                       slide_between(scene, &keyframes->keys[key], &keyframes->keys[key + 1]);
    double left = pinned ? remainder(offsets[0], 1) : 0;
    bool is_needed = false;
    for (int key = 0; key < last; key++) {
        offsets[key] -= left * (last - key) / last;
        is_needed |= fabs(offsets[key]) >= noticeable;
    }
    if (!is_needed)
        memset(offsets, 0, (size_t)keyframes->count * sizeof *offsets);
}

double colour_keyframes_blend(const ColourKeyframes *keyframes, double fraction,
                              IterationStats *blend)
{
    double position = fraction * (keyframes->count - 1);
    const IterationStats *before = &keyframes->keys[(int)floor(position)];
    const IterationStats *after = &keyframes->keys[(int)ceil(position)];
    double along = position - floor(position);
    *blend = *before;
    double offset = mix(keyframes->offsets[before - keyframes->keys],
                        keyframes->offsets[after - keyframes->keys], along);
    if (along == 0)
        return offset;
    set_base(blend, mix(base_of(before), base_of(after), along));
    blend->limit = (i64)mix((double)before->limit, (double)after->limit, along);
    memset(blend->ranges, 0, sizeof blend->ranges);
    add_ranges(blend, before, (float)(1 - along));
    add_ranges(blend, after, (float)along);
    blend->spread = (float)mix(before->spread, after->spread, along);
    for (int bin = 0; bin <= HISTOGRAM_BINS; bin++)
        blend->cdf[bin] = (float)mix(before->cdf[bin], after->cdf[bin], along);
    return offset;
}
