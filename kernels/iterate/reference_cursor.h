/* A pixel's position on the reference orbit. For z^2 + c, nothing else knows how the orbit is
 * stored. A pixel only ever moves forwards, or back to the critical point. */
#ifndef KERNELS_ITERATE_REFERENCE_CURSOR_H
#define KERNELS_ITERATE_REFERENCE_CURSOR_H

#include "kernels/math/floatexp.h"

typedef struct {
    integer index;
} ReferenceCursor;

KERNEL_FN ReferenceCursor cursor_at(integer index)
{
    ReferenceCursor cursor = {index};
    return cursor;
}

/* To the next stored point. */
KERNEL_FN void cursor_advance(ReferenceCursor *cursor, Mask lanes)
{
    cursor->index = integer_choose(lanes, cursor->index + 1, cursor->index);
}

/* The steps that this takes. Only fp64 orbits are compressed. */
KERNEL_FN integer cursor_gap(ReferenceCursor cursor, const ReferenceBuffers *reference)
{
    return REAL_BITS == 64 ? integer_load(reference->info, cursor.index, gap) : integer_all(1);
}

/* To the start of the critical orbit, where Z is 0. */
KERNEL_FN void cursor_rebase(ReferenceCursor *cursor, const SliceParams *slice, Mask lanes)
{
    cursor->index = integer_choose(lanes, slice->reference.critical_start, cursor->index);
}

KERNEL_FN Mask cursor_is_rebased(ReferenceCursor cursor, const SliceParams *slice)
{
    return integer_equal(cursor.index, slice->reference.critical_start);
}

KERNEL_FN Mask cursor_at_end(ReferenceCursor cursor, const SliceParams *slice)
{
    return integer_equal(cursor.index, slice->reference.centre_end) |
           integer_equal(cursor.index, slice->reference.critical_end);
}

/* Z as a plain number. Where it is too small for one, only its mantissa. */
KERNEL_FN Complex cursor_native(ReferenceCursor cursor, const ReferenceBuffers *reference)
{
    return complex_load((GLOBAL const OrbitPoint *)reference->points, cursor.index);
}

KERNEL_FN ComplexExp cursor_value(ReferenceCursor cursor, const ReferenceBuffers *reference)
{
    return floatexp_of(cursor_native(cursor, reference),
                       integer_load(reference->info, cursor.index, exponent));
}

#endif
