#include "deep/segment.h"

#include "base/util.h"

#include <math.h>

enum {
    MIN_MODERATE_EXPONENT = -7,
    MAX_MODERATE_STEPS = 32,
};

KERNEL_FN double log2_of(double x)
{
    return floatexp_log2(floatexp_from(complex_make(x, 0), 0));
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
    Complex outer_fourth =
        complex_multiply(outer.fourth, complex_multiply(complex_square(scale), scale));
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

/* (Z + delta)^2 - Z^2 = 2 Z delta (1 + delta / 2Z) */
KERNEL_FN void single_step(Segment *step, const ReferenceSpec *spec, ComplexExp z)
{
    double radius = BLA_EPSILON + floatexp_log2(z);
    int unit = series_unit(radius);
    Complex ratio =
        complex_scale(complex_conjugate(z.mantissa),
                      scalar_power_of_two(unit - z.exponent) / complex_norm(z.mantissa));
    step->a[0][0] = factor_of(floatexp_of(complex_add(z.mantissa, z.mantissa), z.exponent));
    step->b[0] = factor_of(spec->view.julia ? floatexp_zero() : floatexp_one());
    step->series = (Series){.square = complex_scale(ratio, 0.5), .unit = unit};
    step->cross = floatexp_zero();
    step->delta_radius = radius;
    step->offset_radius = -FLOATEXP_ZERO;
    step->series_radius =
        radius + (is_clear_of_escape(spec, z) ? BLA_SERIES_EPSILON - BLA_EPSILON : 0);
    step->length = 1;
}

/* `second` after `first`, which gets the result. */
KERNEL_FN void join(Segment *first, FormulaTraits traits, const Segment *second)
{
    int states = traits.has_w ? 2 : 1;
    double stretch = FLOATEXP_ZERO, offset_stretch = FLOATEXP_ZERO;
    Factor a[2][2], b[2];
    for (int row = 0; row < states; row++) {
        offset_stretch = real_max(offset_stretch, factor_stretch(traits.mirrors, first->b[row]));
        b[row] = second->b[row];
        for (int column = 0; column < states; column++) {
            stretch = real_max(stretch,
                               factor_stretch(traits.mirrors, first->a[row][column]) + states - 1);
            b[row] =
                factor_compose(traits.mirrors, second->a[row][column], first->b[column], b[row]);
            a[row][column] = factor_of(floatexp_zero());
            for (int via = 0; via < states; via++)
                a[row][column] = factor_compose(traits.mirrors, second->a[row][via],
                                                first->a[via][column], a[row][column]);
        }
    }
    first->delta_radius =
        real_max(real_min(first->delta_radius, second->delta_radius - stretch), BLA_BLOCKED);
    first->offset_radius = real_min(real_min(first->offset_radius, second->offset_radius),
                                    second->delta_radius - offset_stretch);
    first->series_radius = real_min(first->series_radius, second->series_radius - stretch);
    first->length += second->length;
    first->cross = floatexp_fma(floatexp_of(second->series.square, 1 - second->series.unit),
                                first->b[0].straight, floatexp_add(first->cross, second->cross));
    if (!traits.mirrors && !traits.has_w)
        first->series = series_compose(second->series, first->series, first->a[0][0].straight,
                                       series_unit(first->delta_radius));
    for (int row = 0; row < states; row++) {
        first->b[row] = b[row];
        for (int column = 0; column < states; column++)
            first->a[row][column] = a[row][column];
    }
}

/* Such a point of z^2 + c leaves the terms of a few steps within the range of a double. */
static bool is_moderate(const ReferenceSpec *spec, ComplexExp z)
{
    return z.exponent >= MIN_MODERATE_EXPONENT && z.exponent <= 0 && is_clear_of_escape(spec, z);
}

/* The same as joining single steps of z^2 + c, for moderate points, only far quicker. With no
 * units or exponents, delta = a x + square x^2 + cube x^3 + fourth x^4 + (b + cross x) delta_c. */
static void quadratic_steps(Segment *steps, bool julia, const TracedPoint *points, int count)
{
    Complex a = {1, 0}, b = {0, 0}, square = {0, 0}, cube = {0, 0}, fourth = {0, 0}, cross = {0, 0};
    double a_ratio = 0, b_ratio = 0; /* the most of |a / Z|^2, and of |b / Z|^2 */
    for (int index = 0; index < count; index++) {
        Complex z = floatexp_in_units(points[index].z, 0);
        double inverse = 1 / complex_norm(z);
        a_ratio = real_max(a_ratio, complex_norm(a) * inverse);
        b_ratio = real_max(b_ratio, complex_norm(b) * inverse);
        Complex twice_z = complex_add(z, z), twice_a = complex_add(a, a);
        fourth = complex_fma(twice_z, fourth, complex_fma(twice_a, cube, complex_square(square)));
        cube = complex_fma(twice_z, cube, complex_multiply(twice_a, square));
        square = complex_fma(twice_z, square, complex_square(a));
        cross = complex_fma(twice_z, cross, complex_multiply(twice_a, b));
        b = complex_fma(twice_z, b, complex_make(julia ? 0 : 1, 0));
        a = complex_multiply(twice_z, a);
    }
    double radius = BLA_EPSILON - log2_of(a_ratio) / 2;
    int unit = series_unit(radius);
    double scale = scalar_power_of_two(unit);
    Complex per_a = complex_scale(complex_conjugate(a), scale / complex_norm(a));
    steps->a[0][0] = factor_of(floatexp_from(a, 0));
    steps->b[0] = factor_of(floatexp_from(b, 0));
    steps->series = (Series){complex_multiply(square, per_a),
                             complex_scale(complex_multiply(cube, per_a), scale),
                             complex_scale(complex_multiply(fourth, per_a), scale * scale), unit};
    steps->cross = floatexp_from(complex_multiply(cross, per_a), -unit);
    steps->delta_radius = radius;
    steps->offset_radius = BLA_EPSILON - log2_of(b_ratio) / 2;
    steps->series_radius = radius + BLA_SERIES_EPSILON - BLA_EPSILON;
    steps->length = count;
}

Segment segment_empty(void)
{
    const Factor one = factor_of(floatexp_one()), zero = factor_of(floatexp_zero());
    return (Segment){
        .a = {{one, zero}, {zero, one}},
        .b = {zero, zero},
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
    for (int done = 0; done < count;) {
        int moderate = 0;
        while (moderate < int_min(count - done, MAX_MODERATE_STEPS) &&
               is_moderate(spec, points[done + moderate].z))
            moderate++;
        Segment later;
        Segment *next = segment->length == 0 ? segment : &later;
        if (moderate > 0)
            quadratic_steps(next, spec->view.julia, points + done, moderate);
        else
            single_step(next, spec, points[done].z);
        if (next != segment)
            join(segment, quadratic_traits(), next);
        done += int_max(moderate, 1);
    }
}

void segment_append(Segment *first, FormulaTraits traits, const Segment *second)
{
    if (first->length == 0)
        *first = *second;
    else if (traits.mirrors || traits.has_w)
        join(first, traits, second);
    else /* a copy without those terms */
        join(first, quadratic_traits(), second);
}

double segment_linear_radius(const Segment *segment)
{
    ComplexExp square = floatexp_from(segment->series.square, -segment->series.unit);
    return real_min(segment->delta_radius, BLA_EPSILON - floatexp_log2(square));
}

double segment_offset_radius(const Segment *segment)
{
    return real_min(segment->offset_radius, BLA_EPSILON - floatexp_log2(segment->cross));
}

/* The same for the series. The first term that is left out has the sum of the errors, and the one
 * before guards against its cancelling by chance. */
static double radius_of_terms(Series series)
{
    double by_fourth = (BLA_EPSILON - floatexp_log2(floatexp_from(series.fourth, 0))) / 3;
    double by_cube = BLA_SERIES_EPSILON + 1 - floatexp_log2(floatexp_from(series.cube, 0)) / 2;
    return series.unit + real_min(by_fourth, by_cube);
}

static OrbitPoint64 stored(Complex z, int exponent)
{
    z = complex_scale(z, scalar_power_of_two(exponent));
    return (OrbitPoint64){z.re, z.im};
}

Bla64 segment_bla(const Segment *segment, FormulaTraits traits, int entry)
{
    Series series = segment->series;
    int exponent = largest_exponent(real_min(segment->series_radius, radius_of_terms(series)));
    bool mirrored = traits.mirrors && entry % 2;
    int place = traits.mirrors ? entry / 2 : entry;
    Factor by_state = segment->a[place / 2][place % 2];
    Factor by_c = place % 2 ? factor_of(floatexp_zero()) : segment->b[place / 2];
    ComplexExp a = mirrored ? by_state.mirrored : by_state.straight;
    ComplexExp b = mirrored ? by_c.mirrored : by_c.straight;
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
