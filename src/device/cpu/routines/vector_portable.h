/* The part of vector.h for any other processor, in plain C. Only formulas use it: an interpreter
 * must share its work among several pixels, whatever the instructions. */
#ifndef DEVICE_CPU_ROUTINES_VECTOR_PORTABLE_H
#define DEVICE_CPU_ROUTINES_VECTOR_PORTABLE_H

#ifdef __FMA__
#include <immintrin.h>
#endif

typedef integer Mask;

#define real_above_or_nan(a, b) (~(Mask)((a) <= (b)))

KERNEL_FN real real_fma(real a, real b, real c)
{
#if !defined(__FMA__) && !defined(__FP_FAST_FMA)
    return a * b + c;
#elif defined(__FMA__) && REAL_BITS == 32
    return _mm_fmadd_ps(a, b, c);
#elif defined(__FMA__)
    return _mm_fmadd_pd(a, b, c);
#else
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        c[lane] = scalar_fma(a[lane], b[lane], c[lane]);
    return c;
#endif
}

KERNEL_FN real real_sqrt(real a)
{
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = scalar_math(sqrt)(a[lane]);
    return a;
}

KERNEL_FN real real_choose(Mask mask, real yes, real no)
{
    return (real)((mask & (Mask)yes) | (~mask & (Mask)no));
}

KERNEL_FN real real_min(real a, real b)
{
    return real_choose(a < b, a, b);
}

KERNEL_FN unsigned mask_bits(Mask mask)
{
    unsigned bits = 0;
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        bits |= (unsigned)mask[lane] & 1U << lane;
    return bits;
}

/* As ints, since few processors compare wider ones. */
KERNEL_FN integer integer_extreme(integer a, integer b, bool least)
{
    typedef int Ints __attribute__((vector_size(VECTOR_BYTES)));
    Mask below = (Mask)((Ints)a < (Ints)b);
    return (integer)real_choose(below, (real)(least ? a : b), (real)(least ? b : a));
}

#define integer_min(a, b) integer_extreme(integer_all(a), integer_all(b), true)
#define integer_max(a, b) integer_extreme(integer_all(a), integer_all(b), false)

KERNEL_FN void load_pairs(const void *pairs, integer index, real *first, real *second)
{
    const OrbitPoint *points = pairs;
    real re = {0}, im = {0};
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        re[lane] = points[index[lane]].re;
        im[lane] = points[index[lane]].im;
    }
    *first = re;
    *second = im;
}

#endif
