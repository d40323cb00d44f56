/* Floatexp on the host: the kernels' ComplexExp, with a double for its mantissa. */
#ifndef DEEP_FLOATEXP_H
#define DEEP_FLOATEXP_H

#define REAL_BITS 64
#define WITH_DERIVATIVES 0
#define FAMILY FAMILY_OTHERS
#include "kernels/iterate/perturb_step.h"

/* Whether the step from a point with this Im Z^2 turns the plane over. */
static inline bool step_mirrors(int formula, ComplexExp fold)
{
    return built_in_conjugates(formula) != (built_in_folds(formula) && fold.mantissa.re < 0);
}

/* log2 |a| to within 0.05, with the same bits on every platform. */
static inline double floatexp_log2(ComplexExp a)
{
    double norm = a.mantissa.re * a.mantissa.re + a.mantissa.im * a.mantissa.im;
    int exponent = scalar_exponent(norm);
    return a.exponent + (exponent + norm * scalar_power_of_two(-exponent) - 1) / 2;
}

#endif
