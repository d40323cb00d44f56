/* A grade is written as CHECKSUM/LIMIT/COUNT/FRACTION/SPREAD/CDF/EXPONENT/CENTER, and the fields of
 * a part that is absent are empty. CDF lists the differences between the bits of successive floats,
 * in hexadecimal, each ended by a dot. A difference of 0 has no digits, and is left out at the end.
 */
#include "scene/grade.h"

#include "base/memory.h"
#include "scene/parse.h"
#include "scene/scene.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIELD_CHECKSUM,
    FIELD_LIMIT,
    FIELD_COUNT,
    FIELD_FRACTION,
    FIELD_SPREAD,
    FIELD_CDF,
    FIELD_EXPONENT,
    FIELD_CENTER,
    FIELDS,
};

enum {
    MAX_FRACTION = 4096, /* of a smooth count, in magnitude */
    MAX_ORBIT_EXPONENT = 64,
    MIN_ORBIT_EXPONENT = -MAX_ZOOM_POWER * 10 / 3, /* a digit is under 10/3 bits */
};

static const char HEX_DIGITS[] = "0123456789abcdef";

void grade_init(Grade *grade)
{
    *grade = (Grade){0};
    point_init(&grade->orbit_center);
}

void grade_destroy(Grade *grade)
{
    point_destroy(&grade->orbit_center);
}

void grade_copy(Grade *to, const Grade *from)
{
    Point own = to->orbit_center;
    *to = *from;
    to->orbit_center = own;
    point_copy(&to->orbit_center, &from->orbit_center);
}

void grade_reset(Grade *grade)
{
    grade->has_stats = grade->has_orbit = false;
}

static bool stats_equal(const IterationStats *a, const IterationStats *b)
{
    for (int bin = 0; bin <= HISTOGRAM_BINS; bin++) {
        if (a->cdf[bin] != b->cdf[bin])
            return false;
    }
    return a->limit == b->limit && a->base_count == b->base_count &&
           a->base_fraction == b->base_fraction && a->spread == b->spread;
}

bool grade_equal(const Grade *a, const Grade *b)
{
    return a->checksum == b->checksum && a->has_stats == b->has_stats &&
           a->has_orbit == b->has_orbit && (!a->has_stats || stats_equal(&a->stats, &b->stats)) &&
           (!a->has_orbit || (a->orbit_exponent == b->orbit_exponent &&
                              point_equal(&a->orbit_center, &b->orbit_center)));
}

static void print_cdf(Text *text, const float *cdf)
{
    int last = HISTOGRAM_BINS;
    while (last > 0 && cdf[last] == cdf[last - 1])
        last--;
    uint32_t before = 0;
    for (int bin = 0; bin <= last; bin++) {
        uint32_t bits;
        memcpy(&bits, &cdf[bin], sizeof bits);
        text_add(text, "%.0" PRIx32 ".", bits - before);
        before = bits;
    }
}

void grade_print(Text *text, const Grade *grade)
{
    const IterationStats *stats = &grade->stats;
    text_add(text, "%016llx/", (unsigned long long)grade->checksum);
    if (grade->has_stats) {
        text_add(text, "%lld/%lld/", (long long)stats->limit, (long long)stats->base_count);
        text_add_rounded(text, stats->base_fraction, FLT_DECIMAL_DIG);
        text_add(text, "/");
        text_add_rounded(text, stats->spread, FLT_DECIMAL_DIG);
        text_add(text, "/");
        print_cdf(text, stats->cdf);
    }
    text_add(text, "%s", grade->has_stats ? "/" : "/////");
    if (grade->has_orbit) {
        text_add(text, "%d/", grade->orbit_exponent);
        point_print(text, &grade->orbit_center);
    } else {
        text_add(text, "/");
    }
}

static bool parse_cdf(float *cdf, const char *text)
{
    const float max_fraction = 1.01F; /* an average of ones may round up */
    uint32_t bits = 0;
    for (int bin = 0; bin <= HISTOGRAM_BINS; bin++) {
        size_t digits = strspn(text, HEX_DIGITS);
        if (*text && (digits > 2 * sizeof bits || text[digits] != '.'))
            return false;
        bits += digits ? (uint32_t)strtoul(text, NULL, 16) : 0;
        text += *text ? digits + 1 : 0;
        memcpy(&cdf[bin], &bits, sizeof bits);
        if (!(cdf[bin] >= 0 && cdf[bin] <= max_fraction))
            return false;
    }
    return *text == '\0';
}

/* The bounds keep the paint kernel's arithmetic finite, and its indices in their tables. */
static bool parse_stats(IterationStats *stats, char *const *fields, Error *error)
{
    double fraction = 0;
    double spread = 0;
    bool ok = parse_int64(&stats->limit, fields[FIELD_LIMIT], 1, MAX_ITERATIONS, error) &&
              parse_int64(&stats->base_count, fields[FIELD_COUNT], -MAX_FRACTION,
                          MAX_ITERATIONS + MAX_FRACTION, error) &&
              parse_double(&fraction, fields[FIELD_FRACTION], -MAX_FRACTION, MAX_FRACTION, error) &&
              parse_double(&spread, fields[FIELD_SPREAD], 0x1p-20, 0x1p64, error) &&
              parse_cdf(stats->cdf, fields[FIELD_CDF]);
    stats->base_fraction = (float)fraction;
    stats->spread = (float)spread;
    return ok;
}

static bool parse_fields(Grade *grade, char *rest, Error *error)
{
    char *fields[FIELDS];
    for (int index = 0; index < FIELDS; index++) {
        fields[index] = strsep(&rest, "/");
        if (!fields[index])
            return false;
    }
    size_t digits = strspn(fields[FIELD_CHECKSUM], HEX_DIGITS);
    if (rest || digits != 2 * sizeof grade->checksum || fields[FIELD_CHECKSUM][digits])
        return false;
    grade->checksum = strtoull(fields[FIELD_CHECKSUM], NULL, 16);
    for (int index = FIELD_LIMIT; index <= FIELD_CDF; index++)
        grade->has_stats |= *fields[index] != '\0';
    grade->has_orbit = *fields[FIELD_EXPONENT] || *fields[FIELD_CENTER];
    return (!grade->has_stats || parse_stats(&grade->stats, fields, error)) &&
           (!grade->has_orbit || (parse_int(&grade->orbit_exponent, fields[FIELD_EXPONENT],
                                            MIN_ORBIT_EXPONENT, MAX_ORBIT_EXPONENT, error) &&
                                  parse_point(&grade->orbit_center, fields[FIELD_CENTER], error)));
}

bool grade_parse(Grade *grade, const char *text, Error *error)
{
    Grade read;
    grade_init(&read);
    char *copy = xstrdup(text);
    bool ok = parse_is_word(text, "auto") || parse_fields(&read, string_trim(copy), error);
    if (ok)
        grade_copy(grade, &read);
    free(copy);
    grade_destroy(&read);
    return ok || REFUSE(error, "not as a film wrote it; copy it whole, or give auto");
}
