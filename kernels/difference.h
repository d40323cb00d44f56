/* How each built-in formula moves a small difference: f(Z + delta) - f(Z), with no cancellation.
 * With z = Z + delta,
 *
 *     z^n - Z^n = delta (z^(n-1) + z^(n-2) Z + ... + Z^(n-1)).
 *
 * The tricorn then mirrors the imaginary part. The burning ship folds it: its Im f is |Im Z^2|. */
#ifndef KERNELS_DIFFERENCE_H
#define KERNELS_DIFFERENCE_H

#include "formula.h"
#include "wide.h"

/* |fold + change| - |fold| */
KERNEL_FN real folded_change(real fold, real change)
{
    bool crosses = (fold < 0) != (fold + change < 0);
    real away = crosses ? -(fold + fold + change) : change;
    return fold < 0 ? -away : away;
}

KERNEL_FN Complex native_difference(int formula, Complex reference, Complex z, Complex delta,
                                    Complex offset)
{
    Complex sum = complex_add(reference, z);
    Complex power = reference;
    for (int degree = 2; degree < formula; degree++) {
        power = complex_multiply(power, reference);
        sum = complex_fma(sum, z, power);
    }
    if (!built_in_mirrors(formula))
        return complex_fma(sum, delta, offset);
    Complex change = complex_multiply(sum, delta);
    if (built_in_folds(formula))
        change.im = folded_change(2 * reference.re * reference.im, change.im);
    return complex_add(built_in_conjugates(formula) ? complex_conjugate(change) : change, offset);
}

/* `fold` is Im Z^2, for the burning ship. It has an exponent of its own, since near an axis it is
 * too small for Z's. Sets `mirrored` to whether the step turns the plane over at z. */
KERNEL_FN Wide wide_difference(int formula, Wide reference, Wide fold, Wide z, Wide delta,
                               Wide offset, bool *mirrored)
{
    Wide sum = wide_add(reference, z);
    Wide power = reference;
    for (int degree = 2; degree < formula; degree++) {
        power = wide_normal(wide_multiply(power, reference));
        sum = wide_fma(sum, z, power);
    }
    Wide change = wide_multiply(sum, delta);
    bool conjugates = built_in_conjugates(formula);
    *mirrored = conjugates;
    if (built_in_folds(formula)) {
        real height = wide_in_units(fold, change.exponent).re;
        *mirrored = conjugates != (height + change.mantissa.im < 0);
        change.mantissa.im = folded_change(height, change.mantissa.im);
    }
    return wide_normal(wide_add(conjugates ? wide_conjugate(change) : change, offset));
}

/* The derivative of z^degree. */
KERNEL_FN Wide wide_derivative(int degree, Wide z)
{
    Wide factor = wide_make(z.mantissa.re * (real)degree, z.mantissa.im * (real)degree, z.exponent);
    for (int power = 2; power < degree; power++)
        factor = wide_normal(wide_multiply(factor, z));
    return factor;
}

/* As formula_slope. */
KERNEL_FN Wide wide_slope(int formula, Wide z, bool mirrored, Wide z_slope, Wide c_slope)
{
    Wide slope = wide_multiply(wide_derivative(built_in_degree(formula), z), z_slope);
    return wide_normal(wide_add(mirrored ? wide_conjugate(slope) : slope, c_slope));
}

#endif
