#include "render/histogram.h"

#include "kernels/colour/smooth_count.h"
#include "scene/scene.h"

#include <limits.h>

STATIC_ASSERT(MAX_ITERATIONS < (INT64_C(1) << HISTOGRAM_HIGHEST_OCTAVE) / 10 * 9);

static const float SPREAD_QUANTILE = 0.2F;

/* The lowest smooth count. Saved pictures depend on how its fraction is rounded. */
static void find_base(IterationStats *stats, const Sample *samples, int count, float escape_level)
{
    const float steps = 1 << 20;
    i64 min_count = INT64_MAX;
    int min_fraction = INT_MAX;
    for (int index = 0; index < count; index++) {
        Sample sample = samples[index];
        if (sample.status != SAMPLE_ESCAPED || sample.count > min_count)
            continue;
        int fraction = (int)(smooth_fraction(sample.norm, escape_level) * steps);
        min_fraction = sample.count < min_count ? fraction : int_min(min_fraction, fraction);
        min_count = sample.count;
    }
    stats->base_count = min_count;
    stats->base_fraction = (float)min_fraction / steps;
}

void histogram_measure(IterationStats *stats, const Sample *samples, int count, float escape_level)
{
    *stats = (IterationStats){.spread = 1};
    int escaped = 0;
    for (int index = 0; index < count; index++)
        escaped += samples[index].status == SAMPLE_ESCAPED;
    if (escaped == 0)
        return;
    find_base(stats, samples, count, escape_level);
    int bins[HISTOGRAM_BINS] = {0};
    for (int index = 0; index < count; index++) {
        Sample sample = samples[index];
        if (sample.status != SAMPLE_ESCAPED)
            continue;
        float fraction = smooth_fraction(sample.norm, escape_level);
        float excess =
            smooth_excess(sample.count - stats->base_count, fraction - stats->base_fraction, true);
        bins[(int)histogram_position(excess)]++;
    }
    int below = 0;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++) {
        below += bins[bin];
        float before = stats->cdf[bin];
        float after = stats->cdf[bin + 1] = (float)below / (float)escaped;
        if (before < SPREAD_QUANTILE && after >= SPREAD_QUANTILE)
            stats->spread =
                histogram_excess((float)bin + (SPREAD_QUANTILE - before) / (after - before));
    }
}
