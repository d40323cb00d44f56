/* From colours to pixels: one sample as it is, or several averaged in linear light. */
#ifndef KERNELS_COLOUR_PAINT_H
#define KERNELS_COLOUR_PAINT_H

#include "kernels/colour/layers.h"

KERNEL_FN float srgb_to_linear(float level)
{
    float curve = portable_exp2(2.4F * portable_log2((level + 0.055F) * (1 / 1.055F)));
    return float_choose(level <= 0.04045F, level * (1 / 12.92F), curve);
}

KERNEL_FN float linear_to_srgb(float light)
{
    float curve = 1.055F * portable_exp2(portable_log2(light) * (1 / 2.4F)) - 0.055F;
    return float_choose(light <= 0.0031308F, light * 12.92F, float_min(curve, 1));
}

KERNEL_FN unsigned quantise(float level, float top)
{
    return (unsigned)(int)(level * top + 0.5F);
}

KERNEL_FN void store_pixel(const PaintParams *paint, const PaintBuffers *buffers, int pixel,
                           Colour colour)
{
    if (paint->channel_bits == 8) {
        buffers->pixels[pixel] = quantise(colour.r, 255) | quantise(colour.g, 255) << 8 |
                                 quantise(colour.b, 255) << 16 | quantise(colour.alpha, 255) << 24;
    } else {
        GLOBAL unsigned *halves = buffers->pixels + 2 * (u64)pixel;
        halves[0] = quantise(colour.r, 65535) | quantise(colour.g, 65535) << 16;
        halves[1] = quantise(colour.b, 65535) | quantise(colour.alpha, 65535) << 16;
    }
}

/* `index` is the pixel's sample_index. */
KERNEL_FN Sample sample_at(const PaintParams *paint, const PaintBuffers *buffers, int pixel,
                           int index)
{
    Sample pending = {SAMPLE_PENDING, 0, 0};
    return pixel < paint->ready_pixels ? sample_load(&paint->format, &buffers->samples, index)
                                       : pending;
}

KERNEL_FN float add_light(const PaintParams *paint, float sum, float level)
{
    return srgb_to_linear(level) + float_choose(paint->step == PAINT_ADD, sum, 0);
}

KERNEL_FN float mean_level(const PaintParams *paint, float sum)
{
    return linear_to_srgb(sum * paint->sample_weight);
}

KERNEL_FN void paint_pixel(const PaintParams *paint, const PaintBuffers *buffers, int pixel,
                           int index, Sample sample)
{
    if (paint->step == PAINT_RESOLVE) {
        GLOBAL const float *sum = buffers->sums + 3 * (u64)pixel;
        store_pixel(paint, buffers, pixel,
                    colour_make(mean_level(paint, sum[0]), mean_level(paint, sum[1]),
                                mean_level(paint, sum[2]), 1));
        return;
    }
    float fraction = smooth_fraction(sample.norm, paint->escape_level);
    float turns = paint->is_plain
                      ? count_turns(paint, paint->scale, buffers->tables, sample.count, fraction)
                      : 0;
    Colour colour = sample_colour(paint, buffers, index, sample, turns);
    if (paint->step == PAINT_SHOW) {
        store_pixel(paint, buffers, pixel, colour);
        return;
    }
    GLOBAL float *sum = buffers->sums + 3 * (u64)pixel;
    sum[0] = add_light(paint, sum[0], colour.r);
    sum[1] = add_light(paint, sum[1], colour.g);
    sum[2] = add_light(paint, sum[2], colour.b);
}

/* The commonest case: 8-bit pixels, coloured by 32-bit counts alone. */
KERNEL_FN bool paint_is_simple(const PaintParams *paint)
{
    return paint->step == PAINT_SHOW && paint->channel_bits == 8 && paint->is_plain &&
           paint->map.columns == 0 && paint->interior == 0 && !paint->format.has_high_counts &&
           paint->format.slots[CHANNEL_COLOUR] < 0;
}

/* Tells the compiler what paint_is_simple has found, so that it drops the other cases' code. */
KERNEL_FN PaintParams paint_assume_simple(PaintParams paint)
{
    paint.step = PAINT_SHOW;
    paint.channel_bits = 8;
    paint.is_plain = true;
    paint.interior = 0;
    paint.map.columns = 0;
    paint.format.first_sample = 0;
    paint.format.has_high_counts = false;
    paint.format.slots[CHANNEL_COLOUR] = -1;
    return paint;
}

/* Which builds of CUDA's tuned kernel can do a simple painting themselves. That spares a launch,
 * and reading all the samples back from memory. */
KERNEL_FN bool iteration_can_paint(int family, bool with_derivatives)
{
    return family == FAMILY_QUADRATIC && !with_derivatives;
}

KERNEL_FN void paint_iterated(const Painting *painting, int pixel, Sample sample)
{
    PaintParams paint = paint_assume_simple(painting->params);
    if (painting->buffers.pixels)
        paint_pixel(&paint, &painting->buffers, pixel, pixel, sample);
}

/* All samples are loaded first, so that the thread waits for memory once. */
KERNEL_FN void paint_unrolled(PaintParams paint, const PaintBuffers *buffers, int first)
{
    Sample samples[PAINT_PIXELS];
    UNROLL
    for (int turn = 0; turn < PAINT_PIXELS; turn++) {
        int pixel = first + turn * BLOCK_THREADS;
        samples[turn] = sample_at(&paint, buffers, pixel, pixel);
    }
    UNROLL
    for (int turn = 0; turn < PAINT_PIXELS; turn++) {
        int pixel = first + turn * BLOCK_THREADS;
        if (pixel < paint.pixels)
            paint_pixel(&paint, buffers, pixel, pixel, samples[turn]);
    }
}

/* The pixels of one thread of a GPU. */
KERNEL_FN void paint_in_block(const PaintParams *paint, const PaintBuffers *buffers, int block,
                              int thread)
{
    int first = block * PAINT_PIXELS * BLOCK_THREADS + thread;
    if (paint_is_simple(paint)) {
        paint_unrolled(paint_assume_simple(*paint), buffers, first);
        return;
    }
    int end = int_min(first + PAINT_PIXELS * BLOCK_THREADS, paint->pixels);
    NO_UNROLL
    for (int pixel = first; pixel < end; pixel += BLOCK_THREADS) {
        int index = sample_index(paint, pixel);
        paint_pixel(paint, buffers, pixel, index, sample_at(paint, buffers, pixel, index));
    }
}

#endif
