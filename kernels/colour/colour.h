/* From a sample to its colour. There is no fused multiply-add here, so that even a CPU without
 * one paints the same bytes. */
#ifndef KERNELS_COLOUR_COLOUR_H
#define KERNELS_COLOUR_COLOUR_H

#include "kernels/colour/smooth_count.h"

typedef struct {
    float x, y;
} Gradient;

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

/* The palette repeats with every whole turn. */
KERNEL_FN Colour palette_colour(const PaintParams *paint, GLOBAL const PaintTables *tables,
                                float turns)
{
    float shifted = turns + paint->offset;
    float position = (shifted - floor_f32(shifted)) * PALETTE_SIZE;
    int entry = int_min((int)position, PALETTE_SIZE - 1);
    return colour_mix(tables->palette[entry], tables->palette[entry + 1], position - (float)entry);
}

/* A fixed number of counts to a turn. The remainder is taken in integers, so that high counts keep
 * their fraction. */
KERNEL_FN float turns_by_cycle(const PaintParams *paint, i64 count, float fraction)
{
    int remainder = paint->format.has_high_counts ? (int)(count % paint->cycle_length)
                                                  : (int)count % paint->cycle_length;
    return ((float)remainder + fraction) * paint->inverse_spread;
}

/* `excess` is how far the smooth count is above the view's lowest. The result is logarithmic in it,
 * and scaled by the typical excess, so that the steep counts near the set do not turn to noise. */
KERNEL_FN float turns_by_logarithm(const PaintParams *paint, float excess)
{
    float scaled = excess * paint->inverse_spread;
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

/* The position on the palette, of which one turn shows every colour once. Safe for any sample,
 * though it means something only for one that escaped. */
KERNEL_FN float sample_turns(const PaintParams *paint, GLOBAL const PaintTables *tables, i64 count,
                             float fraction)
{
    if (paint->cycle_length > 0)
        return turns_by_cycle(paint, count, fraction);
    float excess = smooth_excess(count - paint->base_count, fraction - paint->base_fraction,
                                 paint->format.has_high_counts);
    return paint->logarithm_turns * turns_by_logarithm(paint, excess) +
           paint->histogram_turns * turns_by_histogram(tables, excess);
}

/* |z| ln|z| / |dz/dpixel|: about the distance to the set, in pixels. A derivative that overflowed
 * gives 0. */
KERNEL_FN float distance_estimate(Sample sample, Gradient gradient)
{
    const float half_ln_2 = 0.34657359F;
    float x = gradient.x / sample.norm;
    float y = gradient.y / sample.norm;
    float distance = half_ln_2 * portable_log2(sample.norm) / root_f32(x * x + y * y);
    return float_min(float_max(distance, 0), 1e9F);
}

/* Draws the set in ink on a paler ground, however thin it is. */
KERNEL_FN Colour ink_by_distance(Colour colour, float distance)
{
    Colour ground = colour_mix(colour, colour_grey(1), 0.12F);
    return colour_mix(colour_grey(0), ground, root_f32(float_min(distance * 1.6F, 1)));
}

/* Lights a landscape that rises towards the set, from the upper left. */
KERNEL_FN Colour light_relief(const PaintParams *paint, Colour colour, Gradient gradient,
                              float norm, float distance)
{
    float unit =
        norm > 0x1p40F ? 0x1p-80F : 1; /* so that a large escape radius overflows nothing */
    gradient.x *= unit;
    gradient.y *= unit;
    float length = root_f32(gradient.x * gradient.x + gradient.y * gradient.y);
    float facing = (gradient.y + gradient.x) * -0.70710678F / length;
    float steepness = 1 / (1 + root_f32(distance * 60 / paint->image_height));
    float light = length > 0 && length < 1e30F ? facing * steepness : 0;
    return light > 0 ? colour_mix(colour, colour_grey(1), 0.62F * light * light)
                     : colour_mix(colour, colour_grey(0), -0.85F * light);
}

/* Rings about the points whose orbit hits 0. They look alike at every depth. */
KERNEL_FN Colour shade_interior(const PaintParams *paint, GLOBAL const PaintTables *tables,
                                float min_norm, float exponent)
{
    float octaves = portable_log2(min_norm) + (float)((int)exponent % 16);
    return colour_mix(colour_grey(0), palette_colour(paint, tables, octaves * -0.0625F), 0.45F);
}

/* Each root has its part of the palette. The count moves only a little within that, and darkens it,
 * so that the edges between the basins show. A dark part is first made lighter. */
KERNEL_FN Colour root_colour(const PaintParams *paint, GLOBAL const PaintTables *tables,
                             float turns, float root)
{
    if (paint->cycle_length > 0)
        return palette_colour(paint, tables, root + turns);
    float depth = float_max(turns, 0);
    Colour colour = palette_colour(paint, tables, root + 0.25F * turns);
    float brightness = float_max(float_max(colour.r, colour.g), float_max(colour.b, 0x1p-10F));
    float gain = 0.5F / ((0.5F + depth * depth) * root_f32(brightness));
    return colour_make(float_min(colour.r * gain, 1), float_min(colour.g * gain, 1),
                       float_min(colour.b * gain, 1), 1);
}

KERNEL_FN float paint_channel(const PaintParams *paint, const PaintBuffers *buffers, int pixel,
                              Channel channel)
{
    return *channel_address(&paint->format, &buffers->samples, pixel, channel);
}

KERNEL_FN Colour sample_colour(const PaintParams *paint, const PaintBuffers *buffers, int pixel,
                               Sample sample, float turns)
{
    if (sample.status == SAMPLE_PENDING)
        return colour_make(0, 0, 0, (float)paint->pending_is_black);
    if (sample.status == SAMPLE_COLOURED && paint->format.slots[CHANNEL_COLOUR] >= 0)
        return colour_unpack((int)paint_channel(paint, buffers, pixel, CHANNEL_COLOUR));
    if (sample.status != SAMPLE_ESCAPED)
        return paint->interior == INTERIOR_SHADED
                   ? shade_interior(paint, buffers->tables,
                                    paint_channel(paint, buffers, pixel, CHANNEL_MIN_NORM),
                                    paint_channel(paint, buffers, pixel, CHANNEL_MIN_NORM_EXPONENT))
                   : colour_unpack(paint->interior);
    Colour colour = paint->format.slots[CHANNEL_ROOT] < 0
                        ? palette_colour(paint, buffers->tables, turns)
                        : root_colour(paint, buffers->tables, turns,
                                      paint_channel(paint, buffers, pixel, CHANNEL_ROOT));
    if (colouring_is_by_count(paint->colouring))
        return colour;
    Gradient gradient = {paint_channel(paint, buffers, pixel, CHANNEL_GRADIENT_X),
                         paint_channel(paint, buffers, pixel, CHANNEL_GRADIENT_Y)};
    float distance = distance_estimate(sample, gradient);
    return paint->colouring == COLOURING_DISTANCE
               ? ink_by_distance(colour, distance / paint->line_width)
               : light_relief(paint, colour, gradient, sample.norm, distance);
}

#endif
