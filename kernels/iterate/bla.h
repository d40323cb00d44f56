/* Bilinear approximation (BLA): while delta is far smaller than Z, a run of steps is nearly linear
 * in delta and delta_c, and is taken at once. deep/bla.c builds the table. */
#ifndef KERNELS_ITERATE_BLA_H
#define KERNELS_ITERATE_BLA_H

#include "kernels/iterate/reference_cursor.h"

KERNEL_FN ComplexExp bla_linear_part(Bla bla, ComplexExp delta, ComplexExp offset)
{
    return floatexp_add(
        floatexp_multiply(floatexp_make(bla.a.re, bla.a.im, bla.a_exponent), delta),
        floatexp_multiply(floatexp_make(bla.b.re, bla.b.im, bla.b_exponent), offset));
}

KERNEL_FN ComplexExp bla_linear(GLOBAL const Bla *bla, int formula, ComplexExp delta,
                                ComplexExp offset)
{
    ComplexExp result = bla_linear_part(bla[0], delta, offset);
    if (built_in_mirrors(formula))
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

KERNEL_FN ComplexExp bla_apply(GLOBAL const Bla *bla, int formula, ComplexExp delta,
                               ComplexExp offset)
{
    ComplexExp bent = bla_series(delta, complex_make(bla->square.re, bla->square.im),
                                 complex_make(bla->cube.re, bla->cube.im),
                                 floatexp_in_units(delta, bla->range.delta_exponent));
    return bla_linear(bla, formula, bent, offset);
}

/* Its derivative in one direction, given those of delta and delta_c. */
KERNEL_FN ComplexExp bla_derivative(GLOBAL const Bla *bla, int formula, ComplexExp delta,
                                    ComplexExp delta_derivative, ComplexExp offset_derivative)
{
    ComplexExp bent =
        bla_series(delta_derivative, complex_make(2 * bla->square.re, 2 * bla->square.im),
                   complex_make(3 * bla->cube.re, 3 * bla->cube.im),
                   floatexp_in_units(delta, bla->range.delta_exponent));
    return bla_linear(bla, formula, bent, offset_derivative);
}

KERNEL_FN GLOBAL const Bla *bla_entry(const ReferenceBuffers *reference, int entry)
{
    return (GLOBAL const Bla *)reference->bla_table + entry;
}

/* The table's entry for the longest BLA from the cursor that holds for this pixel, or 0. */
KERNEL_FN int bla_find(const ReferenceBuffers *reference, ReferenceCursor cursor, ComplexExp delta,
                       ComplexExp offset, i64 max_length)
{
    int entry = reference->bla_index[cursor.index].longest;
    while (entry > 0) {
        GLOBAL const Bla *bla = bla_entry(reference, entry);
        BlaRange range = bla->range;
        if ((delta.exponent <= range.delta_exponent) & (offset.exponent <= range.offset_exponent) &
            (bla->length <= max_length))
            break;
        entry = range.shorter;
    }
    return entry;
}

/* Whether a pixel that has come to the cursor in plain floats should stop there. */
KERNEL_FN bool bla_stops(const ReferenceBuffers *reference, ReferenceCursor cursor, real delta_norm)
{
    return scalar_top_word(delta_norm) < reference->bla_index[cursor.index].threshold;
}

#endif
