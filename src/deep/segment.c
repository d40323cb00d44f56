#include "deep/segment.h"

#include "base/util.h"

#include <math.h>

/* Sizes are given as log2. */
enum {
    EPSILON = -24,                /* the relative error that a segment may have */
    SERIES_EPSILON = EPSILON / 3, /* the |delta / Z| at which a cubic has that error */
    MIN_MODERATE_EXPONENT = -7,
    MAX_MODERATE_STEPS = 32,
};

/* fmax is a call, for the sake of NaN. */
KERNEL_FN double greatest(double a, double b)
{
    return a > b ? a : b;
}

KERNEL_FN double log2_of(double x)
{
    return floatexp_log2(floatexp_from(complex_make(x, 0), 0));
}

KERNEL_FN Factor factor_of(ComplexExp value, bool mirrored)
{
    return mirrored ? (Factor){floatexp_zero(), floatexp_conjugate(value)}
                    : (Factor){value, floatexp_zero()};
}

/* x -> outer(inner(x)) + added(x) */
KERNEL_FN Factor compose(int formula, Factor outer, Factor inner, Factor added)
{
    if (built_in_mirrors(formula)) {
        added.straight =
            floatexp_fma(outer.mirrored, floatexp_conjugate(inner.mirrored), added.straight);
        added.mirrored =
            floatexp_fma(outer.mirrored, floatexp_conjugate(inner.straight), added.mirrored);
        added.mirrored = floatexp_fma(outer.straight, inner.mirrored, added.mirrored);
    }
    added.straight = floatexp_fma(outer.straight, inner.straight, added.straight);
    return added;
}

/* log2 of a bound on how much it stretches. */
KERNEL_FN double stretch_of(int formula, Factor factor)
{
    double straight = floatexp_log2(factor.straight);
    if (!built_in_mirrors(formula))
        return straight;
    double mirrored = floatexp_log2(factor.mirrored);
    return greatest(straight, mirrored) + (fabs(straight - mirrored) < 4);
}

/* Such that the terms of one step are at most about 1. */
KERNEL_FN int series_unit(double delta_radius)
{
    return (int)delta_radius - EPSILON;
}

/* (Z + delta)^n - Z^n, by the binomial theorem. */
KERNEL_FN Series series_of_step(int degree, ComplexExp z, int unit)
{
    Complex ratio =
        complex_scale(complex_conjugate(z.mantissa),
                      scalar_power_of_two(unit - z.exponent) / complex_norm(z.mantissa));
    Series series = {.square = complex_scale(ratio, (degree - 1) / 2.0), .unit = unit};
    if (degree > 2) {
        series.cube = complex_scale(complex_multiply(series.square, ratio), (degree - 2) / 3.0);
        series.fourth = complex_scale(complex_multiply(series.cube, ratio), (degree - 3) / 4.0);
    }
    return series;
}

/* `outer` after `inner`, whose linear factor is `a`. */
KERNEL_FN Series series_compose(Series outer, Series inner, ComplexExp a, int unit)
{
    double shrink = scalar_power_of_two(unit - inner.unit);
    Complex square = complex_scale(inner.square, shrink);
    Complex cube = complex_scale(inner.cube, shrink * shrink);
    Complex fourth = complex_scale(inner.fourth, shrink * shrink * shrink);
    /* The outer terms, in the inner t. */
    Complex scale = floatexp_in_units(a, outer.unit - unit);
    Complex outer_square = complex_multiply(outer.square, scale);
    Complex outer_cube = complex_multiply(outer.cube, complex_square(scale));
    Complex outer_fourth = complex_multiply(outer.fourth, complex_power(scale, 3));
    fourth = complex_fma(complex_scale(square, 3), outer_cube, complex_add(fourth, outer_fourth));
    return (Series){
        complex_add(square, outer_square),
        complex_fma(complex_scale(square, 2), outer_square, complex_add(cube, outer_cube)),
        complex_fma(complex_scale_add(cube, 2, complex_square(square)), outer_square, fourth),
        unit,
    };
}

/* Whether no pixel within the series' reach of Z has escaped. */
KERNEL_FN bool is_clear_of_escape(const ReferenceSpec *spec, ComplexExp z)
{
    return complex_norm(floatexp_in_units(z, 0)) < 0.98 * spec->escape_radius * spec->escape_radius;
}

