#include "deep/segment.h"

#include "base/util.h"

#include <math.h>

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

KERNEL_FN Segment single_step(int formula, bool julia, const TracedPoint *point)
{
    int degree = built_in_degree(formula);
    double size = floatexp_log2(point->z);
    double radius = EPSILON_EXPONENT + size - (degree - 1) / 2.0 + 0.5;
    if (built_in_folds(formula)) /* a pixel must not cross an axis */
        radius = least(radius, floatexp_log2(point->fold) - size - 3);
    Factor a =
        factor_of(floatexp_power_derivative(degree, point->z), step_mirrors(formula, point->fold));
    Factor b = factor_of(julia ? floatexp_zero() : floatexp_make(1, 0, 0), false);
    return (Segment){a, b, radius, -FLOATEXP_ZERO, 1};
}

KERNEL_FN Segment join(int formula, Segment first, Segment second)
{
    return (Segment){
        compose(formula, second.a, first.a, factor_of(floatexp_zero(), false)),
        compose(formula, second.a, first.b, second.b),
        least(first.delta_radius, second.delta_radius - stretch_of(formula, first.a)),
        least(least(first.offset_radius, second.offset_radius),
              second.delta_radius - stretch_of(formula, first.b)),
        first.length + second.length,
    };
}

KERNEL_FN Segment join_steps(int formula, bool julia, Segment segment, const TracedPoint *points,
                             int count)
{
    for (int index = 0; index < count; index++)
        segment = join(formula, segment, single_step(formula, julia, &points[index]));
    return segment;
}

Segment segment_empty(void)
{
    return (Segment){factor_of(floatexp_make(1, 0, 0), false), factor_of(floatexp_zero(), false),
                     -FLOATEXP_ZERO, -FLOATEXP_ZERO, 0};
}

void segment_add_steps(Segment *segment, const View *view, const TracedPoint *points, int count)
{
    /* z^2 + c gets a copy of the loop without the other formulas' terms. */
    int formula = view->formula.code;
    *segment = formula == FORMULA_QUADRATIC
                   ? join_steps(FORMULA_QUADRATIC, view->julia, *segment, points, count)
                   : join_steps(formula, view->julia, *segment, points, count);
}

void segment_append(Segment *first, const View *view, const Segment *second)
{
    *first = join(view->formula.code, *first, *second);
}

/* A number in normal form is below 2^(exponent + 1.5). */
int largest_exponent(double radius)
{
    return (int)floor(clamp(radius - 1, FLOATEXP_ZERO, -FLOATEXP_ZERO));
}
