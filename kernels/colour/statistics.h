/* The terms of the orbit statistics, and their sums. docs/colours.md has the definitions. A point
 * is added as a step leaves it. This serves SIMD vectors too. */
#ifndef KERNELS_COLOUR_STATISTICS_H
#define KERNELS_COLOUR_STATISTICS_H

#include "kernels/math/elementary.h"

/* Bounds on a trap's squared distance. */
#define MIN_TRAP 0x1p-30F
#define MAX_TRAP 0x1p10F

#define TINY_NORM 0x1p-120F /* keeps a quotient finite */

typedef struct {
    real sums[STATISTIC_COUNT];
    Complex previous, before_previous;
} Statistics;

/* As a constant, in a build that has none. */
KERNEL_FN unsigned statistics_wanted(const SliceParams *slice, unsigned kinds)
{
    return WITH_DERIVATIVES ? slice->statistics.kinds & kinds : 0U;
}

KERNEL_FN Statistics statistics_at_start(void)
{
    Statistics statistics;
    UNROLL
    for (int kind = 0; kind < STATISTIC_COUNT; kind++)
        statistics.sums[kind] = real_all(kind < STATISTIC_TRAP ? 0 : MAX_TRAP);
    statistics.previous = statistics.before_previous = complex_zero();
    return statistics;
}

KERNEL_FN real complex_modulus(Complex z)
{
    return real_sqrt(complex_norm(z) + real_all(TINY_NORM));
}

/* 1 / |z|, to five digits. An exact root and quotient would cost several steps of z^2 + c. */
KERNEL_FN real complex_inverse_modulus(Complex z)
{
    real norm = complex_norm(z) + real_all(TINY_NORM);
    real minus_half = norm * real_all(-0.5F);
    real guess = real_inverse_root_guess(norm);
    guess *= real_fma(minus_half * guess, guess, real_all(1.5F));
    return guess * real_fma(minus_half * guess, guess, real_all(1.5F));
}

/* The stripe average (Jussi Härkönen), with sin(k arg z) by Chebyshev's recurrence. */
KERNEL_FN real stripe_term(Complex z, int frequency)
{
    real inverse = complex_inverse_modulus(z);
    real twice_cosine = (z.re + z.re) * inverse;
    real sine = z.im * inverse;
    real before = real_all(0);
    NO_UNROLL
    for (int multiple = 1; multiple < frequency; multiple++) {
        real next = real_fma(twice_cosine, sine, -before);
        before = sine;
        sine = next;
    }
    return real_fma(sine, real_all(0.5F), real_all(0.5F));
}

/* The triangle inequality average (Kerry Mitchell): where |w + c| lies between the least and the
 * most that it could be. It is written so that nothing cancels when w is large. */
KERNEL_FN real triangle_term(Complex z, Complex c)
{
    Complex w = complex_subtract(z, c);
    real a = complex_modulus(w);
    real b = complex_modulus(c);
    real less = real_min(a, b);
    real half_excess = real_fma(w.re, c.re, real_fma(w.im, c.im, real_all(0.5F) * less * less));
    return half_excess / ((complex_modulus(z) + real_max(a, b)) * less) + real_all(0.5F);
}

/* The curvature average (Damien Jones): how sharply the orbit turns. */
KERNEL_FN real curvature_term(const Statistics *statistics, Complex z)
{
    Complex move = complex_subtract(z, statistics->previous);
    Complex before = complex_subtract(statistics->previous, statistics->before_previous);
    Complex turn = complex_multiply(move, complex_conjugate(before));
    return real_atan2(real_abs(turn.im), turn.re) * real_all(LITERAL(0.31830988618379067));
}

/* Exponential smoothing (Ron Barnett). */
KERNEL_FN real exponential_term(const Statistics *statistics, Complex z, bool converges)
{
    Complex move = complex_subtract(z, statistics->previous);
    real size = complex_modulus(complex_choose(mask_all(converges), move, z));
    real power = converges ? real_all(1) / size : size;
    return real_exp_plain(exponential_value(exponential_of(-real_min(power, real_all(40)))));
}

/* The path begins at the first point other than 0. */
KERNEL_FN real length_term(const Statistics *statistics, Complex z)
{
    Mask begins = complex_equal(statistics->previous, complex_zero());
    begins &= complex_equal(statistics->before_previous, complex_zero());
    return real_choose(begins, real_all(0),
                       complex_modulus(complex_subtract(z, statistics->previous)));
}

