#include "deep/bla.h"

#include <string.h>

enum {
    MIN_BLA_LENGTH = 4,
    MIN_BLA_TO_STOP_FOR = 12, /* a shorter one is not worth leaving the native loop for */
};

static bool publish(Reference *reference, const BlaRun *run, Error *error)
{
    const Segment *segment = &run->segment;
    bool tiny = reference->spec.family == FAMILY_QUADRATIC &&
                ((const OrbitInfo *)reference->info.items)[run->start].exponent < 0;
    if (segment->length < MIN_BLA_LENGTH || tiny || segment->series_radius < FLOATEXP_ZERO / 2.0)
        return true;
    BlaIndex *start = (BlaIndex *)reference->bla_index.items + run->start;
    int count = bla_entries(reference->traits);
    Bla64 *entries = array_extend(&reference->bla_table, sizeof *entries, count);
    if (!entries)
        return reference_too_long(reference, error);
    for (int index = 0; index < count; index++)
        entries[index] = segment_bla(segment, reference->traits, index);
    entries->range.end = run->end;
    entries->range.shorter = start->longest;
    start->longest = reference->bla_table.count - count;
    unsigned threshold = reference_threshold(64, 2 * entries->range.delta_exponent + 2);
    if (segment->length >= MIN_BLA_TO_STOP_FOR && threshold > start->threshold)
        start->threshold = threshold;
    return true;
}

/* The one nearest to 0, from `min` to `max` further on. An earlier one is taken only if it is
 * nearer than all of those and than the last cut, so that no deep pass is lost. */
int bla_next_cut(const double *sizes, int count, int min, int max)
{
    if (count <= min)
        return count;
    int best = int_min(max, count - 1);
    for (int index = best - 1; index > 0; index--) {
        if (sizes[index] < sizes[best] && (index >= min || sizes[index] < sizes[0]))
            best = index;
    }
    return best;
}

static void push(BlaBuilder *builder, int height, const BlaRun *run)
{
    BlaLevel *level = &builder->levels[height];
    level->sizes[level->count] = run->size;
    level->runs[level->count++] = *run;
    builder->top = int_max(builder->top, height);
}

/* Merges a level's first runs into one of the next level. */
static bool merge(BlaBuilder *builder, int height, Error *error)
{
    FormulaTraits traits = builder->reference->traits;
    BlaLevel *level = &builder->levels[height];
    int count = bla_next_cut(level->sizes, level->count, MIN_MERGED, MAX_MERGED);
    BlaRun merged = level->runs[0];
    for (const BlaRun *run = level->runs + 1; run < level->runs + count; run++) {
        segment_append(&merged.segment, traits, &run->cut);
        segment_append(&merged.segment, traits, &run->segment);
        merged.end = run->end;
    }
    level->count -= count;
    memmove(level->runs, level->runs + count, (size_t)level->count * sizeof *level->runs);
    memmove(level->sizes, level->sizes + count, (size_t)level->count * sizeof *level->sizes);
    push(builder, height + 1, &merged);
    return count == 1 || publish(builder->reference, &merged, error);
}

static bool merge_full_levels(BlaBuilder *builder, int height, Error *error)
{
    for (; builder->levels[height].count > MAX_MERGED; height++) {
        if (!merge(builder, height, error))
            return false;
    }
    return true;
}

bool bla_add_run(BlaBuilder *builder, const BlaRun *run, Error *error)
{
    push(builder, 0, run);
    return publish(builder->reference, run, error) && merge_full_levels(builder, 0, error);
}

Segment bla_prefix(const BlaBuilder *builder)
{
    Segment prefix = segment_empty();
    bool first = true;
    for (int height = builder->top; height >= 0; height--) {
        const BlaLevel *level = &builder->levels[height];
        for (const BlaRun *run = level->runs; run < level->runs + level->count; run++) {
            if (!first)
                segment_append(&prefix, builder->reference->traits, &run->cut);
            segment_append(&prefix, builder->reference->traits, &run->segment);
            first = false;
        }
    }
    return prefix;
}

bool bla_finish(BlaBuilder *builder, Error *error)
{
    for (int height = 0; height < builder->top || builder->levels[height].count > 1; height++) {
        while (builder->levels[height].count > 0) {
            if (!merge(builder, height, error) || !merge_full_levels(builder, height + 1, error))
                return false;
        }
    }
    return true;
}