KERNEL_FN Segment single_step(int formula, const ReferenceSpec *spec, const TracedPoint *point)
{
    int degree = built_in_degree(formula);
    double size = floatexp_log2(point->z);
    double radius = EPSILON + size - (degree - 1) / 2.0 + 0.5;
    if (built_in_folds(formula)) /* a pixel must not cross an axis */
        radius = real_min(radius, floatexp_log2(point->fold) - size - 3);
    Segment step = {
        .a = factor_of(floatexp_power_derivative(degree, point->z),
                       step_mirrors(formula, point->fold)),
        .b = factor_of(spec->view.julia ? floatexp_zero() : floatexp_make(1, 0, 0), false),
        .cross = floatexp_zero(),
        .delta_radius = radius,
        .offset_radius = -FLOATEXP_ZERO,
        .series_radius = radius,
        .length = 1,
    };
    if (built_in_mirrors(formula))
        return step;
    step.series = series_of_step(degree, point->z, series_unit(radius));
    if (is_clear_of_escape(spec, point->z))
        step.series_radius += SERIES_EPSILON - EPSILON;
    return step;
}

KERNEL_FN Segment join(int formula, Segment first, Segment second)
{
    double stretch = stretch_of(formula, first.a);
    Segment joined = {
        .a = compose(formula, second.a, first.a, factor_of(floatexp_zero(), false)),
        .b = compose(formula, second.a, first.b, second.b),
        .delta_radius = real_min(first.delta_radius, second.delta_radius - stretch),
        .offset_radius = real_min(real_min(first.offset_radius, second.offset_radius),
                                  second.delta_radius - stretch_of(formula, first.b)),
        .series_radius = real_min(first.series_radius, second.series_radius - stretch),
        .length = first.length + second.length,
    };
    joined.cross = floatexp_fma(floatexp_of(second.series.square, 1 - second.series.unit),
                                first.b.straight, floatexp_add(first.cross, second.cross));
    if (!built_in_mirrors(formula))
        joined.series = series_compose(second.series, first.series, first.a.straight,
                                       series_unit(joined.delta_radius));
    return joined;
}

/* Such a point of z^2 + c leaves the terms of a few steps within the range of a double. */
static bool is_moderate(const ReferenceSpec *spec, ComplexExp z)
{
    return z.exponent >= MIN_MODERATE_EXPONENT && z.exponent <= 0 && is_clear_of_escape(spec, z);
}

/* The same as joining single steps of z^2 + c, for moderate points, only far quicker. With no
 * units or exponents, delta = a x + square x^2 + cube x^3 + fourth x^4 + (b + cross x) delta_c. */
static Segment quadratic_steps(bool julia, const TracedPoint *points, int count)
{
    Complex a = {1, 0}, b = {0, 0}, square = {0, 0}, cube = {0, 0}, fourth = {0, 0}, cross = {0, 0};
    double a_ratio = 0, b_ratio = 0; /* the most of |a / Z|^2, and of |b / Z|^2 */
    for (int index = 0; index < count; index++) {
        Complex z = floatexp_in_units(points[index].z, 0);
        double inverse = 1 / complex_norm(z);
        a_ratio = greatest(a_ratio, complex_norm(a) * inverse);
        b_ratio = greatest(b_ratio, complex_norm(b) * inverse);
        Complex twice_z = complex_add(z, z), twice_a = complex_add(a, a);
        fourth = complex_fma(twice_z, fourth, complex_fma(twice_a, cube, complex_square(square)));
        cube = complex_fma(twice_z, cube, complex_multiply(twice_a, square));
        square = complex_fma(twice_z, square, complex_square(a));
        cross = complex_fma(twice_z, cross, complex_multiply(twice_a, b));
        b = complex_fma(twice_z, b, complex_make(julia ? 0 : 1, 0));
        a = complex_multiply(twice_z, a);
    }
    double radius = EPSILON - log2_of(a_ratio) / 2;
    int unit = series_unit(radius);
    double scale = scalar_power_of_two(unit);
    Complex per_a = complex_scale(complex_conjugate(a), scale / complex_norm(a));
    return (Segment){
        .a = factor_of(floatexp_from(a, 0), false),
        .b = factor_of(floatexp_from(b, 0), false),
        .series = {complex_multiply(square, per_a),
                   complex_scale(complex_multiply(cube, per_a), scale),
                   complex_scale(complex_multiply(fourth, per_a), scale * scale), unit},
        .cross = floatexp_from(complex_multiply(cross, per_a), -unit),
        .delta_radius = radius,
        .offset_radius = EPSILON - log2_of(b_ratio) / 2,
        .series_radius = radius + SERIES_EPSILON - EPSILON,
        .length = count,
    };
}

