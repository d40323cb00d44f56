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

/* With at least `bits` bits after the point, or all that there are. */
void radix_to_fixed(FixedPoint *to, const RadixPoint *from, long bits);

static inline LeadingPoint radix_leading(const RadixPoint *z, Radix format)
{
    i128 re = z->re[0] - format.bias, im = z->im[0] - format.bias;
    int exponent = -format.point;
    for (int index = 1; index < z->count; index++) {
        int room = MAX_LEADING_BITS - bit_length((u128)((re < 0 ? ~re : re) | (im < 0 ? ~im : im)));
        if (room < format.width) {
            re = (i128)((u128)re << (room & 63)) + (z->re[index] >> (format.width - room));
            im = (i128)((u128)im << (room & 63)) + (z->im[index] >> (format.width - room));
            exponent -= room;
            break;
        }
        re = (i128)((u128)re << format.width) + z->re[index];
        im = (i128)((u128)im << format.width) + z->im[index];
        exponent -= format.width;
        if (room <= format.width + 1)
            break;
    }
    return (LeadingPoint){int128_pack(re), int128_pack(im), exponent};
}

#endif
