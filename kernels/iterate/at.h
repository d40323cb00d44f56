/* The approximation transformation (AT, after Zhuoran): near a minibrot, a whole period is one step
 * of w^2 + c', which the tuned direct kernel takes, with its tests for the interior. deep/at.c
 * builds the table. */
#ifndef KERNELS_ITERATE_AT_H
#define KERNELS_ITERATE_AT_H

#include "kernels/iterate/direct.h"
#include "kernels/math/floatexp.h"

enum {
    AT_RUN = SHORT_BLOCKS_END + 30 * LONG_BLOCK, /* the most periods in one trip */
    AT_ESCAPE_NORM = 4,                          /* past it, BLA takes over */
};

/* The table's entry for the longest period that suits this z, or -1. */
KERNEL_FN int at_find(const SliceParams *slice, const ReferenceBuffers *reference, ComplexExp z,
                      ComplexExp offset, i64 max_period)
{
    int entry = slice->reference.at_count - 1;
    NO_UNROLL
    for (; entry >= 0; entry--) {
        GLOBAL const At *at = reference->at_table + entry;
        if ((z.exponent >= at->min_exponent) & (z.exponent <= at->max_exponent) &
            (offset.exponent <= at->offset_exponent) & (at->period <= max_period))
            break;
    }
    return entry;
}

/* From z to w. */
KERNEL_FN Complex at_transform(GLOBAL const At *at, ComplexExp z)
{
    return floatexp_in_units(floatexp_multiply(floatexp_of(complex_from(at->a), at->a_exponent), z),
                             0);
}

KERNEL_FN ComplexExp at_transform_back(GLOBAL const At *at, Complex w)
{
    return floatexp_from(complex_multiply(complex_from(at->inverse_a), w), -at->a_exponent);
}

/* From a change of c to that of c'. */
KERNEL_FN Complex at_transform_offset(GLOBAL const At *at, ComplexExp offset)
{
    return floatexp_in_units(
        floatexp_multiply(floatexp_of(complex_from(at->b), at->b_exponent), offset), 0);
}

KERNEL_FN DirectPixel at_begin(GLOBAL const At *at, ComplexExp z, ComplexExp offset)
{
    DirectPixel pixel;
    pixel.orbit.z = at_transform(at, z);
    pixel.parameter.c = complex_add(complex_from(at->c), at_transform_offset(at, offset));
    pixel.half_c_im = pixel.parameter.c.im * 0.5F;
    pixel.formula = FORMULA_QUADRATIC;
    pixel.n = 0;
    pixel.cycles = !WITH_DERIVATIVES && z.exponent == FLOATEXP_ZERO &&
                   quadratic_known_interior(pixel.parameter.c) < 0;
#if WITH_DERIVATIVES
    pixel.orbit.min_norm = AT_ESCAPE_NORM;
#endif
    return pixel;
}

KERNEL_FN void at_iterate(DirectPixel *pixel, i64 periods_left)
{
    /* With a larger c', an orbit could come back from far outside within one block. */
    const scalar max_c_norm = 32;
    SliceParams bounds;
    scalar_from(bounds.escape_norm) = AT_ESCAPE_NORM;
    scalar_from(bounds.safe_norm) = AT_ESCAPE_NORM;
    if (!pixel->cycles && complex_norm(pixel->parameter.c) <= max_c_norm)
        iterate_unrolled(pixel, &bounds, periods_left < AT_RUN ? (int)periods_left : AT_RUN);
}

#endif
