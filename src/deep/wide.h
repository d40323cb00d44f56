/* Complex floating point with about 290 bits: the middling precision at which an orbit is kept. */
#ifndef DEEP_WIDE_H
#define DEEP_WIDE_H

#include "deep/leading.h"
#include "scene/decimal.h"

enum {
    WIDE_WIDTH = 60,    /* of a digit */
    WIDE_TOP_BITS = 58, /* in the first digit of the larger part, in normal form */
    WIDE_BITS = 288,    /* that an operation leaves right, of the size of what went into it */
};

/* The results are in normal form, and so must the operands be. */
WidePoint wide_of_fixed(const FixedPoint *z);
WidePoint wide_of_difference(const Point *a, const Point *b);
void wide_add(WidePoint *sum, const WidePoint *a, const WidePoint *b);

/* delta <- (2 z + delta) delta + offset */
void wide_perturbed_step(WidePoint *delta, const WidePoint *z, const WidePoint *offset);

LeadingPoint wide_leading(const WidePoint *z);

/* About log2 |z|. */
static inline int wide_size(const WidePoint *z)
{
    return z->exponent + WIDE_TOP_BITS;
}

#endif
