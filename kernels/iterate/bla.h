/* Bilinear approximation (BLA): while delta is far smaller than Z, a run of steps is nearly linear
 * in delta and delta_c, and is taken at once. deep/bla.c builds the table. */
#ifndef KERNELS_ITERATE_BLA_H
#define KERNELS_ITERATE_BLA_H

#include "kernels/iterate/reference_cursor.h"

#ifdef REAL_IS_VECTOR
/* What is read of a Bla here, since each lane has a BLA of its own. */
typedef struct {
    struct {
        integer delta_exponent;
    } range;
    integer a_exponent, b_exponent;
    Complex a, b, square, cube;
} BlaFactors;
#else
typedef Bla BlaFactors;
#endif

KERNEL_FN ComplexExp bla_linear_part(BlaFactors bla, ComplexExp delta, ComplexExp offset)
{
    return floatexp_add(
        floatexp_multiply(floatexp_make(bla.a.re, bla.a.im, bla.a_exponent), delta),
        floatexp_multiply(floatexp_make(bla.b.re, bla.b.im, bla.b_exponent), offset));
}

KERNEL_FN ComplexExp bla_linear(GLOBAL const BlaFactors *bla, bool mirrors, ComplexExp delta,
                                ComplexExp offset)
{
    ComplexExp result = bla_linear_part(bla[0], delta, offset);
    if (mirrors)
        result = floatexp_add(
            result, bla_linear_part(bla[1], floatexp_conjugate(delta), floatexp_conjugate(offset)));
    return floatexp_normal(result);
}

/* x (1 + square t + cube t^2) */
KERNEL_FN ComplexExp bla_series(ComplexExp x, Complex square, Complex cube, Complex t)
{
    Complex excess = complex_multiply(complex_fma(cube, t, square), t);
    return floatexp_of(complex_fma(x.mantissa, excess, x.mantissa), x.exponent);
}

KERNEL_FN ComplexExp bla_apply(GLOBAL const BlaFactors *bla, bool mirrors, ComplexExp delta,
                               ComplexExp offset)
{
    ComplexExp bent = bla_series(delta, complex_make(bla->square.re, bla->square.im),
                                 complex_make(bla->cube.re, bla->cube.im),
                                 floatexp_in_units(delta, bla->range.delta_exponent));
    return bla_linear(bla, mirrors, bent, offset);
}

/* Its derivative in one direction, given those of delta and delta_c. */
KERNEL_FN ComplexExp bla_derivative(GLOBAL const BlaFactors *bla, bool mirrors, ComplexExp delta,
                                    ComplexExp delta_derivative, ComplexExp offset_derivative)
{
    ComplexExp bent =
        bla_series(delta_derivative, complex_make(2 * bla->square.re, 2 * bla->square.im),
                   complex_make(3 * bla->cube.re, 3 * bla->cube.im),
                   floatexp_in_units(delta, bla->range.delta_exponent));
    return bla_linear(bla, mirrors, bent, offset_derivative);
}

/* For a formula with a w, which has no series. It serves the derivatives too. */
KERNEL_FN void bla_apply_pair(GLOBAL const BlaFactors *bla, bool mirrors, ComplexExp *z,
                              ComplexExp *w, ComplexExp offset, Mask lanes)
{
    int entries = mirrors ? 2 : 1;
    ComplexExp next[2];
    UNROLL
    for (int row = 0; row < 2; row++, bla += (mirrors ? 4 : 2))
        next[row] = floatexp_normal(floatexp_add(bla_linear(bla, mirrors, *z, offset),
                                                 bla_linear(bla + entries, mirrors, *w, offset)));
    *z = floatexp_choose(lanes, next[0], *z);
    *w = floatexp_choose(lanes, next[1], *w);
}

KERNEL_FN GLOBAL const Bla *bla_entry(const ReferenceBuffers *reference, int entry)
{
    return (GLOBAL const Bla *)reference->bla_table + entry;
}

/* The table's entry for the longest BLA from the cursor, or 0. */
KERNEL_FN integer bla_longest(const ReferenceBuffers *reference, ReferenceCursor cursor)
{
    return integer_load(reference->bla_index, cursor.index, longest);
}

KERNEL_FN Mask bla_holds(BlaRange range, i64 length, ComplexExp delta, ComplexExp offset,
                         Count max_length)
{
    return integer_at_most(delta.exponent, range.delta_exponent) &
           integer_at_most(offset.exponent, range.offset_exponent) &
           count_at_most(count_all(length), max_length);
}

/* See BlaIndex. */
KERNEL_FN natural bla_threshold(const ReferenceBuffers *reference, ReferenceCursor cursor)
{
    return top_word_load(reference->bla_index, cursor.index, threshold);
}

#endif
