/* Colours, gradients, and where a count lies on one. Painting has no fused multiply-add, so that
 * even a CPU without one gives the same bytes. */
#ifndef KERNELS_COLOUR_COLOUR_H
#define KERNELS_COLOUR_COLOUR_H

#include "kernels/colour/smooth_count.h"

KERNEL_FN Colour colour_make(float r, float g, float b, float alpha)
{
    Colour colour = {r, g, b, alpha};
    return colour;
}

KERNEL_FN Colour colour_mix(Colour a, Colour b, float weight)
{
    return colour_make(float_mix(a.r, b.r, weight), float_mix(a.g, b.g, weight),
                       float_mix(a.b, b.b, weight), 1);
}

KERNEL_FN Colour colour_grey(float level)
{
    return colour_make(level, level, level, 1);
}

KERNEL_FN Colour colour_unpack(int rgb)
{
    return colour_make((float)(rgb >> 16) * (1.0F / 255), (float)(rgb >> 8 & 255) * (1.0F / 255),
                       (float)(rgb & 255) * (1.0F / 255), 1);
}

/* From 0 to 1 along a gradient's table. */
KERNEL_FN Colour table_colour(GLOBAL const Colour *table, float along)
{
    float position = along * PALETTE_SIZE;
    int entry = int_min((int)position, PALETTE_SIZE - 1);
    Colour before = table[entry];
    Colour after = table[entry + 1];
    Colour colour = colour_mix(before, after, position - (float)entry);
    colour.alpha = float_mix(before.alpha, after.alpha, position - (float)entry);
    return colour;
}

/* A fixed number of counts to a turn. The remainder is taken in integers, so that high counts keep
 * their fraction. */
KERNEL_FN float turns_by_cycle(const PaintParams *paint, CountScale scale, i64 count,
                               float fraction)
{
    int remainder = paint->format.has_high_counts ? (int)(count % scale.cycle_length)
                                                  : (int)count % scale.cycle_length;
    return ((float)remainder + fraction) * scale.inverse_spread;
}

/* `excess` is how far the smooth count is above the view's lowest. The result is logarithmic in it,
 * and scaled by the typical excess, so that the steep counts near the set do not turn to noise. */
KERNEL_FN float turns_by_logarithm(CountScale scale, float excess)
{
    float scaled = excess * scale.inverse_spread;
    return portable_log2(1 + float_choose(scaled > -0.5F, scaled, -0.5F));
}

/* The fraction of the view that has a lower count. */
KERNEL_FN float turns_by_histogram(GLOBAL const PaintTables *tables, float excess)
{
    float position = histogram_position(excess);
    position = float_choose(position < HISTOGRAM_BINS - 1, position, HISTOGRAM_BINS - 1);
    int bin = (int)position;
    return float_mix(tables->cdf[bin], tables->cdf[bin + 1], position - (float)bin);
}

/* The position on a gradient, of which one turn shows every colour once. Safe for any sample,
 * though it means something only for one that escaped. */
KERNEL_FN float count_turns(const PaintParams *paint, CountScale scale,
                            GLOBAL const PaintTables *tables, i64 count, float fraction)
{
    if (scale.cycle_length > 0)
        return turns_by_cycle(paint, scale, count, fraction);
    float excess = smooth_excess(count - paint->base_count, fraction - paint->base_fraction,
                                 paint->format.has_high_counts);
    return scale.logarithm_turns * turns_by_logarithm(scale, excess) +
           scale.histogram_turns * turns_by_histogram(tables, excess);
}

#endif
