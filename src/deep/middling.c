#include "deep/middling.h"

#include "deep/engines/radix.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

enum {
    LAST = MIDDLING_DIGITS - 1,
    ALL_BITS = MIDDLING_DIGITS * MIDDLING_WIDTH,
};

static const int64_t MASK = (INT64_C(1) << MIDDLING_WIDTH) - 1;
static const MiddlingPoint ZERO = {.exponent = FLOATEXP_ZERO};

INLINE void carry(int64_t *digits)
{
    UNROLLED
    for (int index = LAST; index > 0; index--) {
        digits[index - 1] += digits[index] >> MIDDLING_WIDTH;
        digits[index] &= MASK;
    }
}

INLINE void shift_up(int64_t *digits, int shift)
{
    UNROLLED
    for (int index = 0; index < MIDDLING_DIGITS; index++) {
        int64_t moved = (int64_t)((uint64_t)digits[index] << shift);
        digits[index] = (index > 0 ? moved & MASK : moved) |
                        (index < LAST ? digits[index + 1] >> (MIDDLING_WIDTH - shift) : 0);
    }
}

/* sum += digits / 2^shift */
INLINE void add_shifted(int64_t *sum, const int64_t *digits, int shift)
{
    int skipped = shift / MIDDLING_WIDTH, rest = shift % MIDDLING_WIDTH;
    int64_t spilt = 0;
    for (int index = skipped; index < MIDDLING_DIGITS; index++) {
        int64_t digit = digits[index - skipped];
        sum[index] += spilt + (digit >> rest);
        spilt = (int64_t)((uint64_t)digit << (MIDDLING_WIDTH - rest)) & MASK;
    }
}

INLINE void add_into(MiddlingPoint *sum, const MiddlingPoint *smaller)
{
    int shift = sum->exponent - smaller->exponent;
    if (shift < ALL_BITS) {
        add_shifted(sum->re, smaller->re, shift);
        add_shifted(sum->im, smaller->im, shift);
    }
}

INLINE int top_length(const MiddlingPoint *z)
{
    return bit_length((uint64_t)((z->re[0] ^ z->re[0] >> 63) | (z->im[0] ^ z->im[0] >> 63)));
}

/* The digits must have been carried. */
INLINE void normalise(MiddlingPoint *z)
{
    int shift = MIDDLING_TOP_BITS - top_length(z);
    if (shift < 0) {
        MiddlingPoint smaller = *z;
        *z = (MiddlingPoint){.exponent = smaller.exponent - shift};
        add_into(z, &smaller);
        return;
    }
    for (int moved = 0; moved < ALL_BITS && z->exponent > FLOATEXP_ZERO / 2; moved += shift) {
        shift_up(z->re, shift);
        shift_up(z->im, shift);
        z->exponent -= shift;
        if (shift < MIDDLING_TOP_BITS - 1)
            return;
        shift = MIDDLING_TOP_BITS - top_length(z);
    }
    *z = ZERO;
}

/* Neither carried nor normalised. */
INLINE MiddlingPoint plain_sum(const MiddlingPoint *a, const MiddlingPoint *b)
{
    MiddlingPoint sum = a->exponent >= b->exponent ? *a : *b;
    add_into(&sum, a->exponent >= b->exponent ? b : a);
    return sum;
}

void middling_add(MiddlingPoint *sum, const MiddlingPoint *a, const MiddlingPoint *b)
{
    *sum = plain_sum(a, b);
    carry(sum->re);
    carry(sum->im);
    normalise(sum);
}

/* A short product, by Gauss's three multiplications. It is carried. */
INLINE MiddlingPoint product_of(const MiddlingPoint *a, const MiddlingPoint *b)
{
    int64_t a_sum[MIDDLING_DIGITS], a_difference[MIDDLING_DIGITS], b_sum[MIDDLING_DIGITS];
    UNROLLED
    for (int index = 0; index < MIDDLING_DIGITS; index++) {
        a_sum[index] = a->re[index] + a->im[index];
        a_difference[index] = a->im[index] - a->re[index];
        b_sum[index] = b->re[index] + b->im[index];
    }
    MiddlingPoint product = {.exponent = a->exponent + b->exponent + MIDDLING_WIDTH};
    i128 re = 0, im = 0;
    UNROLLED
    for (int column = LAST; column >= 0; column--) {
        i128 both = 0;
        UNROLLED
        for (int index = 0; index <= column; index++)
            both += (i128)a->re[index] * b_sum[column - index];
        re += both;
        im += both;
        UNROLLED
        for (int index = 0; index <= column; index++)
            re -= (i128)a_sum[index] * b->im[column - index];
        UNROLLED
        for (int index = 0; index <= column; index++)
            im += (i128)a_difference[index] * b->re[column - index];
        if (column < LAST) {
            product.re[column + 1] = (int64_t)re & MASK;
            product.im[column + 1] = (int64_t)im & MASK;
        }
        re >>= MIDDLING_WIDTH;
        im >>= MIDDLING_WIDTH;
    }
    product.re[0] = (int64_t)re;
    product.im[0] = (int64_t)im;
    return product;
}

void middling_perturbed_step(MiddlingPoint *delta, const MiddlingPoint *z,
                             const MiddlingPoint *offset)
{
    MiddlingPoint factor = *z;
    factor.exponent++;
    if (delta->exponent > factor.exponent - ALL_BITS)
        factor = plain_sum(&factor, delta);
    MiddlingPoint product = product_of(&factor, delta);
    normalise(&product);
    if (offset->exponent > product.exponent - ALL_BITS)
        middling_add(delta, &product, offset);
    else
        *delta = product;
}

static RadixPoint digits_of(MiddlingPoint *z)
{
    return (RadixPoint){
        z->re, z->im, MIDDLING_DIGITS, {.width = MIDDLING_WIDTH, .point = -z->exponent}};
}

MiddlingPoint middling_of_fixed(const FixedPoint *z)
{
    long length = fixed_length(z);
    MiddlingPoint point = {.exponent = (int)(length - z->bits - MIDDLING_TOP_BITS)};
    RadixPoint digits = digits_of(&point);
    radix_from_fixed(&digits, z);
    normalise(&point);
    return point;
}

MiddlingPoint middling_of_difference(const Point *a, const Point *b)
{
    Point difference;
    point_init(&difference);
    point_add(&difference, a, -1, b);
    double size = fmax(decimal_log2(&difference.re), decimal_log2(&difference.im));
    FixedPoint fixed = {.bits = isinf(size) ? 0 : ALL_BITS - (long)size};
    mpz_inits(fixed.re, fixed.im, NULL);
    MPFR_DECL_INIT(part, ALL_BITS);
    for (int index = 0; index < 2; index++) {
        decimal_to_mpfr(part, index ? &difference.im : &difference.re);
        mpfr_mul_2si(part, part, fixed.bits, MPFR_RNDN);
        mpfr_get_z(index ? fixed.im : fixed.re, part, MPFR_RNDN);
    }
    MiddlingPoint point = middling_of_fixed(&fixed);
    mpz_clears(fixed.re, fixed.im, NULL);
    point_destroy(&difference);
    return point;
}

LeadingPoint middling_leading(const MiddlingPoint *z)
{
    MiddlingPoint copy = *z;
    RadixPoint digits = digits_of(&copy);
    return radix_leading_of_wide(&digits, digits.format);
}
