#include "formula/lower.h"

#include "base/util.h"

/* |a|^2 overflows long before a does. So a is first brought near 1, by a power of two, which
 * rounds nothing. */
static int scale_of(Builder *builder, Pair a)
{
    return builder_make(builder, OP_SCALE, a.re, a.im, 0);
}

static Pair times_real(Builder *builder, Pair a, int factor)
{
    int re = builder_multiply(builder, a.re, factor);
    return (Pair){re, builder_multiply(builder, a.im, factor)};
}

Pair lower_constant(Builder *builder, double re, double im)
{
    int real_part = builder_constant(builder, re);
    return (Pair){real_part, builder_constant(builder, im)};
}

Pair lower_input(Builder *builder, int first)
{
    int re = builder_input(builder, first);
    return (Pair){re, builder_input(builder, first + 1)};
}

int lower_pi(Builder *builder)
{
    return builder_symbol(builder, 2 * SYMBOL_PI, PI);
}

Pair lower_conjugate(Builder *builder, Pair a)
{
    return (Pair){a.re, builder_negate(builder, a.im)};
}

Pair lower_negate(Builder *builder, Pair a)
{
    a.re = builder_negate(builder, a.re);
    return lower_conjugate(builder, a);
}

Pair lower_add(Builder *builder, Pair a, Pair b)
{
    int re = builder_add(builder, a.re, b.re);
    return (Pair){re, builder_add(builder, a.im, b.im)};
}

Pair lower_subtract(Builder *builder, Pair a, Pair b)
{
    return lower_add(builder, a, lower_negate(builder, b));
}

Pair lower_scale(Builder *builder, Pair a, double factor)
{
    return times_real(builder, a, builder_constant(builder, factor));
}

Pair lower_multiply(Builder *builder, Pair a, Pair b)
{
    int re = builder_multiply(builder, a.re, b.re);
    re = builder_subtract(builder, re, builder_multiply(builder, a.im, b.im));
    if (a.re == b.re && a.im == b.im)
        return (Pair){re, builder_multiply(builder, builder_scale(builder, a.re, 2), a.im)};
    int im = builder_multiply(builder, a.re, b.im);
    return (Pair){re, builder_add(builder, im, builder_multiply(builder, a.im, b.re))};
}

Pair lower_fma(Builder *builder, Pair a, Pair b, Pair c)
{
    return lower_add(builder, lower_multiply(builder, a, b), c);
}

int lower_dot(Builder *builder, Pair a, Pair b)
{
    int re_product = builder_multiply(builder, a.re, b.re);
    return builder_add(builder, re_product, builder_multiply(builder, a.im, b.im));
}

Pair lower_divide(Builder *builder, Pair a, Pair b)
{
    bool real = pair_is_real(b);
    Pair factor = real ? b : times_real(builder, b, scale_of(builder, b));
    Pair numerator = real ? a : lower_multiply(builder, a, lower_conjugate(builder, factor));
    int denominator = real ? b.re : lower_dot(builder, b, factor);
    int re = builder_divide(builder, numerator.re, denominator);
    return (Pair){re, builder_divide(builder, numerator.im, denominator)};
}

Pair lower_if_negative(Builder *builder, int test, Pair yes, Pair no)
{
    int re = builder_if_negative(builder, test, yes.re, no.re);
    return (Pair){re, builder_if_negative(builder, test, yes.im, no.im)};
}

int lower_modulus(Builder *builder, Pair a)
{
    if (pair_is_real(a))
        return builder_unary(builder, OP_ABS, a.re);
    int unit = scale_of(builder, a);
    Pair scaled = times_real(builder, a, unit);
    return builder_divide(
        builder, builder_unary(builder, OP_SQRT, lower_dot(builder, scaled, scaled)), unit);
}

int lower_nonzero_test(Builder *builder, Pair a)
{
    int re = builder_unary(builder, OP_ABS, a.re);
    return builder_negate(builder, builder_add(builder, re, builder_unary(builder, OP_ABS, a.im)));
}

/* f(a) g(b) */
static int product_of(Builder *builder, OperationKind f, int a, OperationKind g, int b)
{
    int first = builder_unary(builder, f, a);
    return builder_multiply(builder, first, builder_unary(builder, g, b));
}

/* f(Re a) cos(Im a) + i g(Re a) sin(Im a) */
static Pair exponential_form(Builder *builder, OperationKind f, OperationKind g, Pair a)
{
    a.re = builder_unary(builder, OP_SATURATE, a.re);
    int re = product_of(builder, f, a.re, OP_COS, a.im);
    return (Pair){re, product_of(builder, g, a.re, OP_SIN, a.im)};
}

Pair lower_exp(Builder *builder, Pair a)
{
    return exponential_form(builder, OP_EXP, OP_EXP, a);
}

Pair lower_sinh(Builder *builder, Pair a)
{
    return exponential_form(builder, OP_SINH, OP_COSH, a);
}

Pair lower_cosh(Builder *builder, Pair a)
{
    return exponential_form(builder, OP_COSH, OP_SINH, a);
}

/* Far from the imaginary axis it is 1 or -1, but sinh and cosh would overflow. So the real part is
 * clamped to 20 first. */
Pair lower_tanh(Builder *builder, Pair a)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        int bound = builder_constant(builder, sign * 20);
        int beyond = builder_scale(builder, builder_subtract(builder, bound, a.re), sign);
        a.re = builder_if_negative(builder, beyond, bound, a.re);
    }
    Pair numerator = lower_sinh(builder, a);
    return lower_divide(builder, numerator, lower_cosh(builder, a));
}

Pair lower_log(Builder *builder, Pair a)
{
    int re = builder_unary(builder, OP_LOG, lower_modulus(builder, a));
    return (Pair){re, builder_make(builder, OP_ATAN2, a.im, a.re, 0)};
}

/* On the left, the angle is that of -a plus or minus pi. */
Pair lower_continued_log(Builder *builder, Pair a)
{
    int re = builder_unary(builder, OP_LOG, lower_modulus(builder, a));
    Pair right = lower_if_negative(builder, a.re, lower_negate(builder, a), a);
    int angle = builder_make(builder, OP_ATAN2, right.im, right.re, 0);
    int side = builder_unary(builder, OP_SIDE, a.im);
    int half_turn = builder_multiply(builder, side, lower_pi(builder));
    return (Pair){
        re, builder_add(builder, angle, builder_if_negative(builder, a.re, half_turn, VALUE_ZERO))};
}

/* The larger part comes from a sum with no cancellation, and the smaller from the larger. */
Pair lower_sqrt(Builder *builder, Pair a)
{
    int size = lower_modulus(builder, a);
    int sum = builder_add(builder, size, builder_unary(builder, OP_ABS, a.re));
    int large = builder_unary(builder, OP_SQRT, builder_scale(builder, sum, 0.5));
    int quotient = builder_divide(builder, a.im, builder_scale(builder, large, 2));
    int small = builder_if_negative(builder, builder_negate(builder, large), quotient, VALUE_ZERO);
    Pair left = times_real(builder, (Pair){small, large}, builder_unary(builder, OP_SIDE, a.im));
    return lower_if_negative(builder, a.re, left, (Pair){large, small});
}
