/* A complex number in fixed point, as digits that are narrower than a word. The bits left over hold
 * sums of products, so that carries can wait until the end of a step. */
#ifndef DEEP_ENGINES_RADIX_H
#define DEEP_ENGINES_RADIX_H

#include "deep/leading.h"

#include <stddef.h>

typedef struct {
    int width;     /* in bits */
    int point;     /* the bits after the point in the first digit, which is the highest */
    int64_t bias;  /* is added to the first digit */
    bool balanced; /* digits lie on both sides of 0; if not, only the first may be negative */
} Radix;

typedef struct {
    int64_t *re, *im;
    int count;
    Radix format;
} RadixPoint;

void radix_from_fixed(RadixPoint *to, const FixedPoint *from);
void radix_to_fixed(FixedPoint *to, const RadixPoint *from);

/* The first digits of z: those with `bits` bits after the point, or all that there are. */
static inline RadixPoint radix_upper(RadixPoint z, long bits)
{
    long count = bits > z.format.point ? (bits - z.format.point - 1) / z.format.width + 2 : 1;
    z.count = count < z.count ? (int)count : z.count;
    return z;
}

LeadingPoint radix_leading(const RadixPoint *z);

/* Three digits, moved up by `shift` from where the first would fill a word. */
static inline Int128 three_digits(const int64_t *digits, Radix format, int shift)
{
    uint64_t first = (uint64_t)(digits[0] - format.bias), third = (uint64_t)digits[2];
    uint64_t second = (uint64_t)digits[1] << (64 - format.width) | third >> (2 * format.width - 64);
    third <<= 128 - 2 * format.width;
    return (Int128){second << shift | third >> 1 >> (63 - shift),
                    (int64_t)(first << shift | second >> 1 >> (63 - shift))};
}

/* The same, and mostly quicker, for at least three wide digits that are not balanced. */
static inline LeadingPoint radix_leading_of_wide(const RadixPoint *z, Radix format)
{
    int64_t re = z->re[0] - format.bias, im = z->im[0] - format.bias;
    int length = bit_length((uint64_t)((re ^ re >> 63) | (im ^ im >> 63)));
    if (length + 2 * format.width < MAX_LEADING_BITS)
        return radix_leading(z);
    int shift = MAX_LEADING_BITS - 64 - length;
    return (LeadingPoint){three_digits(z->re, format, shift), three_digits(z->im, format, shift),
                          -format.point - 64 - shift};
}

#endif
