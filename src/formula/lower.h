/* Lowers complex arithmetic to operations on real numbers, in a Builder.
 *
 * C leaves the order of a call's arguments open, and the same text must give the same tape from
 * every compiler. So no call has more than one argument that builds something. */
#ifndef FORMULA_LOWER_H
#define FORMULA_LOWER_H

#include "formula/builder.h"

/* A complex number, as two of a builder's values. Zero is 0. */
typedef struct {
    int re, im;
} Pair;

static inline bool pair_is_real(Pair a)
{
    return a.im == VALUE_ZERO;
}

static inline Pair pair_real(int re)
{
    return (Pair){re, VALUE_ZERO};
}

Pair lower_constant(Builder *builder, double re, double im);
Pair lower_input(Builder *builder, int first);

Pair lower_negate(Builder *builder, Pair a);
Pair lower_conjugate(Builder *builder, Pair a);
Pair lower_add(Builder *builder, Pair a, Pair b);
Pair lower_subtract(Builder *builder, Pair a, Pair b);
Pair lower_scale(Builder *builder, Pair a, double factor);
Pair lower_multiply(Builder *builder, Pair a, Pair b);
Pair lower_divide(Builder *builder, Pair a, Pair b);

/* a b + c */
Pair lower_fma(Builder *builder, Pair a, Pair b, Pair c);

Pair lower_if_negative(Builder *builder, int test, Pair yes, Pair no);

/* Re(a conj(b)) */
int lower_dot(Builder *builder, Pair a, Pair b);
int lower_modulus(Builder *builder, Pair a);

/* Negative unless a is 0. */
int lower_nonzero_test(Builder *builder, Pair a);

Pair lower_exp(Builder *builder, Pair a);
Pair lower_sinh(Builder *builder, Pair a);
Pair lower_cosh(Builder *builder, Pair a);
Pair lower_tanh(Builder *builder, Pair a);

/* The principal values. */
Pair lower_log(Builder *builder, Pair a);
Pair lower_sqrt(Builder *builder, Pair a);

/* The same, but continued across the cut if the OP_SIDE of Im a is made to say so. */
Pair lower_continued_log(Builder *builder, Pair a);

/* The index of pi among every formula's symbols. */
enum {
    SYMBOL_PI = 0,
};

int lower_pi(Builder *builder);

#endif
