/* Complex numbers in `real`. */
#ifndef KERNELS_MATH_COMPLEX_H
#define KERNELS_MATH_COMPLEX_H

#include "kernels/math/real.h"

typedef struct {
    real re, im;
} Complex;

KERNEL_FN Complex complex_make(real re, real im)
{
    Complex z = {re, im};
    return z;
}

/* For a number that a loop carries: assigned whole, it can hang NVIDIA's OpenCL compiler. */
KERNEL_FN void complex_set(Complex *to, Complex from)
{
    to->re = from.re;
    to->im = from.im;
}

KERNEL_FN Complex complex_zero(void)
{
    return complex_make(real_all(0), real_all(0));
}

KERNEL_FN Complex complex_from(NumberPair pair)
{
    return complex_make(real_all(scalar_from(pair.re)), real_all(scalar_from(pair.im)));
}

KERNEL_FN Complex complex_add(Complex a, Complex b)
{
    return complex_make(a.re + b.re, a.im + b.im);
}

KERNEL_FN Complex complex_subtract(Complex a, Complex b)
{
    return complex_make(a.re - b.re, a.im - b.im);
}

KERNEL_FN Complex complex_scale(Complex a, real factor)
{
    return complex_make(a.re * factor, a.im * factor);
}

KERNEL_FN Complex complex_multiply(Complex a, Complex b)
{
    return complex_make(real_fma(a.re, b.re, -(a.im * b.im)), real_fma(a.re, b.im, a.im * b.re));
}

KERNEL_FN Complex complex_square(Complex a)
{
    return complex_make(real_fma(a.re, a.re, -(a.im * a.im)), (a.re + a.re) * a.im);
}

/* a b + c */
KERNEL_FN Complex complex_fma(Complex a, Complex b, Complex c)
{
    return complex_make(real_fma(a.re, b.re, real_fma(-a.im, b.im, c.re)),
                        real_fma(a.re, b.im, real_fma(a.im, b.re, c.im)));
}

/* a t + c */
KERNEL_FN Complex complex_scale_add(Complex a, real t, Complex c)
{
    return complex_make(real_fma(a.re, t, c.re), real_fma(a.im, t, c.im));
}

KERNEL_FN Complex complex_conjugate(Complex a)
{
    return complex_make(a.re, -a.im);
}

/* |a|^2 */
KERNEL_FN real complex_norm(Complex a)
{
    return real_fma(a.re, a.re, a.im * a.im);
}

#endif
