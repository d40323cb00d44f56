/* The leading bits of a long number, and their rounding to a point of a reference orbit. */
#ifndef DEEP_LEADING_H
#define DEEP_LEADING_H

#include "deep/engine.h"
#include "deep/floatexp.h"

#include <float.h>

enum {
    MAX_LEADING_BITS = 124,
};

__extension__ typedef __int128 i128;
__extension__ typedef unsigned __int128 u128;

static inline Int128 int128_pack(i128 value)
{
    return (Int128){(uint64_t)value, (int64_t)(value >> 64)};
}

static inline u128 int128_size(Int128 value)
{
    u128 sign = (u128)(i128)(value.high >> 63);
    return (((u128)value.high << 64 | value.low) ^ sign) - sign;
}

/* 1 for 0. */
static inline int bit_length(u128 value)
{
    return value >> 64 ? 128 - __builtin_clzll((uint64_t)(value >> 64))
                       : 64 - __builtin_clzll((uint64_t)value | 1);
}

/* In bits, of the larger part. */
static inline long fixed_length(const FixedPoint *z)
{
    return (long)mpz_sizeinbase(mpz_cmpabs(z->re, z->im) > 0 ? z->re : z->im, 2);
}

LeadingPoint leading_of_fixed(const FixedPoint *z);
void leading_to_fixed(FixedPoint *z, const LeadingPoint *point);

/* size / 2^place, to the nearest whole number, which must fit. */
static inline int64_t round_at(u128 size, int place)
{
    /* A little under a half, so that no short binary fraction, such as an early point of the orbit
     * of 1/4, is a tie that the least error would decide. */
    const uint64_t half = 0x7ffffffff3c6ef37;
    u128 scaled = place > 127 ? 0 : place >= 64 ? size >> (place - 64) : size << (64 - place);
    return (int64_t)((scaled + half) >> 64);
}

ComplexExp leading_round_any(const LeadingPoint *z, int least_exponent);

/* Rounds both parts on the last place of a double as large as z, or as 2^least_exponent if that is
 * more. So an error well under that place leaves no trace, even in a part that is nearly 0. */
static inline ComplexExp leading_round(const LeadingPoint *z, int least_exponent)
{
    const int place = MAX_LEADING_BITS - DBL_MANT_DIG;
    int64_t x = round_at(int128_size(z->re), place), y = round_at(int128_size(z->im), place);
    int exponent = z->exponent + MAX_LEADING_BITS - 1;
    int64_t larger = x > y ? x : y, one = INT64_C(1) << (DBL_MANT_DIG - 1);
    if (larger <= one || larger >= 2 * one || exponent < least_exponent)
        return leading_round_any(z, least_exponent);
    int64_t x_sign = z->re.high >> 63, y_sign = z->im.high >> 63;
    return floatexp_make((double)((x ^ x_sign) - x_sign) * DBL_EPSILON,
                         (double)((y ^ y_sign) - y_sign) * DBL_EPSILON, exponent);
}

/* Whether an engine can take the step from this point. */
static inline bool leading_in_range(const LeadingPoint *z)
{
    return leading_round(z, FLOATEXP_ZERO).exponent < RANGE_EXPONENT;
}

#endif
