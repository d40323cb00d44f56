/* The leading bits of a long number, and their rounding to a point of a reference orbit. */
#ifndef DEEP_LEADING_H
#define DEEP_LEADING_H

#include "deep/engine.h"
#include "deep/floatexp.h"

__extension__ typedef __int128 i128;
__extension__ typedef unsigned __int128 u128;

static inline Int128 int128_pack(i128 value)
{
    return (Int128){(uint64_t)value, (int64_t)(value >> 64)};
}

static inline i128 int128_unpack(Int128 value)
{
    return (i128)((u128)value.high << 64 | value.low);
}

LeadingPoint leading_of_fixed(const FixedPoint *z);
void leading_to_fixed(FixedPoint *z, const LeadingPoint *point);

/* Rounds both parts on the last place of a double as large as z, or as 2^least_exponent if that is
 * more. So an error well under that place leaves no trace, even in a part that is nearly 0. */
ComplexExp leading_round(const LeadingPoint *z, int least_exponent);

#endif
