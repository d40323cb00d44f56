#include "io/import/import.h"

#include "base/ascii.h"
#include "base/assets.h"
#include "base/util.h"
#include "deep/start.h"
#include "render/overflow.h"
#include "scene/options.h"
#include "scene/parse.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_IGNORED_CHARS = 1000,
    ZOOM_DIGITS = 17,
    AXES_DIGITS = 12, /* fewer than any platform's sine and cosine get right */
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

static bool set_zoom(Import *import, const mpfr_t zoom, Error *error)
{
    char digits[64];
    mpfr_snprintf(digits, sizeof digits, "%.*Re", ZOOM_DIGITS - 1, zoom);
    ascii_fix_decimal_point(digits);
    Text text = {0};
    text_add(&text, "%s", digits);
    return set_and_free(import, "zoom", &text, error);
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
    return set_zoom(import, length, error);
}

Matrix import_turn(double degrees)
{
    Offset right = {cos(degrees * PI / 180), sin(degrees * PI / 180)};
    return (Matrix){right, {-right.y, right.x}};
}

Matrix import_stretch(double factor, double degrees)
{
    Matrix along_axes = {{factor, 0}, {0, 1 / factor}};
    return matrix_multiply(import_turn(degrees),
                           matrix_multiply(along_axes, import_turn(-degrees)));
}

Matrix import_reflection(void)
{
    return (Matrix){{1, 0}, {0, -1}};
}

static double rounded(double value)
{
    Text text = {0};
    text_add_rounded(&text, fabs(value) < 1e-10 ? 0 : value, AXES_DIGITS);
    const char *end = NULL;
    value = ascii_strtod(text.chars, &end);
    text_free(&text);
    return value;
}

bool import_set_axes(Import *import, Matrix to_plane, double noticeable, Error *error)
{
    View *view = &import->scene->view;
    double area = to_plane.right.x * to_plane.up.y - to_plane.right.y * to_plane.up.x;
    import->mirrored = area < 0;
    Matrix m = area < 0 ? matrix_multiply(import_reflection(), to_plane) : to_plane;
    if (area < 0)
        mpz_neg(view->center.im.digits, view->center.im.digits);
    double scale = sqrt(fabs(area));
    double stretch = matrix_norm(m) / scale;
    if (!(stretch <= MAX_STRETCH))
        return REFUSE(error, "the view is stretched by more than %.0f, or has no width",
                      MAX_STRETCH);
    if (stretch < 1 + noticeable) {
        view->rotate = rounded(atan2(-m.up.x, m.up.y) * 180 / PI);
        return true;
    }
    view->rotate = rounded(atan2(m.right.y - m.up.x, m.right.x + m.up.y) * 180 / PI);
    Matrix pure = matrix_multiply(import_turn(-view->rotate), m);
    view->stretch = rounded(stretch);
    view->stretch_angle =
        rounded(atan2(pure.right.y + pure.up.x, pure.right.x - pure.up.y) * 90 / PI);
    MPFR_DECL_INIT(zoom, 2L * DBL_MANT_DIG);
    decimal_to_mpfr(zoom, &view->zoom);
    mpfr_div_d(zoom, zoom, rounded(scale), MPFR_RNDN);
    return rounded(scale) == 1 || set_zoom(import, zoom, error);
}

static bool set_own_c(View *view, const double *c, Error *error)
{
    Text text = {0};
    text_add_double(&text, c[0]);
    text_add(&text, ",");
    text_add_double(&text, c[1]);
    bool ok = parse_point(&view->c, text.chars, error);
    text_free(&text);
    return ok;
}

/* With a test of its own, the radius need only lie beyond the orbits that pass it. */
static bool fit_radius(Scene *scene, bool has_own_test, Error *error)
{
    const double min_radius = 100;
    Dynamics dynamics = {0};
    bool ok = view_is_quadratic(&scene->view) || dynamics_open(&dynamics, &scene->view, error);
    while (ok && has_own_test && scene->escape_radius > min_radius &&
           formula_overflows(scene, dynamics.program, 64))
        scene->escape_radius /= 10;
    dynamics_close(&dynamics);
    return ok;
}

