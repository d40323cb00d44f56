#include "io/reading.h"

#include "scene/options.h"
#include "scene/parse.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_IGNORED_CHARS = 1000,
    ZOOM_DIGITS = 17,
};

static bool is_listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at++) {
        if ((at == list || at[-1] == ' ') && (at[length] == ',' || !at[length]))
            return true;
    }
    return false;
}

void reading_ignore(Reading *reading, const char *name)
{
    char item[64];
    snprintf(item, sizeof item, "%s",
             reading->ignored.length < MOST_IGNORED_CHARS ? name : "and more");
    if (*item && !is_listed(text_string(&reading->ignored), item))
        text_add_item(&reading->ignored, item);
}

bool reading_set(Reading *reading, const char *option, const char *text, Error *error)
{
    return option_find(option)->parse(reading->scene, text, error);
}

static bool set_and_free(Reading *reading, const char *option, Text *text, Error *error)
{
    bool good = reading_set(reading, option, text_string(text), error) ||
                LOCATE(error, "%s %.40s", option, text_string(text));
    text_free(text);
    return good;
}

bool reading_set_number(Reading *reading, const char *option, double value, Error *error)
{
    Text text = {0};
    text_add_double(&text, value);
    return set_and_free(reading, option, &text, error);
}

bool reading_point(Point *point, const char *re, const char *im, Error *error)
{
    return (!re || parse_decimal(&point->re, re, error)) &&
           (!im || parse_decimal(&point->im, im, error)) &&
           (point_in_range(point) || REFUSE(error, "out of range; give a number from %d to %d",
                                            -MOST_COORDINATE, MOST_COORDINATE));
}

bool reading_set_height(Reading *reading, const Decimal *across, const Decimal *up, double factor,
                        Error *error)
{
    MPFR_DECL_INIT(length, 2L * DBL_MANT_DIG);
    MPFR_DECL_INIT(part, 2L * DBL_MANT_DIG);
    decimal_to_mpfr(length, across);
    decimal_to_mpfr(part, up);
    mpfr_hypot(length, length, part, MPFR_RNDN);
    if (mpfr_sgn(length) == 0)
        return REFUSE(error, "the view has no height");
    mpfr_d_div(length, 4 / factor, length, MPFR_RNDN);
    char digits[64];
    mpfr_snprintf(digits, sizeof digits, "%.*Re", ZOOM_DIGITS - 1, length);
    Text zoom = {0};
    text_add(&zoom, "%s", digits);
    return set_and_free(reading, "zoom", &zoom, error);
}

bool reading_set_bailout(Reading *reading, const char *text, Error *error)
{
    double square = 0;
    return parse_double(&square, text, 4, 1e18, error) &&
           reading_set_number(reading, "escape-radius", sqrt(square), error);
}

void reading_mirror(View *view)
{
    mpz_neg(view->center.im.digits, view->center.im.digits);
    if (view->julia)
        mpz_neg(view->c.im.digits, view->c.im.digits);
    view->rotate = 0 - view->rotate;
    if (view->formula.code == FORMULA_BURNING_SHIP || view->formula.code == FORMULA_UPRIGHT_SHIP)
        view->formula =
            formula_built_in(FORMULA_BURNING_SHIP + FORMULA_UPRIGHT_SHIP - view->formula.code);
}

bool reading_equals(const char *text, double value)
{
    double read = 0;
    Error other;
    return parse_double(&read, text, value, value, &other);
}

int reading_line_of(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}