/* The squared distance. Every orbit of a parameter plane may start at 0, so that is no hit. */
KERNEL_FN real trap_term(Trap trap, Complex z)
{
    Complex from = complex_make(z.re - real_all(trap.re), z.im - real_all(trap.im));
    real square = complex_norm(from);
    if (trap.shape == TRAP_RING) {
        real distance = real_sqrt(square) - real_all(trap.radius);
        square = distance * distance;
    } else if (trap.shape != TRAP_POINT) {
        Complex turned =
            complex_multiply(from, complex_make(real_all(trap.cosine), real_all(-trap.sine)));
        square = turned.im * turned.im;
        if (trap.shape == TRAP_CROSS)
            square = real_min(turned.re * turned.re, square);
    }
    return real_choose(complex_equal(z, complex_zero()), real_all(MAX_TRAP),
                       real_max(real_min(square, real_all(MAX_TRAP)), real_all(MIN_TRAP)));
}

KERNEL_FN real statistic_term(const Statistics *statistics, const StatisticsSpec *spec, int kind,
                              Complex z, Complex c)
{
    if (kind == STATISTIC_STRIPES)
        return stripe_term(z, spec->stripe_frequency);
    if (kind == STATISTIC_TRIANGLE)
        return triangle_term(z, c);
    if (kind == STATISTIC_CURVATURE)
        return curvature_term(statistics, z);
    if (kind == STATISTIC_EXPONENTIAL)
        return exponential_term(statistics, z, spec->converges);
    if (kind == STATISTIC_LENGTH)
        return length_term(statistics, z);
    return trap_term(spec->traps[kind > STATISTIC_TRAP], z);
}

/* Ages a sum, and joins to it one term or a sum of several. */
KERNEL_FN real statistic_join(int kind, real sum, real fade, real added)
{
    return kind < STATISTIC_TRAP ? real_fma(sum, fade, added) : real_min(sum * fade, added);
}

KERNEL_FN void statistics_remember(Statistics *statistics, Complex z, Mask lanes)
{
    statistics->before_previous =
        complex_choose(lanes, statistics->previous, statistics->before_previous);
    statistics->previous = complex_choose(lanes, z, statistics->previous);
}

KERNEL_FN void statistics_add(Statistics *statistics, const SliceParams *slice, Complex z,
                              Complex c, Mask lanes)
{
    if (!statistics_wanted(slice, STATISTICS_OF_ORBIT))
        return;
    const StatisticsSpec *spec = &slice->statistics;
    UNROLL
    for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
        if (!statistics_wanted(slice, 1U << kind))
            continue;
        real sum = statistic_join(kind, statistics->sums[kind], real_all(spec->fades[kind]),
                                  statistic_term(statistics, spec, kind, z, c));
        statistics->sums[kind] = real_choose(lanes, sum, statistics->sums[kind]);
    }
    if (statistics_wanted(slice, STATISTICS_WITH_HISTORY))
        statistics_remember(statistics, z, lanes);
}

/* A plain number, which keeps its angle however small z is. */
KERNEL_FN Complex statistics_point(ComplexExp z)
{
    z = floatexp_normal(z);
    z.exponent = integer_max(z.exponent, integer_all(NATIVE_FLOOR));
    z.exponent = integer_min(z.exponent, integer_all(EXPONENT_BIAS / 4));
    return floatexp_plain(z);
}

KERNEL_FN void statistics_skip(Statistics *statistics, const SliceParams *slice,
                               GLOBAL const BlaStatistics *skipped, Complex c, Mask lanes)
{
    if (statistics_wanted(slice, STATISTICS_WITH_HISTORY)) {
        NO_UNROLL
        for (int point = 0; point < 2; point++)
            statistics_add(statistics, slice,
                           complex_make(real_all(skipped->first[point][0]),
                                        real_all(skipped->first[point][1])),
                           c, lanes);
        for (int point = 0; point < 2; point++)
            statistics_remember(
                statistics,
                complex_make(real_all(skipped->last[point][0]), real_all(skipped->last[point][1])),
                lanes);
    }
    UNROLL
    for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
        if (!statistics_wanted(slice, 1U << kind))
            continue;
        real sum = statistic_join(kind, statistics->sums[kind], real_all(skipped->fades[kind]),
                                  real_all(skipped->values[kind]));
        statistics->sums[kind] = real_choose(lanes, sum, statistics->sums[kind]);
    }
}

/* Whether the look needs this one of the struct's numbers. */
KERNEL_FN bool statistics_use(const SliceParams *slice, int number)
{
    return statistics_wanted(slice, number < STATISTIC_COUNT ? 1U << number
                                                             : (unsigned)STATISTICS_WITH_HISTORY);
}

KERNEL_FN void statistics_keep(Statistics *to, const Statistics *from, const SliceParams *slice,
                               Mask lanes)
{
    if (!statistics_wanted(slice, STATISTICS_OF_ORBIT))
        return;
    UNROLL
    for (int number = 0; number < STATISTIC_NUMBERS; number++)
        ((real *)to)[number] =
            real_choose(lanes, ((const real *)from)[number], ((real *)to)[number]);
}

#endif
