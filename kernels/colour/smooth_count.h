/* Smooth (continuous) iteration counts, and the bins of their histogram. */
#ifndef KERNELS_COLOUR_SMOOTH_COUNT_H
#define KERNELS_COLOUR_SMOOTH_COUNT_H

#include "kernels/layout.h"
#include "kernels/math/functions.h"

/* log2 log2 of a norm. Below a radius of 1.09 no smooth count exists, and this stays constant. */
KERNEL_FN float escape_level_of(float norm)
{
    float octaves = portable_log2(norm);
    return portable_log2(float_choose(octaves > 0.25F, octaves, 0.25F));
}

/* The smooth count is count + this. They stay apart, since a float that held both would have no
 * fraction left at high counts. */
KERNEL_FN float smooth_fraction(float norm, float escape_level)
{
    return 1 + escape_level - escape_level_of(norm);
}

/* The difference of two smooth counts, from that of their counts and that of their fractions. In
 * 32 bits if they fit, which GPUs and vector units convert much faster. */
KERNEL_FN float smooth_excess(i64 counts, float fractions, bool has_high_counts)
{
    return (has_high_counts ? (float)counts : (float)(int)counts) + fractions;
}

/* Where an excess over the lowest smooth count falls among the bins, which are logarithmic. */
KERNEL_FN float histogram_position(float excess)
{
    float above = float_choose(excess > 0, excess, 0);
    float octaves = portable_log2(1 + above * (1 << -HISTOGRAM_LOWEST_OCTAVE));
    return octaves * HISTOGRAM_BINS_PER_OCTAVE;
}

/* The inverse of histogram_position. */
KERNEL_FN float histogram_excess(float position)
{
    return (portable_exp2(position / HISTOGRAM_BINS_PER_OCTAVE) - 1) /
           (1 << -HISTOGRAM_LOWEST_OCTAVE);
}

#endif
