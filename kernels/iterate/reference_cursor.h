/* A pixel's position on the reference orbit. Nothing else knows how the orbit is stored. A pixel
 * only ever moves forwards, or back to the critical point. */
#ifndef KERNELS_ITERATE_REFERENCE_CURSOR_H
#define KERNELS_ITERATE_REFERENCE_CURSOR_H

#include "kernels/math/floatexp.h"

typedef struct {
    int index;
} ReferenceCursor;

KERNEL_FN ReferenceCursor cursor_at(int index)
{
    ReferenceCursor cursor = {index};
    return cursor;
}

/* To the next stored point. */
KERNEL_FN void cursor_advance(ReferenceCursor *cursor)
{
    cursor->index++;
}

/* The steps that this takes. Only fp64 orbits are compressed. */
KERNEL_FN int cursor_gap(ReferenceCursor cursor, const ReferenceBuffers *reference)
{
    return REAL_BITS == 64 ? reference->info[cursor.index].gap : 1;
}

/* To the start of the critical orbit, where Z is 0. */
KERNEL_FN void cursor_rebase(ReferenceCursor *cursor, const SliceParams *slice)
{
    cursor->index = slice->reference.critical_start;
}

KERNEL_FN bool cursor_is_rebased(ReferenceCursor cursor, const SliceParams *slice)
{
    return cursor.index == slice->reference.critical_start;
}

KERNEL_FN bool cursor_at_end(ReferenceCursor cursor, const SliceParams *slice)
{
    return (cursor.index == slice->reference.centre_end) |
           (cursor.index == slice->reference.critical_end);
}

/* Z as a plain number. Where it is too small for one, only its mantissa. */
KERNEL_FN Complex cursor_native(ReferenceCursor cursor, const ReferenceBuffers *reference)
{
    OrbitPoint point = ((GLOBAL const OrbitPoint *)reference->points)[cursor.index];
    return complex_make(point.re, point.im);
}

KERNEL_FN ComplexExp cursor_value(ReferenceCursor cursor, const ReferenceBuffers *reference)
{
    return floatexp_of(cursor_native(cursor, reference), reference->info[cursor.index].exponent);
}

/* Im Z^2, for a formula that folds. */
KERNEL_FN ComplexExp cursor_fold(ReferenceCursor cursor, const ReferenceBuffers *reference,
                                 const SliceParams *slice)
{
    return cursor_value(cursor_at(slice->reference.critical_end + 1 + cursor.index), reference);
}

#endif
