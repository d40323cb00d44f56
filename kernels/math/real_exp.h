/* Real floatexp, in which a formula's tape runs while delta is too small for a plain float. */
#ifndef KERNELS_MATH_REAL_EXP_H
#define KERNELS_MATH_REAL_EXP_H

#include "kernels/math/floatexp.h"

/* mantissa * 2^exponent, with a normal form as a ComplexExp has. Sums and products are left
 * unnormalised: a tape says where that is due. */
typedef struct {
    real mantissa;
    integer exponent;
} RealExp;

KERNEL_FN RealExp real_exp_of(real mantissa, integer exponent)
{
    RealExp result = {mantissa, exponent};
    return result;
}

KERNEL_FN RealExp real_exp_from(real x, integer exponent)
{
    ComplexExp normal = floatexp_from(complex_make(x, x), exponent);
    return real_exp_of(normal.mantissa.re, normal.exponent);
}

KERNEL_FN RealExp real_exp_from_plain(real x)
{
    return real_exp_from(x, integer_all(0));
}

/* For an exponent that is not below a's. */
KERNEL_FN real real_exp_in_units(RealExp a, integer exponent)
{
    return a.mantissa * real_small_power_of_two(a.exponent - exponent);
}

KERNEL_FN real real_exp_plain(RealExp a)
{
    return a.mantissa * real_power_of_two(a.exponent);
}

KERNEL_FN RealExp real_exp_choose(Mask mask, RealExp yes, RealExp no)
{
    return real_exp_of(real_choose(mask, yes.mantissa, no.mantissa),
                       integer_choose(mask, yes.exponent, no.exponent));
}

KERNEL_FN RealExp real_exp_normal(RealExp a)
{
    return real_exp_from(a.mantissa, a.exponent);
}

KERNEL_FN RealExp real_exp_add(RealExp a, RealExp b)
{
    integer exponent = integer_max(a.exponent, b.exponent);
    return real_exp_of(real_fma(a.mantissa, real_small_power_of_two(a.exponent - exponent),
                                real_exp_in_units(b, exponent)),
                       exponent);
}

KERNEL_FN RealExp real_exp_multiply(RealExp a, RealExp b)
{
    return real_exp_of(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

/* The rest take the normal form, and give it. */
KERNEL_FN RealExp real_exp_divide(RealExp a, RealExp b)
{
    return real_exp_from(a.mantissa / b.mantissa, a.exponent - b.exponent);
}

KERNEL_FN RealExp real_exp_sqrt(RealExp a)
{
    real even = real_choose(integer_has(a.exponent, 1), a.mantissa + a.mantissa, a.mantissa);
    return real_exp_from(real_sqrt(even), a.exponent >> 1);
}

KERNEL_FN ComplexExp floatexp_of_parts(RealExp re, RealExp im)
{
    integer exponent = integer_max(re.exponent, im.exponent);
    return floatexp_make(real_exp_in_units(re, exponent), real_exp_in_units(im, exponent),
                         exponent);
}

/* Writes two numbers. */
KERNEL_FN void floatexp_to_parts(RealExp *parts, ComplexExp a)
{
    parts[0] = real_exp_of(a.mantissa.re, a.exponent);
    parts[1] = real_exp_of(a.mantissa.im, a.exponent);
}

#endif
