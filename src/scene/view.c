#include "scene/view.h"

#include "base/util.h"
#include "scene/parse.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    ZOOM_DIGITS = 9,
    MATCHING_DEPTH = 10, /* log2 zoom; a shallower view switches to the whole set */
    GUARD_DIGITS = 9,    /* below the view's height: 1e-4 of a pixel on the largest image */
};

void view_init(View *view)
{
    *view = (View){.formula = formula_of_power(2), .tolerance = AUTOMATIC_TOLERANCE, .julia = true};
    point_init(&view->c);
    point_init(&view->center);
    decimal_init(&view->zoom);
    decimal_set(&view->c.re, -8, -1);
    decimal_set(&view->c.im, 156, -3);
    view_go_home(view);
}

void view_destroy(View *view)
{
    view_clear_parameters(view);
    point_destroy(&view->c);
    point_destroy(&view->center);
    decimal_destroy(&view->zoom);
}

void view_copy(View *to, const View *from)
{
    view_copy_formula(to, from);
    to->julia = from->julia;
    to->rotate = from->rotate;
    to->stretch = from->stretch;
    to->stretch_angle = from->stretch_angle;
    to->wants_auto_stretch = from->wants_auto_stretch;
    point_copy(&to->c, &from->c);
    point_copy(&to->center, &from->center);
    decimal_copy(&to->zoom, &from->zoom);
}

bool view_same_set(const View *a, const View *b)
{
    return view_same_formula(a, b) && a->julia == b->julia &&
           (!a->julia || point_equal(&a->c, &b->c));
}

bool view_equal(const View *a, const View *b)
{
    return view_same_set(a, b) && point_equal(&a->center, &b->center) &&
           decimal_equal(&a->zoom, &b->zoom) && a->rotate == b->rotate &&
           a->stretch == b->stretch && a->stretch_angle == b->stretch_angle;
}

void view_go_home(View *view)
{
    bool quadratic = view->formula.power == 2;
    decimal_set(&view->center.re, quadratic && !view->julia ? -6 : 0, -1);
    decimal_set(&view->center.im, 0, 0);
    decimal_set(&view->zoom, quadratic ? 16 : 13, -1);
    NamedFormula named = {0};
    if (!view->formula.power)
        formula_expression(&view->formula, &named);
    char *center = view->julia ? named.julia : named.mandelbrot;
    char *zoom = strchr(center, ' ');
    if (zoom) {
        Error none; /* a test opens them all */
        *zoom = '\0';
        parse_point(&view->center, center, &none);
        parse_decimal(&view->zoom, zoom + 1, &none);
    }
    view->rotate = 0;
    view->stretch = 1;
    view->stretch_angle = 0;
}

void view_of_julia(View *to, const View *from, const Point *c)
{
    view_copy_formula(to, from);
    to->julia = true;
    point_copy(&to->c, c);
    view_go_home(to);
    if (view_depth(from) > MATCHING_DEPTH && from->formula.centred)
        view_set_depth(to, (view_depth(from) + 1) / from->formula.degree);
}

void view_of_parameter(View *to, const View *from)
{
    view_copy(to, from);
    to->julia = false;
    view_go_home(to);
    /* The two sets look alike only in a view that shows 0. Elsewhere the Julia set moves about as
     * far as c does, so the depth is kept. */
    Point zero;
    point_init(&zero);
    Offset origin = view_offset_of(from, &zero);
    point_destroy(&zero);
    double depth = hypot(origin.x, origin.y) < 1 && from->formula.centred
                       ? from->formula.degree * view_depth(from) - 1
                       : view_depth(from);
    if (depth > MATCHING_DEPTH) {
        point_copy(&to->center, &from->c);
        view_set_depth(to, depth);
    }
}

static void height_to_mpfr(mpfr_t height, const View *view)
{
    decimal_to_mpfr(height, &view->zoom);
    mpfr_ui_div(height, 4, height, MPFR_RNDN);
}

