/* The meaning of a tape's operations, in plain floats and in floatexp. */
#ifndef KERNELS_MATH_EVAL_OP_H
#define KERNELS_MATH_EVAL_OP_H

#include "kernels/math/elementary.h"

/* Where OP_SATURATE stops. In fp64 there is room for a product of two such exponentials. */
#define MAX_EXP_ARGUMENT(bits) ((bits) == 32 ? 85 : 300)

KERNEL_FN real real_side(real a)
{
    return real_choose(real_is_negative(a), real_all(-1), real_all(1));
}

/* So small that sin a, sinh a and atan a round to a. */
KERNEL_FN Mask is_own_sine(RealExp a)
{
    return integer_below(a.exponent, -MANTISSA_BITS / 2 - 2);
}

/* Far out, sinh and cosh are half an exponential, which may be too large for a plain float. */
KERNEL_FN RealExp eval_hyperbolic(RealExp a, bool sine)
{
    Exponential e = exponential_of(real_abs(real_exp_plain(a)));
    Mask far = integer_below(MANTISSA_BITS, e.octaves);
    real size = real_choose(far, exponential_value(e).mantissa, exponential_hyperbolic(e, sine));
    size = real_choose(mask_all(sine) & real_is_negative(a.mantissa), -size, size);
    return real_exp_choose(mask_all(sine) & is_own_sine(a), a,
                           real_exp_from(size, integer_choose(far, e.octaves - 1, 0)));
}

KERNEL_FN RealExp eval_atan2(RealExp y, RealExp x)
{
    ComplexExp z = floatexp_of_parts(x, y);
    RealExp slope = real_exp_divide(y, x);
    real angle = real_atan2(real_abs(z.mantissa.im), z.mantissa.re);
    Mask flat = is_own_sine(slope);
    return real_exp_choose(
        real_below(real_all(0), x.mantissa) & flat, slope,
        real_exp_from_plain(real_choose(real_is_negative(y.mantissa), -angle, angle)));
}

KERNEL_FN RealExp eval_sine(RealExp a, bool sine)
{
    return real_exp_choose(mask_all(sine) & is_own_sine(a), a,
                           real_exp_from_plain(real_sine(real_exp_plain(a), !sine)));
}

KERNEL_FN RealExp eval_exp(RealExp a)
{
    a = exponential_value(exponential_of(real_exp_plain(a)));
    return real_exp_from(a.mantissa, a.exponent);
}

/* Each has two functions of its own, since a compiler is slow to inline a switch and then fold it.
 */
#define OPERATION(kind, plain, floatexp)                                    \
    KERNEL_FN real eval_plain_##kind(real a, real b, real c)                \
    {                                                                       \
        (void)b, (void)c;                                                   \
        return plain;                                                       \
    }                                                                       \
    KERNEL_FN RealExp eval_floatexp_##kind(RealExp a, RealExp b, RealExp c) \
    {                                                                       \
        (void)a, (void)b, (void)c;                                          \
        return floatexp;                                                    \
    }

OPERATION(OP_NORMALISE, a, real_exp_normal(a))
OPERATION(OP_NEGATE, -a, real_exp_of(-a.mantissa, a.exponent))
OPERATION(OP_SATURATE, real_clamp(a, MAX_EXP_ARGUMENT(REAL_BITS)), a)
OPERATION(OP_ABS, real_abs(a), real_exp_of(real_abs(a.mantissa), a.exponent))
OPERATION(OP_SIDE, real_side(a), real_exp_of(real_side(a.mantissa), integer_all(0)))
OPERATION(OP_SQRT, real_sqrt(a), real_exp_sqrt(a))
OPERATION(OP_EXP, real_exp_plain(exponential_value(exponential_of(a))), eval_exp(a))
OPERATION(OP_LOG, real_exp_log(real_exp_from_plain(a)), real_exp_from_plain(real_exp_log(a)))
OPERATION(OP_SIN, real_sine(a, 0), eval_sine(a, true))
OPERATION(OP_COS, real_sine(a, 1), eval_sine(a, false))
OPERATION(OP_SINH, exponential_hyperbolic(exponential_of(a), true), eval_hyperbolic(a, true))
OPERATION(OP_COSH, exponential_hyperbolic(exponential_of(a), false), eval_hyperbolic(a, false))
OPERATION(OP_ADD, a + b, real_exp_add(a, b))
OPERATION(OP_MULTIPLY, a *b, real_exp_multiply(a, b))
OPERATION(OP_SCALE,
          real_normal_power_of_two(-integer_min(real_larger_exponent(a, b), EXPONENT_BIAS - 1)),
          real_exp_of(real_all(1), integer_all(0)))
OPERATION(OP_FLIP, real_flip(a, b), real_exp_of(real_flip(a.mantissa, b.mantissa), a.exponent))
OPERATION(OP_MAX, real_max(a, b),
          real_exp_choose(
              real_is_negative(real_exp_add(a, real_exp_of(-b.mantissa, b.exponent)).mantissa), b,
              a))
OPERATION(OP_DIVIDE, a / b, real_exp_divide(a, b))
OPERATION(OP_ATAN2, real_atan2(a, b), eval_atan2(a, b))
OPERATION(OP_FMA, real_fma(a, b, c), real_exp_add(real_exp_multiply(a, b), c))
OPERATION(OP_IF_NEGATIVE, real_choose(real_is_negative(a), b, c),
          real_exp_choose(real_is_negative(a.mantissa), b, c))

#endif
