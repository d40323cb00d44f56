/* The derivative of a step that need not be holomorphic: a real 2x2 matrix, kept as the map
 *
 *     x -> straight x + mirrored conj(x).
 *
 * A constant `mirrors` of false spares a holomorphic formula the second term. */
#ifndef DEEP_FACTOR_H
#define DEEP_FACTOR_H

#include "deep/floatexp.h"

#include <math.h>

typedef struct {
    ComplexExp straight, mirrored;
} Factor;

KERNEL_FN Factor factor_of(ComplexExp straight)
{
    return (Factor){straight, floatexp_zero()};
}

/* From the images of 1 and i. */
static inline Factor factor_of_columns(ComplexExp of_one, ComplexExp of_i)
{
    ComplexExp turned = floatexp_make(-of_i.mantissa.im, of_i.mantissa.re, of_i.exponent);
    return (Factor){floatexp_scale(floatexp_subtract(of_one, turned), 0.5),
                    floatexp_scale(floatexp_add(of_one, turned), 0.5)};
}

/* x -> outer(inner(x)) + added(x) */
KERNEL_FN Factor factor_compose(bool mirrors, Factor outer, Factor inner, Factor added)
{
    if (mirrors) {
        added.straight =
            floatexp_fma(outer.mirrored, floatexp_conjugate(inner.mirrored), added.straight);
        added.mirrored =
            floatexp_fma(outer.mirrored, floatexp_conjugate(inner.straight), added.mirrored);
        added.mirrored = floatexp_fma(outer.straight, inner.mirrored, added.mirrored);
    }
    added.straight = floatexp_fma(outer.straight, inner.straight, added.straight);
    return added;
}

static inline Factor factor_product(Factor outer, Factor inner)
{
    return factor_compose(true, outer, inner, factor_of(floatexp_zero()));
}

static inline ComplexExp factor_apply(Factor factor, ComplexExp x)
{
    return floatexp_fma(factor.straight, x,
                        floatexp_multiply(factor.mirrored, floatexp_conjugate(x)));
}

/* log2 of a bound on how much it stretches. */
KERNEL_FN double factor_stretch(bool mirrors, Factor factor)
{
    double straight = floatexp_log2(factor.straight);
    if (!mirrors)
        return straight;
    double mirrored = floatexp_log2(factor.mirrored);
    return real_max(straight, mirrored) + (fabs(straight - mirrored) < 4);
}

/* As a real number. */
static inline ComplexExp factor_determinant(Factor factor)
{
    return floatexp_subtract(
        floatexp_make(complex_norm(factor.straight.mantissa), 0, 2 * factor.straight.exponent),
        floatexp_make(complex_norm(factor.mirrored.mantissa), 0, 2 * factor.mirrored.exponent));
}

/* log2 of how much it scales lengths, in the mean. */
static inline double factor_scale(Factor factor)
{
    return floatexp_log2(factor_determinant(factor)) / 2;
}

static inline Factor factor_inverse(Factor factor)
{
    ComplexExp determinant = factor_determinant(factor);
    return (Factor){floatexp_divide(floatexp_conjugate(factor.straight), determinant),
                    floatexp_divide(floatexp_scale(factor.mirrored, -1), determinant)};
}

#endif
