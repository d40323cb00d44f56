/* The distribution of the counts in a view, and of its layers' sources. The automatic limit and the
 * colours follow it. */
#ifndef SCENE_ITERATION_STATS_H
#define SCENE_ITERATION_STATS_H

#include "base/text.h"
#include "kernels/layout.h"

#define MAX_ITERATIONS INT64_C(1000000000000000000)

enum {
    STATS_FIELDS = 5, /* in their text, with slashes between */
};

typedef struct {
    uint32_t key;               /* layer_source_key; 0 if it is not in use */
    float quantiles[QUANTILES]; /* evenly spaced, from 1% to 99% */
} SourceRange;

typedef struct {
    i64 limit;      /* high enough that almost every pixel that escapes has done so */
    i64 base_count; /* with base_fraction, the lowest smooth count */
    float base_fraction;
    float spread; /* how far a typical count is above the lowest */
    float cdf[HISTOGRAM_BINS + 1];
    SourceRange ranges[MAX_LAYERS]; /* those in use come first */
} IterationStats;

bool iteration_stats_equal(const IterationStats *a, const IterationStats *b);

/* NULL if it has none of this key. */
const SourceRange *iteration_stats_range(const IterationStats *stats, uint32_t key);

/* One word, which reads back exactly. */
void iteration_stats_print(Text *text, const IterationStats *stats);
bool iteration_stats_parse(IterationStats *stats, char *const *fields, Error *error);

#endif
