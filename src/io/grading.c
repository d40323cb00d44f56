#include "io/grading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void grading_raise_limits(Grading *grading, int widest)
{
    Spectrum *keys = grading->keys;
    for (int key = widest + 1; key < grading->count; key++)
        keys[key].limit = int_max(keys[key].limit, keys[key - 1].limit);
    for (int key = widest - 1; key >= 0; key--)
        keys[key].limit = int_max(keys[key].limit, keys[key + 1].limit);
}

static double base_of(const Spectrum *spectrum)
{
    return (double)spectrum->base_count + spectrum->base_fraction;
}

static void set_base(Spectrum *spectrum, double base)
{
    spectrum->base_count = (int)base;
    spectrum->base_fraction = (float)(base - spectrum->base_count);
}

/* A view in which nothing escapes says nothing of colours. */
static void fill_if_empty(Spectrum *key, const Spectrum *neighbour)
{
    int limit = key->limit;
    if (key->share_below[TALLY_BINS] == 0)
        *key = *neighbour;
    key->limit = limit;
}

static float weight_at(int distance, int reach)
{
    return (float)int_max(reach + 1 - abs(distance), 0) / (float)((reach + 1) * (reach + 1));
}

static void average(Spectrum *mean, const Spectrum *key, int spread_reach, int base_reach)
{
    *mean = (Spectrum){.limit = key->limit};
    double rise = 0;
    for (int distance = -spread_reach; distance <= spread_reach; distance++) {
        const Spectrum *other = key + distance;
        float weight = weight_at(distance, spread_reach);
        mean->spread += weight * other->spread;
        for (int bin = 0; bin <= TALLY_BINS; bin++)
            mean->share_below[bin] += weight * other->share_below[bin];
        rise += weight_at(distance, base_reach) * (base_of(other) - base_of(key));
    }
    set_base(mean, base_of(key) + rise);
}

bool grading_smooth(Grading *grading, int spread_reach, int base_reach, Error *error)
{
    Spectrum *keys = grading->keys;
    int last = grading->count - 1;
    for (int key = 1; key <= last; key++)
        fill_if_empty(&keys[key], &keys[key - 1]);
    for (int key = last - 1; key >= 0; key--)
        fill_if_empty(&keys[key], &keys[key + 1]);
    Spectrum *raw = malloc((size_t)grading->count * sizeof *raw);
    if (!raw)
        return OUT_OF_MEMORY(error);
    memcpy(raw, keys, (size_t)grading->count * sizeof *raw);
    for (int key = 1; key < last; key++) {
        int reach = int_min(spread_reach, int_min(key, last - key));
        average(&keys[key], &raw[key], reach, int_min(base_reach, reach));
    }
    free(raw);
    return true;
}

static double mix(double from, double to, double share)
{
    return from + (to - from) * share;
}

void grading_blend(const Grading *grading, double share, Spectrum *blend)
{
    double place = share * (grading->count - 1);
    const Spectrum *before = &grading->keys[(int)floor(place)];
    const Spectrum *after = &grading->keys[(int)ceil(place)];
    double along = place - floor(place);
    *blend = *before;
    if (along == 0)
        return;
    set_base(blend, mix(base_of(before), base_of(after), along));
    blend->limit = (int)mix(before->limit, after->limit, along);
    blend->spread = (float)mix(before->spread, after->spread, along);
    for (int bin = 0; bin <= TALLY_BINS; bin++)
        blend->share_below[bin] =
            (float)mix(before->share_below[bin], after->share_below[bin], along);
}
