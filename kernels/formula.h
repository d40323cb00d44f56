/* The built-in formulas, and their derivatives. `formula` is as in SliceParams. Where it is a
 * constant, the compiler keeps only that formula's instructions. */
#ifndef KERNELS_FORMULA_H
#define KERNELS_FORMULA_H

#include "quadratic.h"

KERNEL_FN int formula_of(const SliceParams *slice)
{
    return FAMILY == FAMILY_QUADRATIC ? FORMULA_QUADRATIC : slice->formula;
}

/* For powers from 1 to 7. */
KERNEL_FN Complex complex_power(Complex z, int power)
{
    Complex result = z;
    if (power >= 4) {
        result = complex_square(result);
        result = power & 2 ? complex_multiply(result, z) : result;
    }
    if (power >= 2) {
        result = complex_square(result);
        result = power & 1 ? complex_multiply(result, z) : result;
    }
    return result;
}

KERNEL_FN Complex formula_step(int formula, Complex z, Complex c)
{
    if (built_in_folds(formula))
        z = complex_make(real_abs(z.re), real_abs(z.im));
    if (built_in_mirrors(formula))
        return quadratic_step(built_in_conjugates(formula) ? complex_conjugate(z) : z, c);
    if (formula & 1)
        return complex_fma(complex_power(z, formula - 1), z, c);
    return quadratic_step(complex_power(z, formula / 2), c);
}

/* The step's derivative in one direction, given those of z and c. */
KERNEL_FN Complex formula_slope(int formula, Complex z, Complex z_slope, Complex c_slope)
{
    int degree = built_in_degree(formula);
    Complex factor = complex_scale(complex_power(z, degree - 1), real_all((scalar)degree));
    if (!built_in_mirrors(formula))
        return complex_fma(factor, z_slope, c_slope);
    Complex slope = complex_multiply(factor, z_slope);
    if (built_in_folds(formula))
        slope.im = real_flip(slope.im, z.re * z.im);
    return complex_add(built_in_conjugates(formula) ? complex_conjugate(slope) : slope, c_slope);
}

#endif
