/* What direct iteration carries from step to step, and where it starts. A build WITH_DERIVATIVES
 * carries what the gradient and min-norm channels need as well. */
#ifndef KERNELS_ITERATE_ORBIT_H
#define KERNELS_ITERATE_ORBIT_H

#include "kernels/math/complex.h"

typedef struct {
    Complex z;
#if WITH_DERIVATIVES
    Complex derivatives[DERIVATIVES]; /* dz/dpixel, across and then up */
    real min_norm;                    /* the least |z|^2 after the start */
#endif
} Orbit;

typedef struct {
    Complex c;
#if WITH_DERIVATIVES
    Complex derivatives[DERIVATIVES];
#endif
#ifdef TYPED_PARAMETERS
    real typed[TYPED_PARAMETERS]; /* from the parameter buffer, so that no step loads them */
#endif
} Parameter;

/* One pixel across, or up. */
KERNEL_FN Complex pixel_direction(const SliceParams *slice, int derivative)
{
    Complex down = complex_from(slice->down);
    return derivative == 0 ? complex_from(slice->across) : complex_make(-down.re, -down.im);
}

KERNEL_FN Parameter parameter_at(const SliceParams *slice, Complex point)
{
    Parameter parameter;
    parameter.c = slice->julia ? complex_from(slice->c) : point;
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        parameter.derivatives[derivative] =
            slice->julia ? complex_zero() : pixel_direction(slice, derivative);
#endif
    return parameter;
}

KERNEL_FN Orbit orbit_at(const SliceParams *slice, Complex point)
{
    Orbit orbit;
    orbit.z = slice->julia ? point : complex_zero();
#if WITH_DERIVATIVES
    for (int derivative = 0; derivative < DERIVATIVES; derivative++)
        orbit.derivatives[derivative] =
            slice->julia ? pixel_direction(slice, derivative) : complex_zero();
    orbit.min_norm = real_all(scalar_from(slice->escape_norm));
#endif
    return orbit;
}

#endif
