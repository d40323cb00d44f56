#include "io/import/import.h"

#include "base/ascii.h"
#include "scene/options.h"
#include "scene/parse.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MAX_IGNORED_CHARS = 1000,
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

void import_ignore(Import *import, const char *name)
{
    char item[64];
    snprintf(item, sizeof item, "%s",
             import->ignored.length < MAX_IGNORED_CHARS ? name : "and more");
    if (*item && !is_listed(text_string(&import->ignored), item))
        text_add_item(&import->ignored, item);
}

bool import_set(Import *import, const char *option, const char *text, Error *error)
{
    return option_parse(option_find(SCENE_OPTIONS, option), import->scene, text, error);
}

static bool set_and_free(Import *import, const char *option, Text *text, Error *error)
{
    bool ok = import_set(import, option, text_string(text), error) ||
              LOCATE(error, "%s %.40s", option, text_string(text));
    text_free(text);
    return ok;
}

bool import_set_number(Import *import, const char *option, double value, Error *error)
{
    Text text = {0};
    text_add_double(&text, value);
    return set_and_free(import, option, &text, error);
}

bool import_point(Point *point, const char *re, const char *im, Error *error)
{
    return (!re || parse_decimal(&point->re, re, error)) &&
           (!im || parse_decimal(&point->im, im, error)) &&
           (point_in_range(point) || REFUSE(error, "out of range; give a number from %d to %d",
                                            -MAX_COORDINATE, MAX_COORDINATE));
}

bool import_set_height(Import *import, const Decimal *across, const Decimal *up, double factor,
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
    ascii_fix_decimal_point(digits);
    Text zoom = {0};
    text_add(&zoom, "%s", digits);
    return set_and_free(import, "zoom", &zoom, error);
}

bool import_set_bailout(Import *import, const char *text, Error *error)
{
    double square = 0;
    return parse_double(&square, text, 4, 1e18, error) &&
           import_set_number(import, "escape-radius", sqrt(square), error);
}

void import_mirror(View *view)
{
    mpz_neg(view->center.im.digits, view->center.im.digits);
    if (view->julia)
        mpz_neg(view->c.im.digits, view->c.im.digits);
    view->rotate = 0 - view->rotate;
    if (formula_is(&view->formula, "burning-ship"))
        view->formula = formula_named("upright-ship");
    else if (formula_is(&view->formula, "upright-ship"))
        view->formula = formula_named("burning-ship");
}

bool import_equals(const char *text, double value)
{
    double read = 0;
    Error other;
    return parse_double(&read, text, value, value, &other);
}

int import_line_of(const char *text, const char *position)
{
    int line = 1;
    for (; text < position; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}
