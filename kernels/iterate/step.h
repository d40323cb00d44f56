/* One step of an orbit of z^2 + c. Nothing here branches on a `real`, so it serves SIMD vectors
 * too.
 */
#ifndef KERNELS_ITERATE_STEP_H
#define KERNELS_ITERATE_STEP_H

#include "kernels/iterate/orbit.h"
#include "kernels/iterate/quadratic.h"

KERNEL_FN void orbit_step(Orbit *orbit, const Parameter *parameter)
{
#if WITH_DERIVATIVES
    complex_set(&orbit->derivatives[0],
                quadratic_derivative(orbit->z, orbit->derivatives[0], parameter->derivatives[0]));
#endif
    complex_set(&orbit->z, quadratic_step(orbit->z, parameter->c));
#if WITH_DERIVATIVES
    orbit->min_norm = real_min(complex_norm(orbit->z), orbit->min_norm);
#endif
}

KERNEL_FN void orbit_two_steps(Orbit *orbit, const Parameter *parameter, real half_c_im)
{
    if (WITH_DERIVATIVES) {
        orbit_step(orbit, parameter);
        orbit_step(orbit, parameter);
    } else {
        complex_set(&orbit->z, quadratic_two_steps(orbit->z, parameter->c, half_c_im));
    }
}

#endif
