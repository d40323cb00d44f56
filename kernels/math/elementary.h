/* exp, log, sin and the rest, to within a few units in the last place. They are made of IEEE
 * arithmetic alone and have no branch, so every device and every SIMD lane gives the same bits.
 * Each reduces its argument (Cody and Waite), and then sums a Taylor series. */
#ifndef KERNELS_MATH_ELEMENTARY_H
#define KERNELS_MATH_ELEMENTARY_H

#include "kernels/math/real_exp.h"

/* The first part of each constant is short, so that its product with a whole number is exact. */
#if REAL_BITS == 32
#define ROUNDER 0x1.8p23F
#define LN_2_HIGH 0x1.62e4p-1F
#define LN_2_LOW 0x1.7f7d1cp-20F
#define HALF_PI_HIGH 0x1.92p0F
#define HALF_PI_MIDDLE 0x1.fb4p-12F
#define HALF_PI_LOW 0x1.4442d2p-24F
#else
#define ROUNDER 0x1.8p52
#define LN_2_HIGH 0x1.62e42feep-1
#define LN_2_LOW 0x1.a39ef35793c76p-33
#define HALF_PI_HIGH 0x1.921fb544p0
#define HALF_PI_MIDDLE 0x1.0b4611a6p-34
#define HALF_PI_LOW 0x1.3198a2e037073p-69
#endif

/* One step of Horner's rule, with the coefficient 1 / divisor. fp32 needs fewer. */
#define HORNER(sum, x, divisor) real_fma(sum, x, real_all(LITERAL(1.0) / LITERAL(divisor)))

/* NaN stays. */
KERNEL_FN real real_clamp(real x, scalar bound)
{
    return real_choose(real_below(real_all(bound), x), real_all(bound),
                       real_choose(real_below(x, real_all(-bound)), real_all(-bound), x));
}

/* cosh r and sinh r if `square` is r^2, and cos r and sin r if it is -r^2. |r| is at most pi / 4.
 */
KERNEL_FN Complex even_and_odd_series(real r, real square)
{
#if REAL_BITS == 32
    real even = real_all(0), odd = real_all(0);
#else
    real even =
        HORNER(HORNER(real_all(1 / 20922789888000.), square, 87178291200.), square, 479001600.);
    real odd = HORNER(HORNER(real_all(1 / 1307674368000.), square, 6227020800.), square, 39916800.);
    even = HORNER(even, square, 3628800.);
#endif
    even =
        HORNER(HORNER(HORNER(HORNER(even, square, 40320.), square, 720.), square, 24.), square, 2.);
    odd = HORNER(HORNER(HORNER(HORNER(odd, square, 362880.), square, 5040.), square, 120.), square,
                 6.);
    return complex_make(HORNER(even, square, 1.), real_fma(odd * square, r, r));
}

/* x = octaves ln 2 + r. */
typedef struct {
    integer octaves;
    real cosh_r, sinh_r;
} Exponential;

KERNEL_FN Exponential exponential_of(real x)
{
    x = real_clamp(x, 1 << 20);
    real rounded = real_fma(x, real_all(LITERAL(1.4426950408889634)), real_all(ROUNDER));
    real whole = rounded - real_all(ROUNDER);
    real r = real_fma(whole, real_all(-LN_2_LOW), real_fma(whole, real_all(-LN_2_HIGH), x));
    Complex series = even_and_odd_series(r, r * r);
    Exponential result = {real_bits_apart(real_choose(real_equal(x, x), rounded, real_all(ROUNDER)),
                                          real_all(ROUNDER)),
                          series.re, series.im};
    return result;
}

/* Not in normal form. */
KERNEL_FN RealExp exponential_value(Exponential e)
{
    return real_exp_of(e.cosh_r + e.sinh_r, e.octaves);
}

