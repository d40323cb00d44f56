/* The host's side of extended range: the kernels' Wide, with a double for its mantissa. */
#ifndef DEEP_EXTENDED_H
#define DEEP_EXTENDED_H

#define REAL_BITS 64
#define DETAILED 0
#include "kernels/wide.h"

/* log2 |a| to within 0.05, with the same bits on every platform. */
static inline double wide_log2(Wide a)
{
    double norm = complex_norm(a.mantissa);
    int exponent = scalar_exponent(norm);
    return a.exponent + (exponent + norm * scalar_power_of_two(-exponent) - 1) / 2;
}

#endif
