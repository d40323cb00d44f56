/* From the coefficients of a square back to digits. Balanced digits may be a little too large, so a
 * carry need not run on, and each digit is found by itself. */
#ifndef KERNELS_ORBIT_CARRY_H
#define KERNELS_ORBIT_CARRY_H

#include "kernels/interface/fft_orbit.h"
#include "kernels/math/real.h"

#define DIGIT_BASE 0x1p16
/* With random digits, coefficients stay under 2^43 and within 0.005 of whole numbers. Long runs of
 * equal digits can pass this size, beyond which two carries leave too large a digit. */
#define MAX_COEFFICIENT 0x1p46
#define MAX_ROUNDING 0.25

/* The whole number nearest to x times a power of two. */
KERNEL_FN double nearest_whole(double x, double factor)
{
    const double no_fraction = 0x1.8p52;
    return fused_f64(x, factor, no_fraction) - no_fraction;
}

/* Whether an FFT's result leaves no doubt about the coefficient. */
KERNEL_FN bool is_surely_whole(double x, double factor)
{
    double whole = nearest_whole(x, factor);
    return real_abs(whole) < MAX_COEFFICIENT &&
           real_abs(fused_f64(x, factor, -whole)) < MAX_ROUNDING;
}

/* What stays in a place after its own carry has left, with the carry of the next place. */
KERNEL_FN double carry_once(double own, double next)
{
    return fused_f64(nearest_whole(own, 1 / DIGIT_BASE), -DIGIT_BASE, own) +
           nearest_whole(next, 1 / DIGIT_BASE);
}

KERNEL_FN double carry_twice(double first, double second, double third)
{
    return carry_once(carry_once(first, second), carry_once(second, third));
}

#endif
