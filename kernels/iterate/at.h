/* The approximation transformation (AT, after Zhuoran): near a minibrot, a whole period is one step
 * of w^2 + c', which the tuned direct kernel takes, with its tests for the interior. deep/at.c
 * builds the table. */
#ifndef KERNELS_ITERATE_AT_H
#define KERNELS_ITERATE_AT_H

#include "kernels/iterate/quadratic.h"
#include "kernels/math/floatexp.h"

enum {
    AT_RUN = SHORT_BLOCKS_END + 30 * LONG_BLOCK, /* the most periods in one trip */
    AT_ESCAPE_NORM = 4,                          /* past it, BLA takes over */
    AT_MAX_C_NORM = 32, /* past it, an orbit could come back from far outside within one block */
};

KERNEL_FN Mask at_suits(GLOBAL const At *at, ComplexExp z, ComplexExp offset, Count max_period)
{
    return integer_at_most(at->min_exponent, z.exponent) &
           integer_at_most(z.exponent, at->max_exponent) &
           integer_at_most(offset.exponent, at->offset_exponent) &
           count_at_most(count_all(at->period), max_period);
}

/* From z to w. */
KERNEL_FN Complex at_transform(GLOBAL const At *at, ComplexExp z)
{
    return floatexp_plain(
        floatexp_multiply(floatexp_of(complex_from(at->a), integer_all(at->a_exponent)), z));
}

KERNEL_FN ComplexExp at_transform_back(GLOBAL const At *at, Complex w)
{
    return floatexp_from(complex_multiply(complex_from(at->inverse_a), w),
                         integer_all(-at->a_exponent));
}

/* From a change of c to that of c'. */
KERNEL_FN Complex at_transform_offset(GLOBAL const At *at, ComplexExp offset)
{
    return floatexp_plain(
        floatexp_multiply(floatexp_of(complex_from(at->b), integer_all(at->b_exponent)), offset));
}

/* Whether an orbit that starts at this z, with this c', is known never to escape. */
KERNEL_FN Mask at_known_interior(ComplexExp z, Complex c)
{
    return mask_all(!WITH_DERIVATIVES) & integer_equal(z.exponent, FLOATEXP_ZERO) &
           real_below(quadratic_known_interior(c), real_all(0));
}

KERNEL_FN int at_max_periods(GLOBAL const At *at, i64 steps_left)
{
    i64 periods = steps_left / at->period;
    return periods < AT_RUN ? (int)periods : AT_RUN;
}

KERNEL_FN Mask at_refuses(Complex c)
{
    return real_above_or_nan(complex_norm(c), real_all(AT_MAX_C_NORM));
}

#endif
