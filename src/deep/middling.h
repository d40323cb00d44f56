/* Complex floating point with about 290 bits: the middling precision at which an orbit is kept. */
#ifndef DEEP_MIDDLING_H
#define DEEP_MIDDLING_H

#include "deep/leading.h"
#include "scene/decimal.h"

enum {
    MIDDLING_WIDTH = 60,    /* of a digit */
    MIDDLING_TOP_BITS = 58, /* in the first digit of the larger part, in normal form */
    MIDDLING_BITS = 288,    /* that an operation leaves right, of the size of what went into it */
};

/* The results are in normal form, and so must the operands be. */
MiddlingPoint middling_of_fixed(const FixedPoint *z);
MiddlingPoint middling_of_difference(const Point *a, const Point *b);
void middling_add(MiddlingPoint *sum, const MiddlingPoint *a, const MiddlingPoint *b);

/* delta <- (2 z + delta) delta + offset */
void middling_perturbed_step(MiddlingPoint *delta, const MiddlingPoint *z,
                             const MiddlingPoint *offset);

LeadingPoint middling_leading(const MiddlingPoint *z);

/* About log2 |z|. */
static inline int middling_size(const MiddlingPoint *z)
{
    return z->exponent + MIDDLING_TOP_BITS;
}

#endif
