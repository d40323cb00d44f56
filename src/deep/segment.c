#include "deep/segment.h"

#include "base/util.h"

#include <math.h>

/* Sizes are given as log2. */
enum {
    EPSILON = -24,                /* the relative error that a segment may have */
    SERIES_EPSILON = EPSILON / 3, /* the |delta / Z| at which a cubic has that error */
};

/* fmin is a call, for the sake of NaN. */
KERNEL_FN double least(double a, double b)
{
    return a < b ? a : b;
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
    return fmax(straight, mirrored) + (fabs(straight - mirrored) < 4);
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

KERNEL_FN Segment single_step(int formula, const ReferenceSpec *spec, const TracedPoint *point)
{
    int degree = built_in_degree(formula);
    double size = floatexp_log2(point->z);
    double radius = EPSILON + size - (degree - 1) / 2.0 + 0.5;
    if (built_in_folds(formula)) /* a pixel must not cross an axis */
        radius = least(radius, floatexp_log2(point->fold) - size - 3);
    Segment step = {
        .a = factor_of(floatexp_power_derivative(degree, point->z),
                       step_mirrors(formula, point->fold)),
        .b = factor_of(spec->view.julia ? floatexp_zero() : floatexp_make(1, 0, 0), false),
        .delta_radius = radius,
        .offset_radius = -FLOATEXP_ZERO,
        .series_radius = radius,
        .length = 1,
    };
    if (built_in_mirrors(formula))
        return step;
    step.series = series_of_step(degree, point->z, series_unit(radius));
    /* Nor may a pixel escape unseen. */
    const double clear = 0.98;
    if (complex_norm(floatexp_in_units(point->z, 0)) <
        clear * spec->escape_radius * spec->escape_radius)
        step.series_radius += SERIES_EPSILON - EPSILON;
    return step;
}

KERNEL_FN Segment join(int formula, Segment first, Segment second)
{
    double stretch = stretch_of(formula, first.a);
    Segment joined = {
        .a = compose(formula, second.a, first.a, factor_of(floatexp_zero(), false)),
        .b = compose(formula, second.a, first.b, second.b),
        .delta_radius = least(first.delta_radius, second.delta_radius - stretch),
        .offset_radius = least(least(first.offset_radius, second.offset_radius),
                               second.delta_radius - stretch_of(formula, first.b)),
        .series_radius = least(first.series_radius, second.series_radius - stretch),
        .length = first.length + second.length,
    };
    if (!built_in_mirrors(formula))
        joined.series = series_compose(second.series, first.series, first.a.straight,
                                       series_unit(joined.delta_radius));
    return joined;
}

KERNEL_FN Segment join_steps(int formula, const ReferenceSpec *spec, Segment segment,
                             const TracedPoint *points, int count)
{
    for (int index = 0; index < count; index++)
        segment = join(formula, segment, single_step(formula, spec, &points[index]));
    return segment;
}

Segment segment_empty(void)
{
    return (Segment){
        .a = factor_of(floatexp_make(1, 0, 0), false),
        .b = factor_of(floatexp_zero(), false),
        .series.unit = series_unit(-FLOATEXP_ZERO),
        .delta_radius = -FLOATEXP_ZERO,
        .offset_radius = -FLOATEXP_ZERO,
        .series_radius = -FLOATEXP_ZERO,
    };
}

void segment_add_steps(Segment *segment, const ReferenceSpec *spec, const TracedPoint *points,
                       int count)
{
    /* z^2 + c gets a copy of the loop without the other formulas' terms. */
    int formula = spec->view.formula.code;
    *segment = formula == FORMULA_QUADRATIC
                   ? join_steps(FORMULA_QUADRATIC, spec, *segment, points, count)
                   : join_steps(formula, spec, *segment, points, count);
}

void segment_append(Segment *first, const ReferenceSpec *spec, const Segment *second)
{
    *first = join(spec->view.formula.code, *first, *second);
}

/* Where an orbit lingers, the small errors of many steps add up. The first term that is left out
 * has their sum, and the one before guards against its cancelling by chance. */
static double radius_of_terms(Series series)
{
    double by_fourth = (EPSILON - floatexp_log2(floatexp_from(series.fourth, 0))) / 3;
    double by_cube = SERIES_EPSILON + 1 - floatexp_log2(floatexp_from(series.cube, 0)) / 2;
    return series.unit + least(by_fourth, by_cube);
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
        built_in_mirrors(formula) ? radius : least(radius, radius_of_terms(series)));
    ComplexExp a = second ? segment->a.mirrored : segment->a.straight;
    ComplexExp b = second ? segment->b.mirrored : segment->b.straight;
    return (Bla64){
        .range = {exponent, largest_exponent(segment->offset_radius), 0, 0},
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