Length view_height(const View *view)
{
    MPFR_DECL_INIT(height, 2L * DBL_MANT_DIG);
    height_to_mpfr(height, view);
    long exponent = 0;
    double mantissa = mpfr_get_d_2exp(&exponent, height, MPFR_RNDN);
    return (Length){mantissa, (int)exponent};
}

static Offset unit_vector(double degrees)
{
    static const Offset right_angles[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    degrees = fmod(degrees, 360);
    if (fmod(degrees, 90) == 0)
        return right_angles[((int)degrees / 90 + 4) % 4];
    MPFR_DECL_INIT(angle, DBL_MANT_DIG);
    MPFR_DECL_INIT(sine, DBL_MANT_DIG);
    MPFR_DECL_INIT(cosine, DBL_MANT_DIG);
    mpfr_set_d(angle, degrees * (PI / 180), MPFR_RNDN);
    mpfr_sin_cos(sine, cosine, angle, MPFR_RNDN);
    return (Offset){mpfr_get_d(cosine, MPFR_RNDN), mpfr_get_d(sine, MPFR_RNDN)};
}

static Matrix rotation(double degrees)
{
    Offset right = unit_vector(degrees);
    return (Matrix){right, {-right.y, right.x}};
}

Matrix view_to_plane(const View *view)
{
    Matrix turn = rotation(view->rotate);
    if (view->stretch == 1)
        return turn;
    Matrix axes = rotation(view->stretch_angle);
    Matrix along_axes = {{view->stretch, 0}, {0, 1 / view->stretch}};
    return matrix_multiply(matrix_multiply(turn, axes),
                           matrix_multiply(along_axes, matrix_transpose(axes)));
}

Matrix view_to_screen(const View *view)
{
    return matrix_adjugate(view_to_plane(view));
}

double view_elongation(const View *view)
{
    return fmax(view->stretch, 1 / view->stretch);
}

double view_depth(const View *view)
{
    return decimal_log2(&view->zoom);
}

void view_set_depth(View *view, double depth)
{
    decimal_from_log2(&view->zoom,
                      clamp(depth, MIN_ZOOM_POWER * log2(10), MAX_ZOOM_POWER * log2(10)),
                      ZOOM_DIGITS);
}

double view_finest_depth(const View *view)
{
    return view_depth(view) + log2(view_elongation(view));
}

static long last_place(const View *view)
{
    return -(long)ceil(view_finest_depth(view) / log2(10)) - GUARD_DIGITS;
}

/* to = from + heights * the view's height */
static void move_coordinate(Decimal *to, const Decimal *from, double heights, const View *view)
{
    MPFR_DECL_INIT(distance, 2L * DBL_MANT_DIG);
    height_to_mpfr(distance, view);
    mpfr_mul_d(distance, distance, heights, MPFR_RNDN);
    Decimal step;
    decimal_init(&step);
    decimal_from_mpfr(&step, distance, last_place(view));
    decimal_add(to, from, 1, &step);
    decimal_destroy(&step);
}

static void move_point(Point *to, const Point *from, Offset offset, const View *view)
{
    Offset in_plane = matrix_apply(view_to_plane(view), offset);
    move_coordinate(&to->re, &from->re, in_plane.x, view);
    move_coordinate(&to->im, &from->im, in_plane.y, view);
}

void view_point_at(const View *view, Offset offset, Point *point)
{
    move_point(point, &view->center, offset, view);
}

void view_place(View *view, const Point *point, Offset offset)
{
    move_point(&view->center, point, (Offset){-offset.x, -offset.y}, view);
}

/* (a - b) / the view's height */
static double heights_apart(const Decimal *a, const Decimal *b, const View *view)
{
    Decimal difference;
    decimal_init(&difference);
    decimal_add(&difference, a, -1, b);
    mpz_mul(difference.digits, difference.digits, view->zoom.digits);
    difference.exponent += view->zoom.exponent;
    double heights = decimal_to_double(&difference) / 4;
    decimal_destroy(&difference);
    return heights;
}

Offset view_offset_of(const View *view, const Point *point)
{
    Offset in_plane = {heights_apart(&point->re, &view->center.re, view),
                       heights_apart(&point->im, &view->center.im, view)};
    Offset offset = matrix_apply(view_to_screen(view), in_plane);
    return isfinite(offset.x) && isfinite(offset.y) ? offset : (Offset){INFINITY, INFINITY};
}

/* between = start + (end - start) 2^log2_fraction */
static void mix_coordinate(Decimal *between, const Decimal *start, const Decimal *end,
                           double log2_fraction, long place)
{
    Decimal step;
    decimal_init(&step);
    if (isfinite(log2_fraction)) {
        decimal_add(&step, end, -1, start);
        MPFR_DECL_INIT(distance, 2L * DBL_MANT_DIG);
        decimal_to_mpfr(distance, &step);
        mpfr_mul_d(distance, distance, exp2(log2_fraction - floor(log2_fraction)), MPFR_RNDN);
        mpfr_mul_2si(distance, distance, (long)floor(log2_fraction), MPFR_RNDN);
        decimal_from_mpfr(&step, distance, place);
    }
    decimal_add(between, start, 1, &step);
    decimal_destroy(&step);
}

static void mix_point(Point *between, const Point *start, const Point *end, double log2_fraction,
                      long place)
{
    mix_coordinate(&between->re, &start->re, &end->re, log2_fraction, place);
    mix_coordinate(&between->im, &start->im, &end->im, log2_fraction, place);
}

/* The logarithm of the stretch's matrix is a vector, at twice the angle of its axis in the plane.
 */
static Offset log_stretch(const View *view)
{
    Offset axis = unit_vector(2 * (view->stretch_angle + view->rotate));
    return (Offset){axis.x * log(view->stretch), axis.y * log(view->stretch)};
}

/* The skew that a stretch undoes lies in the plane, so it is mixed there: a picture that only turns
 * keeps its shape on the way. `between` must have its rotation. */
static void mix_stretch(View *between, const View *from, const View *to, double fraction)
{
    if (from->stretch == to->stretch &&
        (to->stretch == 1 || from->stretch_angle == to->stretch_angle))
        return;
    Offset start = log_stretch(from);
    Offset end = log_stretch(to);
    Offset mixed = {start.x + (end.x - start.x) * fraction, start.y + (end.y - start.y) * fraction};
    between->stretch = fmin(exp(hypot(mixed.x, mixed.y)), MAX_STRETCH);
    between->stretch_angle = remainder(atan2(mixed.y, mixed.x) * (90 / PI) - between->rotate, 180);
}

void view_between(View *view, const View *from, const View *to, double fraction)
{
    if (fraction <= 0 || fraction >= 1) {
        view_copy(view, fraction <= 0 ? from : to);
        return;
    }
    /* Measured from the deeper view, where the precision is needed. */
    double descent = view_depth(to) - view_depth(from);
    const View *deep = descent >= 0 ? to : from;
    const View *shallow = descent >= 0 ? from : to;
    double outward = descent >= 0 ? 1 - fraction : fraction;
    double span = fabs(descent);
    /* (2^(outward span) - 1) / (2^span - 1), in a form that cannot overflow */
    double log2_fraction =
        span < 1e-9
            ? log2(outward)
            : (outward - 1) * span + log2(expm1(-outward * span * log(2)) / expm1(-span * log(2)));
    View between;
    view_init(&between);
    view_copy(&between, to);
    if (descent != 0)
        view_set_depth(&between, view_depth(deep) - outward * span);
    between.rotate = from->rotate + remainder(to->rotate - from->rotate, 360) * fraction;
    mix_stretch(&between, from, to, fraction);
    mix_point(&between.center, &deep->center, &shallow->center, log2_fraction,
              last_place(&between));
    if (to->julia && from->julia)
        mix_point(&between.c, &deep->c, &shallow->c, log2_fraction, last_place(&between));
    int parameters = view_same_formula_but_values(from, to) ? to->parameter_count : 0;
    for (int index = 0; index < parameters; index++)
        mix_point(&between.parameters[index].value, &deep->parameters[index].value,
                  &shallow->parameters[index].value, log2_fraction, last_place(&between));
    view_copy(view, &between);
    view_destroy(&between);
}
