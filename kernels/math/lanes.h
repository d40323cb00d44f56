/* What perturbation needs beside `real`, so that the same source serves one pixel and a SIMD vector
 * with a pixel in each lane. A comparison gives a Mask, and a choice takes the place of a branch.
 * These are for one pixel; src/device/cpu/routines/vector.h has those for vectors. */
#ifndef KERNELS_MATH_LANES_H
#define KERNELS_MATH_LANES_H

#include "kernels/math/complex.h"

#ifndef REAL_IS_VECTOR

typedef bool Mask; /* combined with &, | and ^ */
typedef int integer;
typedef unsigned natural;
typedef float single; /* a real that has been rounded to a float */
typedef i64 Count;

#define mask_all(truth) (truth)
#define mask_not(mask) (!(mask))
#define mask_any(mask) (mask)

#define real_lane(x, lane) (&(x))[lane]
#define real_below(a, b) ((a) < (b))
#define real_above_or_nan(a, b) (!((a) <= (b)))
#define real_equal(a, b) ((a) == (b))
#define real_choose(mask, yes, no) ((mask) ? (yes) : (no))
#define real_sqrt scalar_math(sqrt)
#define real_of_integer(x) ((real)(x))
#define real_bits_apart(a, b) ((int)(scalar_to_bits(a) - scalar_to_bits(b)))
#define real_to_single(x) ((float)(x))
#define real_larger_exponent(a, b) int_max(scalar_exponent(a), scalar_exponent(b))
#define real_top_word scalar_top_word
#define real_power_of_two scalar_power_of_two
#define real_small_power_of_two scalar_power_of_two  /* for an exponent of at most 0 */
#define real_normal_power_of_two scalar_power_of_two /* for one in the normal range */

/* Where an integer is expected, an int constant will do too. */
#define integer_all(x) (x)
#define integer_min int_min
#define integer_max int_max
#define integer_below(a, b) ((a) < (b))
#define integer_at_most(a, b) ((a) <= (b))
#define integer_equal(a, b) ((a) == (b))
#define integer_choose(mask, yes, no) ((mask) ? (yes) : (no))
#define integer_in_first(mask, x) (x) /* an int, from the first of these lanes */
#define integer_load(array, index, field) ((array)[index].field)

#define natural_below(a, b) ((a) < (b))
#define top_word_load(array, index, field) ((array)[index].field)

#define count_all(x) (x)
#define count_of(x) ((i64)(x))
#define count_subtract(a, b) ((a) - (b))
#define count_at_most(a, b) ((a) <= (b))
#define count_is_zero(count) ((count) == 0)
#define count_capped(count, cap) ((count) < (cap) ? (int)(count) : (cap))

KERNEL_FN Complex complex_load(GLOBAL const OrbitPoint *points, int index)
{
    OrbitPoint point = points[index];
    return complex_make(point.re, point.im);
}

#endif

KERNEL_FN Complex complex_choose(Mask mask, Complex yes, Complex no)
{
    return complex_make(real_choose(mask, yes.re, no.re), real_choose(mask, yes.im, no.im));
}

KERNEL_FN real real_max(real a, real b)
{
    return real_choose(real_below(b, a), a, b);
}

KERNEL_FN Mask real_is_negative(real a)
{
    return real_below(a, real_all(0));
}

KERNEL_FN Mask integer_has(integer flags, int flag)
{
    return mask_not(integer_equal(flags & flag, 0));
}

KERNEL_FN Mask complex_equal(Complex a, Complex b)
{
    return real_equal(a.re, b.re) & real_equal(a.im, b.im);
}

#endif
