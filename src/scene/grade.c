/* A grade is written as CHECKSUM/STATS/EXPONENT/CENTER, where STATS has several fields. Those of a
 * part that is absent are empty. */
#include "scene/grade.h"

#include "base/memory.h"
#include "scene/parse.h"
#include "scene/view.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIELD_CHECKSUM,
    FIELD_STATS,
    FIELD_EXPONENT = FIELD_STATS + STATS_FIELDS,
    FIELD_CENTER,
    FIELDS,
};

enum {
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

bool grade_equal(const Grade *a, const Grade *b)
{
    return a->checksum == b->checksum && a->has_stats == b->has_stats &&
           a->has_orbit == b->has_orbit &&
           (!a->has_stats || iteration_stats_equal(&a->stats, &b->stats)) &&
           (!a->has_orbit || (a->orbit_exponent == b->orbit_exponent &&
                              point_equal(&a->orbit_center, &b->orbit_center)));
}

void grade_print(Text *text, const Grade *grade)
{
    text_add(text, "%016llx/", (unsigned long long)grade->checksum);
    if (grade->has_stats)
        iteration_stats_print(text, &grade->stats);
    text_add(text, "%s", grade->has_stats ? "/" : "/////");
    if (grade->has_orbit) {
        text_add(text, "%d/", grade->orbit_exponent);
        point_print(text, &grade->orbit_center);
    } else {
        text_add(text, "/");
    }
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
    for (int index = FIELD_STATS; index < FIELD_EXPONENT; index++)
        grade->has_stats |= *fields[index] != '\0';
    grade->has_orbit = *fields[FIELD_EXPONENT] || *fields[FIELD_CENTER];
    return (!grade->has_stats ||
            iteration_stats_parse(&grade->stats, fields + FIELD_STATS, error)) &&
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
