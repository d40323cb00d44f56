/* Bilinear approximation (BLA): while delta is far smaller than Z, a run of steps is linear in
 * delta and delta_c, and is taken at once. deep/bla.c builds the table. */
#ifndef KERNELS_ITERATE_BLA_H
#define KERNELS_ITERATE_BLA_H

#include "kernels/iterate/reference_cursor.h"

KERNEL_FN ComplexExp bla_apply_part(Bla bla, ComplexExp delta, ComplexExp offset)
{
    return floatexp_add(
        floatexp_multiply(floatexp_make(bla.a_re, bla.a_im, bla.a_exponent), delta),
        floatexp_multiply(floatexp_make(bla.b_re, bla.b_im, bla.b_exponent), offset));
}

KERNEL_FN ComplexExp bla_apply(GLOBAL const Bla *bla, int formula, ComplexExp delta,
                               ComplexExp offset)
{
    ComplexExp result = bla_apply_part(bla[0], delta, offset);
    if (built_in_mirrors(formula))
        result = floatexp_add(
            result, bla_apply_part(bla[1], floatexp_conjugate(delta), floatexp_conjugate(offset)));
    return floatexp_normal(result);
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