/* By the rule for a sum. While the octaves are 0 it gives sinh r itself, so nothing cancels. */
KERNEL_FN real exponential_hyperbolic(Exponential e, bool sine)
{
    real up = real_power_of_two(e.octaves - 1), down = real_power_of_two(-1 - e.octaves);
    return real_fma(up + down, sine ? e.sinh_r : e.cosh_r,
                    (up - down) * (sine ? e.cosh_r : e.sinh_r));
}

/* sin(x + turns pi / 2). Where x has no digits left for an angle, it is at least bounded. */
KERNEL_FN real real_sine(real x, int quarter_turns)
{
    real rounded = real_fma(x, real_all(LITERAL(0.63661977236758134)), real_all(ROUNDER));
    real whole = rounded - real_all(ROUNDER);
    real r =
        real_fma(whole, real_all(-HALF_PI_MIDDLE), real_fma(whole, real_all(-HALF_PI_HIGH), x));
    r = real_clamp(real_fma(whole, real_all(-HALF_PI_LOW), r), 1);
    Complex series = even_and_odd_series(r, -r * r);
    integer quadrant = (real_bits_apart(rounded, real_all(ROUNDER)) & 3) + quarter_turns;
    real size = real_choose(integer_has(quadrant, 1), series.re, series.im);
    return real_choose(integer_has(quadrant, 2), -size, size);
}

/* atanh t if `square` is t^2, and atan t if it is -t^2. |t| is at most 0.21. */
KERNEL_FN real inverse_tangent_series(real t, real square)
{
#if REAL_BITS == 32
    real sum = real_all(0);
#else
    real sum = HORNER(HORNER(HORNER(real_all(1 / 21.), square, 19.), square, 17.), square, 15.);
    sum = HORNER(HORNER(sum, square, 13.), square, 11.);
#endif
    sum = HORNER(HORNER(HORNER(HORNER(sum, square, 9.), square, 7.), square, 5.), square, 3.);
    return real_fma(sum * square, t, t);
}

/* For a >= 0. That of 0 is finite, so that a power of 0 is 0 and not NaN. */
KERNEL_FN real real_exp_log(RealExp a)
{
    Mask halves = real_below(real_all(LITERAL(1.4142135623730951)), a.mantissa);
    real m = real_choose(halves, a.mantissa * real_all(0.5F), a.mantissa);
    real octaves = real_of_integer(integer_choose(halves, a.exponent + 1, a.exponent));
    real t = (m - real_all(1)) / (m + real_all(1));
    real half_log = inverse_tangent_series(t, t * t);
    real value = real_fma(octaves, real_all(LN_2_HIGH),
                          real_fma(octaves, real_all(LN_2_LOW), half_log + half_log));
    return real_choose(real_equal(a.mantissa, real_all(0)), real_all(-1e10F), value);
}

/* The angle is taken from the nearest of three slopes in the first octant: 0, 13/32 and 1. A y of
 * -0 counts as 0. */
KERNEL_FN real real_atan2(real y, real x)
{
    Mask steep = real_below(real_abs(x), real_abs(y));
    real rise = real_abs(real_choose(steep, x, y)), run = real_abs(real_choose(steep, y, x));
    Mask low = real_below(rise, run * real_all(0.1953125F));
    low |= real_equal(run, real_all(0));
    Mask high = real_below(run * real_all(0.671875F), rise);
    real slope = real_choose(low, real_all(0), real_choose(high, real_all(1), real_all(0.40625F)));
    real angle = real_choose(low, real_all(0),
                             real_choose(high, real_all(LITERAL(0.78539816339744831)),
                                         real_all(LITERAL(0.38588266939807375))));
    real across = real_fma(slope, rise, run);
    real t = real_fma(-slope, run, rise) /
             real_choose(real_equal(across, real_all(0)), real_all(1), across);
    angle += inverse_tangent_series(t, -t * t);
    angle = real_choose(steep, real_all(LITERAL(1.5707963267948966)) - angle, angle);
    angle = real_choose(real_is_negative(x), real_all(LITERAL(3.1415926535897932)) - angle, angle);
    return real_choose(real_is_negative(y), -angle, angle);
}

#endif
