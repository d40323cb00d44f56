/* From a sample to its colour, through the layers of a look. */
#ifndef KERNELS_COLOUR_LAYERS_H
#define KERNELS_COLOUR_LAYERS_H

#include "kernels/colour/blend.h"
#include "kernels/colour/sources.h"

/* The fraction of the view that has a lower value. */
KERNEL_FN float rank_among(GLOBAL const float *quantiles, float value)
{
    int below = 0;
    UNROLL
    for (int stride = (QUANTILES - 1) / 2; stride > 0; stride /= 2)
        below += quantiles[below + stride] < value ? stride : 0;
    float within = (value - quantiles[below]) / (quantiles[below + 1] - quantiles[below]);
    return ((float)below + float_min(float_max(within, 0), 1)) * (1.0F / (QUANTILES - 1));
}

KERNEL_FN float transfer(GLOBAL const PaintLayer *layer, float value)
{
    if (layer->transfer == TRANSFER_HISTOGRAM)
        return rank_among(layer->quantiles, value);
    float scaled = bounded_value((value - layer->low) * layer->inverse_range);
    if (layer->transfer == TRANSFER_ROOT)
        return root_f32(float_max(scaled, 0));
    if (layer->transfer == TRANSFER_LOG)
        return portable_log2(1 + 255 * float_max(scaled, 0)) * 0.125F;
    return scaled;
}

/* `turns` must be finite, since it gives an index. */
KERNEL_FN Colour gradient_colour(GLOBAL const PaintTables *tables, GLOBAL const PaintLayer *layer,
                                 float turns)
{
    float shifted = turns + layer->offset;
    float along = layer->wrap == WRAP_CLAMP ? float_min(float_max(shifted, 0), 1)
                  : layer->wrap == WRAP_MIRROR
                      ? 1 - math_f32(fabs)(2 * fraction_f32(shifted * 0.5F) - 1)
                      : fraction_f32(shifted);
    return layer->gradient == GRADIENT_GREY
               ? colour_grey(along)
               : table_colour(tables->gradients[layer->gradient], along);
}

/* Each root has its part of the gradient. The count moves only a little within that, and darkens
 * it, so that the edges between the basins show. A dark part is first made lighter. */
KERNEL_FN Colour darken_by_count(Colour colour, float turns)
{
    float depth = float_max(turns, 0);
    float gain =
        0.5F / ((0.5F + depth * depth) * root_f32(float_max(highest_level(colour), 0x1p-10F)));
    return colour_make(float_min(colour.r * gain, 1), float_min(colour.g * gain, 1),
                       float_min(colour.b * gain, 1), colour.alpha);
}

KERNEL_FN Colour layer_colour(const PaintParams *paint, const PaintBuffers *buffers,
                              GLOBAL const PaintLayer *layer, const PaintPixel *at)
{
    if (layer->gradient == GRADIENT_FLAT)
        return layer->colour;
    float turns = 0;
    if (!layer->by_count)
        turns = transfer(layer, layer_value(paint, &buffers->samples, layer, at)) * layer->density;
    else if (at->escaped)
        turns = count_turns(paint, layer->scale, buffers->tables, at->sample.count,
                            layer->source.steps[0].kind == SOURCE_BANDS ? 0.5F : at->fraction);
    bool darkens = layer->by_root && at->escaped && layer->scale.cycle_length == 0;
    float root = layer->by_root
                     ? bounded_value(source_value(paint, &buffers->samples, layer, at, SOURCE_ROOT))
                     : 0;
    Colour colour =
        gradient_colour(buffers->tables, layer, root + (darkens ? 0.25F * turns : turns));
    return darkens ? darken_by_count(colour, turns) : colour;
}

/* Lights a landscape that rises towards the set. */
KERNEL_FN Colour light_relief(const PaintParams *paint, Light light, Colour colour,
                              const PaintPixel *at)
{
    float unit = at->sample.norm > 0x1p40F ? 0x1p-80F : 1; /* a large radius must not overflow */
    float x = at->gradient.x * unit;
    float y = at->gradient.y * unit;
    float length = root_f32(x * x + y * y);
    float facing = (y * light.y + x * light.x) * light.scale / length;
    float steepness = 1 / (1 + root_f32(at->distance * 60 / (paint->image_height * light.depth)));
    float lit = length > 0 && length < 1e30F ? (facing + light.bias * steepness) * steepness : 0;
    if (lit <= 0)
        return colour_mix(colour, colour_grey(0), float_min(-light.shadow * lit, 1));
    float gloss = lit * lit * lit * lit;
    return colour_mix(colour, light.tint,
                      float_min(light.highlight * lit * lit + 8 * light.shine * gloss * gloss, 1));
}

KERNEL_FN Colour layers_colour(const PaintParams *paint, const PaintBuffers *buffers, int pixel,
                               Sample sample)
{
    PaintPixel at = paint_pixel_of(paint, &buffers->samples, pixel, sample);
    Colour colour = colour_unpack(at.escaped ? 0 : paint->interior);
    NO_UNROLL
    for (int index = 0; index < paint->layer_count; index++) {
        GLOBAL const PaintLayer *layer = buffers->tables->layers + index;
        if (!(layer->where & (at.escaped ? WHERE_OUTSIDE : WHERE_INSIDE)))
            continue;
        Colour over = layer_colour(paint, buffers, layer, &at);
        colour = blend(layer->blend, colour, over, over.alpha * layer->opacity);
        if (layer->light.depth > 0 && at.escaped)
            colour = light_relief(paint, layer->light, colour, &at);
    }
    return colour;
}

/* `turns` is the plain look's, from count_turns. */
KERNEL_FN Colour sample_colour(const PaintParams *paint, const PaintBuffers *buffers, int pixel,
                               Sample sample, float turns)
{
    if (sample.status == SAMPLE_PENDING)
        return colour_make(0, 0, 0, (float)paint->pending_is_black);
    if (sample.status == SAMPLE_COLOURED && paint->format.slots[CHANNEL_COLOUR] >= 0)
        return colour_unpack((int)paint_channel(paint, &buffers->samples, pixel, CHANNEL_COLOUR));
    if (!paint->is_plain)
        return layers_colour(paint, buffers, pixel, sample);
    if (sample.status != SAMPLE_ESCAPED)
        return colour_unpack(paint->interior);
    Colour colour =
        table_colour(buffers->tables->gradients[0], fraction_f32(turns + paint->offset));
    colour.alpha = 1;
    return colour;
}

#endif
