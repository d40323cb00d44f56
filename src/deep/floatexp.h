/* Floatexp on the host: the kernels' ComplexExp and RealExp, with doubles for their mantissas. */
#ifndef DEEP_FLOATEXP_H
#define DEEP_FLOATEXP_H

#define REAL_BITS 64
#define WITH_DERIVATIVES 0
#define FAMILY FAMILY_FORMULA
#include "kernels/iterate/quadratic.h"
#include "kernels/math/real_exp.h"

/* log2 |a| to within 0.05, with the same bits on every platform. */
static inline double floatexp_log2(ComplexExp a)
{
    double norm = a.mantissa.re * a.mantissa.re + a.mantissa.im * a.mantissa.im;
    int exponent = scalar_exponent(norm);
    return a.exponent + (exponent + norm * scalar_power_of_two(-exponent) - 1) / 2;
}

static inline double real_exp_log2(RealExp a)
{
    return floatexp_log2(floatexp_make(a.mantissa, 0, a.exponent));
}

static inline ComplexExp floatexp_one(void)
{
    return floatexp_make(1, 0, 0);
}

static inline ComplexExp floatexp_scale(ComplexExp a, double factor)
{
    return floatexp_from(complex_scale(a.mantissa, factor), a.exponent);
}

static inline ComplexExp floatexp_subtract(ComplexExp a, ComplexExp b)
{
    return floatexp_normal(floatexp_add(a, floatexp_scale(b, -1)));
}

/* A quotient by 0 is 0. */
static inline ComplexExp floatexp_divide(ComplexExp a, ComplexExp b)
{
    b = floatexp_normal(b);
    Complex inverse =
        complex_scale(complex_conjugate(b.mantissa), 1 / real_max(complex_norm(b.mantissa), 1));
    return floatexp_normal(floatexp_multiply(a, floatexp_of(inverse, -b.exponent)));
}

#endif
