/* How each built-in formula moves a small difference: f(Z + delta) - f(Z), with no cancellation.
 * With z = Z + delta,
 *
 *     z^n - Z^n = delta (z^(n-1) + z^(n-2) Z + ... + Z^(n-1)).
 *
 * The tricorn then mirrors the imaginary part. The burning ship folds it: its Im f is |Im Z^2|. */
#ifndef KERNELS_ITERATE_PERTURB_STEP_H
#define KERNELS_ITERATE_PERTURB_STEP_H

#include "kernels/iterate/formula.h"
#include "kernels/math/floatexp.h"

/* |fold + change| - |fold| */
KERNEL_FN real diffabs(real fold, real change)
{
    Mask negative = real_below(fold, real_all(0));
    Mask crosses = negative ^ real_below(fold + change, real_all(0));
    real away = real_choose(crosses, -(fold + fold + change), change);
    return real_choose(negative, -away, away);
}

KERNEL_FN Complex perturb_step_native(int formula, Complex reference, Complex z, Complex delta,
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
        change.im = diffabs(2 * reference.re * reference.im, change.im);
    return complex_add(built_in_conjugates(formula) ? complex_conjugate(change) : change, offset);
}

/* `fold` is Im Z^2, for the burning ship. It has an exponent of its own, since near an axis it is
 * too small for Z's. Sets `mirrored` to whether the step turns the plane over at z. */
KERNEL_FN ComplexExp perturb_step_floatexp(int formula, ComplexExp reference, ComplexExp fold,
                                           ComplexExp z, ComplexExp delta, ComplexExp offset,
                                           Mask *mirrored)
{
    ComplexExp sum = floatexp_add(reference, z);
    ComplexExp power = reference;
    for (int degree = 2; degree < formula; degree++) {
        power = floatexp_normal(floatexp_multiply(power, reference));
        sum = floatexp_fma(sum, z, power);
    }
    ComplexExp change = floatexp_multiply(sum, delta);
    bool conjugates = built_in_conjugates(formula);
    *mirrored = mask_all(conjugates);
    if (built_in_folds(formula)) {
        real height = floatexp_in_units(fold, change.exponent).re;
        *mirrored ^= real_below(height + change.mantissa.im, real_all(0));
        change.mantissa.im = diffabs(height, change.mantissa.im);
    }
    return floatexp_normal(floatexp_add(conjugates ? floatexp_conjugate(change) : change, offset));
}

/* The derivative of z^degree. */
KERNEL_FN ComplexExp floatexp_power_derivative(int degree, ComplexExp z)
{
    ComplexExp factor =
        floatexp_of(complex_scale(z.mantissa, real_all((scalar)degree)), z.exponent);
    for (int power = 2; power < degree; power++)
        factor = floatexp_normal(floatexp_multiply(factor, z));
    return factor;
}

/* As formula_derivative. */
KERNEL_FN ComplexExp floatexp_derivative(int formula, ComplexExp z, Mask mirrored,
                                         ComplexExp z_derivative, ComplexExp c_derivative)
{
    ComplexExp derivative =
        floatexp_multiply(floatexp_power_derivative(built_in_degree(formula), z), z_derivative);
    return floatexp_normal(floatexp_add(
        floatexp_choose(mirrored, floatexp_conjugate(derivative), derivative), c_derivative));
}

#endif
