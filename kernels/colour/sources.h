/* The numbers that a layer can take from a pixel, and expressions of them. */
#ifndef KERNELS_COLOUR_SOURCES_H
#define KERNELS_COLOUR_SOURCES_H

#include "kernels/colour/map_lookup.h"
#include "kernels/colour/smooth_count.h"

typedef struct {
    float x, y;
} Gradient;

/* What all layers read of a pixel. */
typedef struct {
    int pixel;
    Sample sample;
    bool escaped;
    float fraction;
    Gradient gradient;
    float distance; /* to the edge of the set, in pixels */
} PaintPixel;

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

/* 0 if it was not kept. */
KERNEL_FN float paint_channel(const PaintParams *paint, const SampleBuffers *samples, int pixel,
                              Channel channel)
{
    return paint->format.slots[channel] < 0
               ? 0
               : *channel_address(&paint->format, samples, pixel, channel);
}

/* From the scale and the rotation of a map, to those of the frame. */
KERNEL_FN Gradient gradient_in_frame(const MapLookup *map, int index, Gradient gradient)
{
    float ratio = map_pixel_ratio(map, index);
    float cosine = ratio * portable_sine(map->turns + 0.25F);
    float sine = ratio * portable_sine(map->turns);
    Gradient turned = {cosine * gradient.x + sine * gradient.y,
                       cosine * gradient.y - sine * gradient.x};
    return turned;
}

KERNEL_FN PaintPixel paint_pixel_of(const PaintParams *paint, const SampleBuffers *samples,
                                    int pixel, Sample sample)
{
    PaintPixel at = {pixel, sample, sample.status == SAMPLE_ESCAPED, 0, {0, 0}, 0};
    if (!at.escaped) {
        if (paint_channel(paint, samples, pixel, CHANNEL_PERIOD) > 0)
            at.distance = paint_channel(paint, samples, pixel, CHANNEL_INTERIOR_DISTANCE);
        if (paint->map.columns > 0)
            at.distance /= map_pixel_ratio(&paint->map, pixel);
        return at;
    }
    at.fraction = smooth_fraction(sample.norm, paint->escape_level);
    if (paint->format.slots[CHANNEL_GRADIENT_X] >= 0) {
        at.gradient.x = paint_channel(paint, samples, pixel, CHANNEL_GRADIENT_X);
        at.gradient.y = paint_channel(paint, samples, pixel, CHANNEL_GRADIENT_Y);
        if (paint->map.columns > 0)
            at.gradient = gradient_in_frame(&paint->map, pixel, at.gradient);
        at.distance = distance_estimate(sample, at.gradient);
    }
    return at;
}

/* Waves along the external rays. The next count has the angle times the degree, so a window that
 * slides over three such multiples hides the edges between counts. */
KERNEL_FN float field_lines(float turns, float fraction, int degree)
{
    float along = float_min(float_max(fraction, 0), 1);
    float second = fraction_f32(turns * (float)degree);
    float third = second * (float)degree;
    return 0.5F + 0.25F * (1 - along) * (1 - along) * portable_sine(turns) +
           (0.25F + 0.5F * along * (1 - along)) * portable_sine(second) +
           0.25F * along * along * portable_sine(third);
}

KERNEL_FN float interior_source(const PaintParams *paint, const SampleBuffers *samples, int pixel,
                                int kind)
{
    if (kind == SOURCE_NEAREST) { /* rings about where an orbit hits 0, alike at every depth */
        int exponent = (int)paint_channel(paint, samples, pixel, CHANNEL_MIN_NORM_EXPONENT);
        float mantissa = paint_channel(paint, samples, pixel, CHANNEL_MIN_NORM);
        return (portable_log2(mantissa) + (float)(exponent % 16)) * -0.0625F;
    }
    float period = paint_channel(paint, samples, pixel, CHANNEL_PERIOD);
    if (kind == SOURCE_PERIOD || period == 0)
        return period;
    float re = paint_channel(paint, samples, pixel, CHANNEL_MULTIPLIER_RE);
    float im = paint_channel(paint, samples, pixel, CHANNEL_MULTIPLIER_IM);
    return kind == SOURCE_PHASE ? portable_angle(re, im) : root_f32(re * re + im * im);
}

/* Each channel is named by a constant, so that a GPU need not copy the format into memory. */
KERNEL_FN float statistic_source(const PaintParams *paint, const SampleBuffers *samples, int pixel,
                                 int wanted)
{
    float value = 0;
    UNROLL
    for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
        if (kind == wanted)
            value = paint_channel(paint, samples, pixel, (Channel)(CHANNEL_STATISTICS + kind));
    }
    return value;
}

KERNEL_FN float last_z_source(const PaintParams *paint, const SampleBuffers *samples,
                              const PaintPixel *at, int kind)
{
    if (at->escaped)
        return kind == SOURCE_RE ? paint_channel(paint, samples, at->pixel, CHANNEL_LAST_RE)
                                 : paint_channel(paint, samples, at->pixel, CHANNEL_LAST_IM);
    return kind == SOURCE_RE ? paint_channel(paint, samples, at->pixel, CHANNEL_AT_LIMIT_RE)
                             : paint_channel(paint, samples, at->pixel, CHANNEL_AT_LIMIT_IM);
}