Segment segment_empty(void)
{
    return (Segment){
        .a = factor_of(floatexp_make(1, 0, 0), false),
        .b = factor_of(floatexp_zero(), false),
        .cross = floatexp_zero(),
        .series.unit = series_unit(-FLOATEXP_ZERO),
        .delta_radius = -FLOATEXP_ZERO,
        .offset_radius = -FLOATEXP_ZERO,
        .series_radius = -FLOATEXP_ZERO,
    };
}

void segment_add_steps(Segment *segment, const ReferenceSpec *spec, const TracedPoint *points,
                       int count)
{
    int formula = spec->view.formula.code;
    for (int done = 0; done < count;) {
        int max = formula == FORMULA_QUADRATIC ? int_min(count - done, MAX_MODERATE_STEPS) : 0;
        int moderate = 0;
        while (moderate < max && is_moderate(spec, points[done + moderate].z))
            moderate++;
        Segment next = moderate > 0 ? quadratic_steps(spec->view.julia, points + done, moderate)
                                    : single_step(formula, spec, points + done);
        segment_append(segment, spec, &next);
        done += int_max(moderate, 1);
    }
}

void segment_append(Segment *first, const ReferenceSpec *spec, const Segment *second)
{
    /* z^2 + c gets a copy without the other formulas' terms. */
    int formula = spec->view.formula.code;
    *first = first->length == 0             ? *second
             : formula == FORMULA_QUADRATIC ? join(FORMULA_QUADRATIC, *first, *second)
                                            : join(formula, *first, *second);
}

double segment_linear_radius(const Segment *segment)
{
    ComplexExp square = floatexp_from(segment->series.square, -segment->series.unit);
    return real_min(segment->delta_radius, EPSILON - floatexp_log2(square));
}

double segment_offset_radius(const Segment *segment)
{
    return real_min(segment->offset_radius, EPSILON - floatexp_log2(segment->cross));
}

/* The same for the series. The first term that is left out has the sum of the errors, and the one
 * before guards against its cancelling by chance. */
static double radius_of_terms(Series series)
{
    double by_fourth = (EPSILON - floatexp_log2(floatexp_from(series.fourth, 0))) / 3;
    double by_cube = SERIES_EPSILON + 1 - floatexp_log2(floatexp_from(series.cube, 0)) / 2;
    return series.unit + real_min(by_fourth, by_cube);
}

static OrbitPoint64 stored(Complex z, int exponent)
{
    z = complex_scale(z, scalar_power_of_two(exponent));
    return (OrbitPoint64){z.re, z.im};
}

Bla64 segment_bla(const Segment *segment, int formula, bool second)
{
    Series series = segment->series;
    double radius = segment->series_radius;
    int exponent = largest_exponent(
        built_in_mirrors(formula) ? radius : real_min(radius, radius_of_terms(series)));
    ComplexExp a = second ? segment->a.mirrored : segment->a.straight;
    ComplexExp b = second ? segment->b.mirrored : segment->b.straight;
    return (Bla64){
        .range = {exponent, largest_exponent(segment_offset_radius(segment)), 0, 0},
        .length = segment->length,
        .a_exponent = a.exponent,
        .b_exponent = b.exponent,
        .a = stored(a.mantissa, 0),
        .b = stored(b.mantissa, 0),
        .square = stored(series.square, exponent - series.unit),
        .cube = stored(series.cube, 2 * (exponent - series.unit)),
    };
}

/* A number in normal form is below 2^(exponent + 1.5). */
int largest_exponent(double radius)
{
    return (int)floor(clamp(radius - 1, FLOATEXP_ZERO, -FLOATEXP_ZERO));
}
