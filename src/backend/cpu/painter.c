/* paint_pixel for a batch of pixels, stage by stage, so that the compiler can vectorise the
 * logarithms and powers. PAINT_ROUTINE names this build. */
#include "backend/cpu/routines.h"

#include "kernels/paint.h"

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
    for (int place = 0; place < count; place++)
        store_pixel(&paint, &buffers, first + place,
                    colour_make(levels[place][0], levels[place][1], levels[place][2], 1));
}

static void colour_batch(const PaintParams paint, const PaintBuffers buffers, int first, int count)
{
    Sample samples[BATCH];
    float turns[BATCH];
    Colour colours[BATCH];
    for (int place = 0; place < count; place++)
        samples[place] = sample_at(&paint, &buffers, first + place);
    for (int place = 0; place < count; place++)
        turns[place] = smooth_fraction(samples[place].norm, paint.escape_level);
    for (int place = 0; place < count; place++)
        turns[place] = sample_turns(&paint, buffers.tables, samples[place].count, turns[place]);
    for (int place = 0; place < count; place++)
        colours[place] =
            sample_colour(&paint, &buffers, first + place, samples[place], turns[place]);
    if (paint.step == PAINT_SHOW) {
        for (int place = 0; place < count; place++)
            store_pixel(&paint, &buffers, first + place, colours[place]);
        return;
    }
    float levels[3 * BATCH] = {0};
    for (int place = 0; place < count; place++)
        memcpy(&levels[3 * (size_t)place], &colours[place], 3 * sizeof *levels);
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
        else
            colour_batch(launch->params.paint, launch->buffers.paint, first, count);
    }
}