static bool apply_translation(Import *import, const Translation *translation, Error *error)
{
    Scene *scene = import->scene;
    View *view = &scene->view;
    if (!formula_parse(&view->formula, translation->formula.chars, error) ||
        (translation->has_own_c && !set_own_c(view, translation->c, error)))
        return false;
    view->julia = translation->julia;
    if (import->mirrored)
        mpz_neg(view->c.im.digits, view->c.im.digits);
    scene_set_escape_radius(scene, translation->escape_radius);
    if (translation->tolerance > 0 || view->formula.converges)
        view->tolerance = translation->tolerance;
    /* Nothing tells how much rounding such a test bears. */
    if (translation->has_own_test)
        scene->precision = 64;
    bool is_usual =
        view->julia || (view->formula.centred && import_equals(translation->start.chars, 0));
    return (is_usual || import_set(import, "start", translation->start.chars, error)) &&
           fit_radius(scene, translation->has_own_test, error);
}

bool import_translate(Import *import, TranslationSource source, const char *name,
                      Translation *translation, Error *error)
{
    const View *view = &import->scene->view;
    source.mirrored = import->mirrored;
    source.julia_c[0] = decimal_to_double(&view->c.re);
    source.julia_c[1] = decimal_to_double(&view->c.im);
    source.center[0] = decimal_to_double(&view->center.re);
    source.center[1] = decimal_to_double(&view->center.im) * (import->mirrored ? -1 : 1);
    source.reach = 3 * view_elongation(view) / decimal_to_double(&view->zoom);
    bool ok =
        translate(translation, &source, error) && apply_translation(import, translation, error);
    translation_destroy(translation);
    return ok || LOCATE(error, "the formula %.200s cannot be drawn", name);
}

void import_define(Text *script, const char *name, double re, double im)
{
    text_add(script, "%s=(", name);
    text_add_double(script, re);
    text_add(script, ",");
    text_add_double(script, im);
    text_add(script, "),");
}

bool import_set_layers(Import *import, const Text *layers, Error *error)
{
    return look_load(&import->scene->look, layers->chars, false, error) ||
           LOCATE(error, "its colouring");
}

void import_add_count(Text *source, int offset)
{
    text_add(source, offset ? "(n%+d)" : "n", offset);
}

void import_add_last(Text *source, const Import *import, const char *part, double scale)
{
    double factor = (import->mirrored && *part == 'i' ? -1 : 1) / scale;
    text_add(source, "%s%s", factor != 1 ? "(" : "", part);
    if (factor == 1)
        return;
    text_add(source, "*");
    text_add_rounded(source, factor, AXES_DIGITS);
    text_add(source, ")");
}

bool import_find_row(Row *row, const char *table, const char *key)
{
    char start[64];
    snprintf(start, sizeof start, "\n%s ;", key);
    for (char *at = start; *at; at++)
        *at = ascii_to_lower(*at);
    const char *line = *key && !strpbrk(key, " ;\n") && strlen(key) < sizeof start - 4
                           ? strstr(asset_find(table)->data, start)
                           : NULL;
    if (!line)
        return false;
    snprintf(row->text, sizeof row->text, "%.*s", (int)strcspn(line + 1, "\n"), line + 1);
    char *rest = row->text;
    char *end = strchr(rest, '\0');
    for (int index = 0; index < MAX_ROW_FIELDS; index++)
        row->fields[index] = rest ? string_trim(strsep(&rest, ";")) : end;
    return true;
}

int import_split(char *list, const char **parts, int max)
{
    int count = 0;
    for (list = list && *list ? list : NULL; list && count < max; count++) {
        const char *part = strsep(&list, "/");
        parts[count] = *part || !parts[count] ? part : parts[count];
    }
    return count;
}

bool import_equals(const char *text, double value)
{
    double read = 0;
    Error other;
    return parse_double(&read, text, value, value, &other);
}
