#include "io/strip.h"

#include "kernels/colour/sources.h"

StripValues strip_values(const Strip *strip, int pixel)
{
    Sample sample = strip->samples[pixel];
    if (sample.status != SAMPLE_ESCAPED)
        return (StripValues){.count = -1};
    Gradient gradient = {strip->channels[CHANNEL_GRADIENT_X][pixel],
                         strip->channels[CHANNEL_GRADIENT_Y][pixel]};
    double scale =
        distance_estimate(sample, gradient) / hypot((double)gradient.x, (double)gradient.y);
    return (StripValues){sample.count, smooth_fraction(sample.norm, strip->escape_level),
                         strip->channels[CHANNEL_ANGLE][pixel],
                         scale > 0 && isfinite(scale)
                             ? (Offset){gradient.x * scale, gradient.y * scale}
                             : (Offset){0, 0}};
}
