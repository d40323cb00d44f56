/* The distribution of the counts in a view. The automatic limit and the colours follow it. */
#ifndef SCENE_ITERATION_STATS_H
#define SCENE_ITERATION_STATS_H

#include "kernels/layout.h"

typedef struct {
    i64 limit;      /* high enough that almost every pixel that escapes has done so */
    i64 base_count; /* with base_fraction, the lowest smooth count */
    float base_fraction;
    float spread; /* how far a typical count is above the lowest */
    float cdf[HISTOGRAM_BINS + 1];
} IterationStats;

#endif