/* One that means nothing on the pixel's side of the set gives 0. */
KERNEL_FN float source_value(const PaintParams *paint, const SampleBuffers *samples,
                             GLOBAL const PaintLayer *layer, const PaintPixel *at, int kind)
{
    if (kind == SOURCE_DISTANCE)
        return at->distance / paint->image_height;
    if (kind == SOURCE_OUTLINE)
        return float_min(at->distance / paint->line_width * 1.6F, 1);
    if (kind == SOURCE_RE || kind == SOURCE_IM)
        return last_z_source(paint, samples, at, kind);
    if (kind == SOURCE_FLAT || at->escaped == (kind >= SOURCE_NEAREST))
        return 0;
    if (!at->escaped)
        return interior_source(paint, samples, at->pixel, kind);
    if (kind >= SOURCE_STRIPES)
        return statistic_source(paint, samples, at->pixel,
                                kind - SOURCE_STRIPES + (kind == SOURCE_TRAP ? layer->trap : 0));
    if (kind <= SOURCE_BANDS)
        return smooth_excess(at->sample.count - paint->base_count,
                             kind == SOURCE_BANDS ? 0 : at->fraction - paint->base_fraction, true);
    if (kind <= SOURCE_N)
        return (float)at->sample.count + (kind == SOURCE_COUNT ? at->fraction : 0);
    if (kind == SOURCE_FRACTION)
        return fraction_f32(at->fraction);
    if (kind == SOURCE_ROOT)
        return paint_channel(paint, samples, at->pixel, CHANNEL_ROOT);
    if (kind == SOURCE_SLOPE)
        return portable_angle(at->gradient.x, -at->gradient.y);
    float turns = fraction_f32(paint_channel(paint, samples, at->pixel, CHANNEL_ANGLE) *
                               (float)layer->frequency);
    return kind == SOURCE_ANGLE   ? turns
           : kind == SOURCE_FIELD ? field_lines(turns, at->fraction, paint->degree)
                                  : (float)(turns >= 0.5F);
}

KERNEL_FN float bounded_exp2(float x)
{
    return portable_exp2(float_min(float_max(x, -100), 100));
}

KERNEL_FN float unary_step(int kind, float a)
{
    const float turns_per_radian = 0.15915494F;
    const float ln_2 = 0.69314718F;
    float size = math_f32(fabs)(a);
    switch (kind) {
    case STEP_NEGATE:
        return -a;
    case STEP_ABS:
        return size;
    case STEP_SQRT:
        return root_f32(size);
    case STEP_EXP:
        return bounded_exp2(a * (1 / ln_2));
    case STEP_LOG:
        return portable_log2(size) * ln_2;
    case STEP_FLOOR:
        return floor_f32(a);
    case STEP_FRAC:
        return fraction_f32(a);
    case STEP_TRUNC:
        return a < 0 ? -floor_f32(size) : floor_f32(a);
    case STEP_HEAVISIDE:
        return a > 0 ? 1.0F : 0.0F;
    default:
        return portable_sine(a * turns_per_radian + (kind == STEP_COS ? 0.25F : 0));
    }
}

KERNEL_FN float binary_step(int kind, float a, float b)
{
    switch (kind) {
    case STEP_MIN:
        return float_min(a, b);
    case STEP_MAX:
        return float_max(a, b);
    case STEP_MOD:
        return a - b * floor_f32(a / b);
    case STEP_ATAN2:
        return portable_angle(b, math_f32(fabs)(a)) * (a < 0 ? -6.28318531F : 6.28318531F);
    case STEP_ADD:
        return a + b;
    case STEP_SUBTRACT:
        return a - b;
    case STEP_MULTIPLY:
        return a * b;
    case STEP_DIVIDE:
        return a / b;
    default: /* an odd power keeps the sign */
        return bounded_exp2(portable_log2(math_f32(fabs)(a)) * b) *
               (a < 0 && fraction_f32(b * 0.5F) == 0.5F ? -1.0F : 1.0F);
    }
}

/* Devices differ on what is no number, or too small to be a normal one. Both become 0. */
KERNEL_FN float bounded_value(float x)
{
    const float bound = 1e30F;
    return math_f32(fabs)(x) > 1 / bound ? float_min(float_max(x, -bound), bound) : 0;
}

/* The stack is shifted, and not indexed, so that a GPU keeps it in registers. */
KERNEL_FN float layer_value(const PaintParams *paint, const SampleBuffers *samples,
                            GLOBAL const PaintLayer *layer, const PaintPixel *at)
{
    float stack[MAX_EXPRESSION_DEPTH] = {0};
    NO_UNROLL
    for (int step = 0; step < layer->source.length; step++) {
        int kind = layer->source.steps[step].kind;
        float value = layer->source.steps[step].number;
        if (kind <= STEP_CONSTANT) {
            if (kind < STEP_CONSTANT)
                value = source_value(paint, samples, layer, at, kind);
            UNROLL
            for (int below = MAX_EXPRESSION_DEPTH - 1; below > 0; below--)
                stack[below] = stack[below - 1];
        } else if (kind < STEP_MIN) {
            value = unary_step(kind, stack[0]);
        } else {
            value = binary_step(kind, stack[1], stack[0]);
            UNROLL
            for (int below = 1; below < MAX_EXPRESSION_DEPTH - 1; below++)
                stack[below] = stack[below + 1];
        }
        stack[0] = bounded_value(value);
    }
    return stack[0];
}

#endif
