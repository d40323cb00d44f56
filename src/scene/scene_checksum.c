/* The checksum that ties a grade to its frame. scene.h declares it. */
#include "scene/scene.h"

#include "base/ascii.h"
#include "base/hash.h"

#include <string.h>

/* Files hold its results, so it must not change. */
static void hash_word(uint64_t *hash, uint64_t word)
{
    for (int shift = 0; shift < 64; shift += 8)
        *hash = hash_bytes(*hash, &(unsigned char){(unsigned char)(word >> shift)}, 1);
}

static void hash_double(uint64_t *hash, double value)
{
    uint64_t bits = 0;
    if (value != 0) /* -0 reads back as 0 */
        memcpy(&bits, &value, sizeof bits);
    hash_word(hash, bits);
}

static void hash_decimal(uint64_t *hash, const Decimal *number)
{
    const unsigned long prime = 4294967291;
    hash_word(hash, mpz_fdiv_ui(number->digits, prime));
    hash_word(hash, mpz_sgn(number->digits) ? (uint64_t)number->exponent : 0);
}

static void hash_text(uint64_t *hash, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (!ascii_is_space(*at))
            hash_word(hash, (unsigned char)ascii_to_lower(*at));
    }
}

uint64_t scene_checksum(const Scene *scene)
{
    const View *view = &scene->view;
    uint64_t hash = HASH_START;
    hash_text(&hash, view->formula.text);
    if (view->julia) {
        hash_decimal(&hash, &view->c.re);
        hash_decimal(&hash, &view->c.im);
    }
    hash_decimal(&hash, &view->center.re);
    hash_decimal(&hash, &view->center.im);
    hash_decimal(&hash, &view->zoom);
    hash_double(&hash, view->rotate);
    hash_double(&hash, (double)scene->iterations);
    hash_double(&hash, scene->escape_radius);
    hash_double(&hash, scene->precision);
    /* What follows counts only when it is set, so that other scenes keep their checksums. */
    if (view->stretch != 1) {
        hash_double(&hash, view->stretch);
        hash_double(&hash, view->stretch_angle);
    }
    for (int index = 0; index < view->parameter_count; index++) {
        hash_text(&hash, view->parameters[index].name);
        hash_decimal(&hash, &view->parameters[index].value.re);
        hash_decimal(&hash, &view->parameters[index].value.im);
    }
    hash_text(&hash, view->start);
    if (view->tolerance >= 0)
        hash_double(&hash, view->tolerance);
    if (view->unbounded)
        hash_text(&hash, "unbounded");
    return hash;
}

const Grade *scene_grade(const Scene *scene)
{
    const Grade *grade = &scene->grade;
    return (grade->has_stats || grade->has_orbit) && grade->checksum == scene_checksum(scene)
               ? grade
               : NULL;
}
