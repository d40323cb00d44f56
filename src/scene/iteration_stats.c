/* They are written as LIMIT/COUNT/FRACTION/SPREAD/TABLES. The tables are the CDF, and then each
 * range after an underscore, its key first. Each lists the differences between the bits of
 * successive numbers, in hexadecimal, each ended by a dot. A difference of 0 has no digits, and is
 * left out at the end. */
#include "scene/iteration_stats.h"

#include "scene/parse.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIELD_LIMIT,
    FIELD_COUNT,
    FIELD_FRACTION,
    FIELD_SPREAD,
    FIELD_TABLES,
};

enum {
    MAX_FRACTION = 4096, /* of a smooth count, in magnitude */
    RANGE_WORDS = sizeof(SourceRange) / sizeof(uint32_t),
};

static uint32_t word_at(const void *table, int index)
{
    uint32_t word;
    memcpy(&word, (const char *)table + (size_t)index * sizeof word, sizeof word);
    return word;
}

static bool tables_equal(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

bool iteration_stats_equal(const IterationStats *a, const IterationStats *b)
{
    return a->limit == b->limit && a->base_count == b->base_count &&
           a->base_fraction == b->base_fraction && a->spread == b->spread &&
           tables_equal(a->cdf, b->cdf, sizeof a->cdf) &&
           tables_equal(a->ranges, b->ranges, sizeof a->ranges);
}

const SourceRange *iteration_stats_range(const IterationStats *stats, uint32_t key)
{
    for (int index = 0; index < MAX_LAYERS; index++) {
        if (stats->ranges[index].key == key)
            return &stats->ranges[index];
    }
    return NULL;
}

static void print_table(Text *text, const void *table, int count)
{
    while (count > 1 && word_at(table, count - 1) == word_at(table, count - 2))
        count--;
    for (int index = 0; index < count; index++)
        text_add(text, "%.0" PRIx32 ".",
                 word_at(table, index) - (index ? word_at(table, index - 1) : 0));
}

void iteration_stats_print(Text *text, const IterationStats *stats)
{
    text_add(text, "%lld/%lld/", (long long)stats->limit, (long long)stats->base_count);
    text_add_rounded(text, stats->base_fraction, FLT_DECIMAL_DIG);
    text_add(text, "/");
    text_add_rounded(text, stats->spread, FLT_DECIMAL_DIG);
    text_add(text, "/");
    print_table(text, stats->cdf, HISTOGRAM_BINS + 1);
    for (int index = 0; index < MAX_LAYERS && stats->ranges[index].key; index++) {
        text_add(text, "_");
        print_table(text, &stats->ranges[index], RANGE_WORDS);
    }
}

static bool parse_table(void *table, int count, const char *text)
{
    uint32_t word = 0;
    for (int index = 0; index < count; index++) {
        size_t digits = strspn(text, "0123456789abcdef");
        if (*text && (digits > 2 * sizeof word || text[digits] != '.'))
            return false;
        word += digits ? (uint32_t)strtoul(text, NULL, 16) : 0;
        text += *text ? digits + 1 : 0;
        memcpy((char *)table + (size_t)index * sizeof word, &word, sizeof word);
    }
    return *text == '\0';
}

static bool all_within(const float *numbers, int count, float min, float max)
{
    bool within = true;
    for (int index = 0; index < count; index++)
        within = within && numbers[index] >= min && numbers[index] <= max;
    return within;
}

static bool parse_tables(IterationStats *stats, char *rest)
{
    const float max_fraction = 1.01F; /* an average of ones may round up */
    const float max_value = 1e31F;
    bool ok = parse_table(stats->cdf, HISTOGRAM_BINS + 1, strsep(&rest, "_")) &&
              all_within(stats->cdf, HISTOGRAM_BINS + 1, 0, max_fraction);
    for (SourceRange *range = stats->ranges; ok && rest && range < stats->ranges + MAX_LAYERS;
         range++)
        ok = parse_table(range, RANGE_WORDS, strsep(&rest, "_")) && range->key != 0 &&
             all_within(range->quantiles, QUANTILES, -max_value, max_value);
    return ok && !rest;
}

/* The bounds keep the paint kernel's arithmetic finite, and its indices in their tables. */
bool iteration_stats_parse(IterationStats *stats, char *const *fields, Error *error)
{
    *stats = (IterationStats){0};
    double fraction = 0;
    double spread = 0;
    bool ok = parse_int64(&stats->limit, fields[FIELD_LIMIT], 1, MAX_ITERATIONS, error) &&
              parse_int64(&stats->base_count, fields[FIELD_COUNT], -MAX_FRACTION,
                          MAX_ITERATIONS + MAX_FRACTION, error) &&
              parse_double(&fraction, fields[FIELD_FRACTION], -MAX_FRACTION, MAX_FRACTION, error) &&
              parse_double(&spread, fields[FIELD_SPREAD], 0x1p-20, 0x1p64, error) &&
              parse_tables(stats, fields[FIELD_TABLES]);
    stats->base_fraction = (float)fraction;
    stats->spread = (float)spread;
    return ok;
}
