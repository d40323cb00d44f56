/* Complex numbers with the mantissa of `real` and a range without practical end. */
#ifndef KERNELS_WIDE_H
#define KERNELS_WIDE_H

#include "complex.h"

/* mantissa * 2^exponent. In normal form the larger part of the mantissa is in [1, 2), or the
 * exponent is WIDE_ZERO. Sums and products are left unnormalised: a few in a row do no harm. */
typedef struct {
    Complex mantissa;
    int exponent;
} Wide;

KERNEL_FN Wide wide_make(real re, real im, int exponent)
{
    Wide wide = {{re, im}, exponent};
    return wide;
}

KERNEL_FN Wide wide_zero(void)
{
    return wide_make(0, 0, WIDE_ZERO);
}

/* z * 2^exponent, in normal form. */
KERNEL_FN Wide wide_from(Complex z, int exponent)
{
    int shift = int_max(scalar_exponent(z.re), scalar_exponent(z.im));
    bool zero = shift == -EXPONENT_BIAS || exponent + shift <= WIDE_ZERO / 2;
    shift = int_min(shift, EXPONENT_BIAS - 1);
    Wide wide = {complex_scale(z, zero ? 0 : scalar_power_of_two(-shift)),
                 zero ? WIDE_ZERO : int_min(exponent + shift, -WIDE_ZERO)};
    return wide;
}

KERNEL_FN Wide wide_normal(Wide a)
{
    return wide_from(a.mantissa, a.exponent);
}

/* a / 2^exponent as a plain number, which is zero if it is too small for one. */
KERNEL_FN Complex wide_in_units(Wide a, int exponent)
{
    return complex_scale(a.mantissa, scalar_power_of_two(a.exponent - exponent));
}

KERNEL_FN Wide wide_add(Wide a, Wide b)
{
    int exponent = int_max(a.exponent, b.exponent);
    Wide sum = {complex_scale_add(a.mantissa, scalar_power_of_two(a.exponent - exponent),
                                  wide_in_units(b, exponent)),
                exponent};
    return sum;
}

KERNEL_FN Wide wide_multiply(Wide a, Wide b)
{
    Wide product = {complex_multiply(a.mantissa, b.mantissa), a.exponent + b.exponent};
    return product;
}

KERNEL_FN Wide wide_twice(Wide a)
{
    a.exponent++;
    return a;
}

KERNEL_FN Wide wide_conjugate(Wide a)
{
    return wide_make(a.mantissa.re, -a.mantissa.im, a.exponent);
}

/* a b + c, in normal form. */
KERNEL_FN Wide wide_fma(Wide a, Wide b, Wide c)
{
    return wide_normal(wide_add(wide_multiply(a, b), c));
}

KERNEL_FN bool wide_equal(Wide a, Wide b)
{
    return a.exponent == b.exponent && a.mantissa.re == b.mantissa.re &&
           a.mantissa.im == b.mantissa.im;
}

/* The value of an orbit's point. */
KERNEL_FN Wide wide_from_point(OrbitPoint point)
{
    return wide_make(point.re, point.im, int_min(point.link, 0));
}

#endif
