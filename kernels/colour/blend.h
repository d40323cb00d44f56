/* Blend modes, on sRGB levels as in image editors. Those of hue, saturation, colour and luminance
 * follow the W3C's "Compositing and Blending". */
#ifndef KERNELS_COLOUR_BLEND_H
#define KERNELS_COLOUR_BLEND_H

#include "kernels/colour/colour.h"

KERNEL_FN float hard_light(float under, float over)
{
    return over < 0.5F ? 2 * under * over : 1 - 2 * (1 - under) * (1 - over);
}

KERNEL_FN float blend_level(int mode, float under, float over)
{
    switch (mode) {
    case BLEND_MULTIPLY:
        return under * over;
    case BLEND_SCREEN:
        return under + over - under * over;
    case BLEND_OVERLAY:
        return hard_light(over, under); /* NOLINT(readability-suspicious-call-argument) */
    case BLEND_HARD_LIGHT:
        return hard_light(under, over);
    case BLEND_SOFT_LIGHT:
        return (2 * over + (1 - 2 * over) * under) * under;
    case BLEND_DARKEN:
        return float_min(under, over);
    case BLEND_LIGHTEN:
        return float_max(under, over);
    case BLEND_DIFFERENCE:
        return math_f32(fabs)(under - over);
    case BLEND_ADD:
        return float_min(under + over, 1);
    case BLEND_SUBTRACT:
        return float_max(under - over, 0);
    default:
        return over;
    }
}

KERNEL_FN float luminance(Colour colour)
{
    return 0.3F * colour.r + 0.59F * colour.g + 0.11F * colour.b;
}

KERNEL_FN float highest_level(Colour colour)
{
    return float_max(float_max(colour.r, colour.g), colour.b);
}

KERNEL_FN float lowest_level(Colour colour)
{
    return float_min(float_min(colour.r, colour.g), colour.b);
}

/* Each of the three from a colour of its own. The saturation gives way where it would not fit. */
KERNEL_FN Colour combine_parts(Colour hue, Colour saturation, Colour brightness)
{
    const float tiny = 0x1p-20F;
    float own = luminance(hue);
    float level = luminance(brightness);
    float gain = (highest_level(saturation) - lowest_level(saturation)) /
                 (highest_level(hue) - lowest_level(hue) + tiny);
    gain = float_min(gain, level / float_max(own - lowest_level(hue), tiny));
    gain = float_min(gain, (1 - level) / float_max(highest_level(hue) - own, tiny));
    if (highest_level(hue) - lowest_level(hue) < 0x1p-10F) /* a grey's hue is only rounding */
        gain = 0;
    return colour_make(level + (hue.r - own) * gain, level + (hue.g - own) * gain,
                       level + (hue.b - own) * gain, 1);
}

KERNEL_FN Colour blend(int mode, Colour under, Colour over, float opacity)
{
    Colour mixed =
        colour_make(blend_level(mode, under.r, over.r), blend_level(mode, under.g, over.g),
                    blend_level(mode, under.b, over.b), 1);
    if (mode >= BLEND_HUE)
        mixed = combine_parts(mode == BLEND_HUE || mode == BLEND_COLOUR ? over : under,
                              mode == BLEND_SATURATION || mode == BLEND_COLOUR ? over : under,
                              mode == BLEND_LUMINANCE ? over : under);
    return opacity < 1 ? colour_mix(under, mixed, opacity) : mixed;
}

#endif
