/* Complex floatexp: a mantissa of `real` with an exponent of its own, so that the range has no
 * practical end. */
#ifndef KERNELS_MATH_FLOATEXP_H
#define KERNELS_MATH_FLOATEXP_H

#include "kernels/math/lanes.h"

/* mantissa * 2^exponent. In normal form the larger part of the mantissa is in [1, 2), or the
 * exponent is FLOATEXP_ZERO. Sums and products are left unnormalised: a few in a row do no harm. */
typedef struct {
    Complex mantissa;
    integer exponent;
#if REAL_BITS == 64 && !defined(REAL_IS_VECTOR)
    int padding; /* left to the compiler, each of its bytes would take one of a GPU's registers */
#endif
} ComplexExp;

/* z * 2^exponent, as it is. */
KERNEL_FN ComplexExp floatexp_of(Complex z, integer exponent)
{
    ComplexExp result;
    result.mantissa = z;
    result.exponent = exponent;
#if REAL_BITS == 64 && !defined(REAL_IS_VECTOR)
    result.padding = 0;
#endif
    return result;
}

KERNEL_FN ComplexExp floatexp_make(real re, real im, integer exponent)
{
    return floatexp_of(complex_make(re, im), exponent);
}

KERNEL_FN ComplexExp floatexp_zero(void)
{
    return floatexp_of(complex_zero(), integer_all(FLOATEXP_ZERO));
}

/* z * 2^exponent, in normal form. */
KERNEL_FN ComplexExp floatexp_from(Complex z, integer exponent)
{
    integer shift = real_larger_exponent(z.re, z.im);
    Mask zero =
        integer_equal(shift, -EXPONENT_BIAS) | integer_at_most(exponent + shift, FLOATEXP_ZERO / 2);
    shift = integer_min(shift, EXPONENT_BIAS - 1);
    return floatexp_of(
        complex_scale(z, real_choose(zero, real_all(0), real_normal_power_of_two(-shift))),
        integer_choose(zero, FLOATEXP_ZERO, integer_min(exponent + shift, -FLOATEXP_ZERO)));
}

KERNEL_FN ComplexExp floatexp_from_plain(Complex z)
{
    return floatexp_from(z, integer_all(0));
}

KERNEL_FN ComplexExp floatexp_normal(ComplexExp a)
{
    return floatexp_from(a.mantissa, a.exponent);
}

/* a / 2^exponent as a plain number, which is zero if it is too small for one. */
KERNEL_FN Complex floatexp_in_units(ComplexExp a, integer exponent)
{
    return complex_scale(a.mantissa, real_power_of_two(a.exponent - exponent));
}

KERNEL_FN Complex floatexp_plain(ComplexExp a)
{
    return floatexp_in_units(a, integer_all(0));
}

KERNEL_FN ComplexExp floatexp_add(ComplexExp a, ComplexExp b)
{
    integer exponent = integer_max(a.exponent, b.exponent);
    return floatexp_of(complex_scale_add(a.mantissa, real_small_power_of_two(a.exponent - exponent),
                                         complex_scale(b.mantissa, real_small_power_of_two(
                                                                       b.exponent - exponent))),
                       exponent);
}

KERNEL_FN ComplexExp floatexp_multiply(ComplexExp a, ComplexExp b)
{
    return floatexp_of(complex_multiply(a.mantissa, b.mantissa), a.exponent + b.exponent);
}

KERNEL_FN ComplexExp floatexp_twice(ComplexExp a)
{
    a.exponent += 1;
    return a;
}

KERNEL_FN ComplexExp floatexp_conjugate(ComplexExp a)
{
    return floatexp_make(a.mantissa.re, -a.mantissa.im, a.exponent);
}

/* a b + c, in normal form. */
KERNEL_FN ComplexExp floatexp_fma(ComplexExp a, ComplexExp b, ComplexExp c)
{
    return floatexp_normal(floatexp_add(floatexp_multiply(a, b), c));
}

KERNEL_FN Mask floatexp_equal(ComplexExp a, ComplexExp b)
{
    return integer_equal(a.exponent, b.exponent) & complex_equal(a.mantissa, b.mantissa);
}

KERNEL_FN ComplexExp floatexp_choose(Mask mask, ComplexExp yes, ComplexExp no)
{
    return floatexp_of(complex_choose(mask, yes.mantissa, no.mantissa),
                       integer_choose(mask, yes.exponent, no.exponent));
}

#endif
