/* paint_pixel for a batch of pixels, stage by stage, so that the compiler can vectorise the
 * logarithms and powers. PAINT_ROUTINE names this build. */
#include "device/cpu/routines.h"

#include "kernels/colour/paint.h"

#include <string.h>

enum {
    BATCH = 256,
};

static void resolve_batch(const PaintParams paint, const PaintBuffers buffers, int first, int count)
{
    float levels[BATCH][3] = {{0}};
    float *restrict flat = &levels[0][0];
    const float *restrict sums = buffers.sums + 3 * (size_t)first;
    for (int channel = 0; channel < 3 * count; channel++)
        flat[channel] = mean_level(&paint, sums[channel]);
    for (int index = 0; index < count; index++)
        store_pixel(&paint, &buffers, first + index,
                    colour_make(levels[index][0], levels[index][1], levels[index][2], 1));
}

KERNEL_FN void find_turns(const PaintParams *paint, const PaintTables *tables,
                          const Sample *samples, float *restrict turns, int count)
{
    for (int index = 0; index < count; index++)
        turns[index] = smooth_fraction(samples[index].norm, paint->escape_level);
    /* The loop stands twice so that the second, with no division in it, is vectorised. */
    if (paint->scale.cycle_length > 0) {
        for (int index = 0; index < count; index++)
            turns[index] = turns_by_cycle(paint, paint->scale, samples[index].count, turns[index]);
        return;
    }
    for (int index = 0; index < count; index++)
        turns[index] = count_turns(paint, paint->scale, tables, samples[index].count, turns[index]);
}

/* As sample_index, row by row. */
static void find_in_map(const MapLookup map, int first, int count, int *indexes)
{
    MapPlace places[BATCH];
    for (int done = 0; done < count;) {
        int row = (first + done) / map.frame_columns;
        int column = first + done - row * map.frame_columns;
        int length = int_min(count - done, map.frame_columns - column);
        for (int index = 0; index < length; index++)
            places[index] = map_place(&map, column + index, row);
        for (int index = 0; index < length; index++)
            indexes[done++] = map_index_at(&map, places[index]);
    }
}

KERNEL_FN void colour_batch(const PaintParams paint, const PaintBuffers buffers, int first,
                            int count)
{
    Sample samples[BATCH];
    float turns[BATCH] = {0};
    Colour colours[BATCH];
    int in_map[BATCH];
    bool has_map = paint.map.columns > 0;
    if (has_map)
        find_in_map(paint.map, first, count, in_map);
    for (int index = 0; index < count; index++)
        samples[index] =
            sample_at(&paint, &buffers, first + index, has_map ? in_map[index] : first + index);
    if (paint.is_plain)
        find_turns(&paint, buffers.tables, samples, turns, count);
    for (int index = 0; index < count; index++)
        colours[index] = sample_colour(&paint, &buffers, has_map ? in_map[index] : first + index,
                                       samples[index], turns[index]);
    if (paint.step == PAINT_SHOW) {
        for (int index = 0; index < count; index++)
            store_pixel(&paint, &buffers, first + index, colours[index]);
        return;
    }
    float levels[3 * BATCH] = {0};
    for (int index = 0; index < count; index++)
        memcpy(&levels[3 * (size_t)index], &colours[index], 3 * sizeof *levels);
    float *restrict sums = buffers.sums + 3 * (size_t)first;
    for (int channel = 0; channel < 3 * count; channel++)
        sums[channel] = add_light(&paint, sums[channel], levels[channel]);
}

void PAINT_ROUTINE(const Launch *launch, int first, int end, const atomic_bool *cancelled)
{
    (void)cancelled;
    for (; first < end; first += BATCH) {
        int count = int_min(BATCH, end - first);
        if (launch->params.paint.step == PAINT_RESOLVE)
            resolve_batch(launch->params.paint, launch->buffers.paint, first, count);
        else if (paint_is_simple(&launch->params.paint))
            colour_batch(paint_assume_simple(launch->params.paint), launch->buffers.paint, first,
                         count);
        else
            colour_batch(launch->params.paint, launch->buffers.paint, first, count);
    }
}
