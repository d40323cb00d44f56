#include "scene/scene_types.h"

#include "scene/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool parse_julia(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    View *view = field;
    if (!parse_point(&view->c, text, error))
        return false;
    view->julia = true;
    return true;
}

static bool print_julia(const Option *option, const void *field, Text *text)
{
    (void)option;
    const View *view = field;
    if (view->julia)
        point_print(text, &view->c);
    return view->julia;
}

static bool same_plane(const void *a, const void *b)
{
    const View *first = a;
    const View *second = b;
    return first->julia == second->julia && (!first->julia || point_equal(&first->c, &second->c));
}

const OptionType OPTION_JULIA = {.parse = parse_julia, .print = print_julia, .equal = same_plane};

static bool parse_mandelbrot(const Option *option, void *field, const char *text, Error *error)
{
    (void)option, (void)text, (void)error;
    ((View *)field)->julia = false;
    return true;
}

static bool print_mandelbrot(const Option *option, const void *field, Text *text)
{
    (void)option, (void)text;
    return !((const View *)field)->julia;
}

const OptionType OPTION_MANDELBROT = {
    .parse = parse_mandelbrot, .print = print_mandelbrot, .equal = same_plane, .is_flag = true};

/* Every new scene is given the default formula that it already has, so that is not compiled. */
static bool parse_formula(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    Formula *formula = field;
    return strcmp(formula->text, text) == 0 || formula_parse(formula, text, error);
}

static bool print_formula(const Option *option, const void *field, Text *text)
{
    (void)option;
    text_add(text, "%s", ((const Formula *)field)->text);
    return true;
}

static bool formulas_equal(const void *a, const void *b)
{
    return formula_equal(a, b);
}

const OptionType OPTION_FORMULA = {
    .parse = parse_formula, .print = print_formula, .equal = formulas_equal};

static bool parse_complex(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    return parse_point(field, text, error);
}

static bool print_complex(const Option *option, const void *field, Text *text)
{
    (void)option;
    point_print(text, field);
    return true;
}

static bool points_equal(const void *a, const void *b)
{
    return point_equal(a, b);
}

const OptionType OPTION_POINT = {
    .parse = parse_complex, .print = print_complex, .equal = points_equal};

static bool parse_zoom(const Option *option, void *field, const char *text, Error *error)
{
    const double rounding = 1e-9;
    Decimal zoom;
    decimal_init(&zoom);
    Error cause;
    bool ok = parse_decimal(&zoom, text, &cause);
    double power = decimal_log2(&zoom) / log2(10);
    ok = ok && ((mpz_sgn(zoom.digits) > 0 && power >= option->min - rounding &&
                 power <= option->max + rounding) ||
                REFUSE(&cause, "out of range"));
    if (ok)
        decimal_copy(field, &zoom);
    decimal_destroy(&zoom);
    return ok || REFUSE(error, "%s; give a number from 1e%d to 1e%d", cause.message,
                        (int)option->min, (int)option->max);
}

static bool print_zoom(const Option *option, const void *field, Text *text)
{
    (void)option;
    decimal_print(text, field);
    return true;
}

static bool zooms_equal(const void *a, const void *b)
{
    return decimal_equal(a, b);
}

static void print_power_of_ten(Text *text, double power)
{
    text_add(text, "1e%d", (int)power);
}

const OptionType OPTION_ZOOM = {.parse = parse_zoom,
                                .print = print_zoom,
                                .equal = zooms_equal,
                                .print_limit = print_power_of_ten};

/* "auto" keeps the stretch, as the start of the search. */
static bool parse_stretch(const Option *option, void *field, const char *text, Error *error)
{
    View *view = field;
    bool automatic = parse_is_word(text, option->type->keyword);
    Error cause;
    if (!automatic && !parse_double(&view->stretch, text, option->min, option->max, &cause))
        return REFUSE(error, "%s, or %s", cause.message, option->type->keyword);
    view->wants_auto_stretch = automatic;
    return true;
}

static bool print_stretch(const Option *option, const void *field, Text *text)
{
    const View *view = field;
    if (view->wants_auto_stretch)
        text_add(text, "%s", option->type->keyword);
    else
        text_add_double(text, view->stretch);
    return true;
}

static bool stretches_equal(const void *a, const void *b)
{
    return ((const View *)a)->stretch == ((const View *)b)->stretch;
}

const OptionType OPTION_STRETCH = {.parse = parse_stretch,
                                   .print = print_stretch,
                                   .equal = stretches_equal,
                                   .print_limit = option_print_real_limit,
                                   .keyword = "auto"};

static bool parse_escape_radius(const Option *option, void *field, const char *text, Error *error)
{
    double radius = INFINITY;
    Error cause;
    if (!parse_is_word(text, option->type->keyword) &&
        !parse_double(&radius, text, option->min, option->max, &cause))
        return REFUSE(error, "%s, or %s", cause.message, option->type->keyword);
    scene_set_escape_radius(field, radius);
    return true;
}

static bool print_escape_radius(const Option *option, const void *field, Text *text)
{
    const Scene *scene = field;
    if (!scene->view.unbounded)
        return OPTION_REAL.print(option, &scene->escape_radius, text);
    text_add(text, "%s", option->type->keyword);
    return true;
}

static bool escape_radii_equal(const void *a, const void *b)
{
    const Scene *first = a;
    const Scene *second = b;
    return first->escape_radius == second->escape_radius &&
           first->view.unbounded == second->view.unbounded;
}

const OptionType OPTION_ESCAPE_RADIUS = {.parse = parse_escape_radius,
                                         .print = print_escape_radius,
                                         .equal = escape_radii_equal,
                                         .print_limit = option_print_real_limit,
                                         .keyword = "none"};

static bool parse_grade(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    return grade_parse(&((Scene *)field)->grade, text, error);
}

static bool print_grade(const Option *option, const void *field, Text *text)
{
    (void)option;
    const Grade *grade = scene_grade(field);
    if (grade)
        grade_print(text, grade);
    return grade != NULL;
}

static bool grades_equal(const void *a, const void *b)
{
    const Grade *first = scene_grade(a);
    const Grade *second = scene_grade(b);
    return first && second ? grade_equal(first, second) : first == second;
}

const OptionType OPTION_GRADE = {.parse = parse_grade, .print = print_grade, .equal = grades_equal};
