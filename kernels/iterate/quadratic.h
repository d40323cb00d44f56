/* z <- z^2 + c. Nothing here branches on a `real`, so it serves SIMD vectors too. */
#ifndef KERNELS_ITERATE_QUADRATIC_H
#define KERNELS_ITERATE_QUADRATIC_H

#include "kernels/math/complex.h"

KERNEL_FN Complex quadratic_step(Complex z, Complex c)
{
    return complex_make(real_fma(z.re, z.re, real_fma(-z.im, z.im, c.re)),
                        real_fma(z.re + z.re, z.im, c.im));
}

/* In one direction, given those of z and c. */
KERNEL_FN Complex quadratic_derivative(Complex z, Complex z_derivative, Complex c_derivative)
{
    return complex_fma(complex_scale(z, real_all(2)), z_derivative, c_derivative);
}

/* Two steps in seven instructions instead of eight. The first leaves half of Im z, which saves
 * its doubling. Halving is exact, so the roundings are those of quadratic_step. */
KERNEL_FN Complex quadratic_two_steps(Complex z, Complex c, real half_c_im)
{
    real re = real_fma(z.re, z.re, real_fma(-z.im, z.im, c.re));
    real half_im = real_fma(z.re, z.im, half_c_im);
    real twice_im = half_im * real_all(4);
    return complex_make(real_fma(re, re, real_fma(twice_im, -half_im, c.re)),
                        real_fma(re, twice_im, c.im));
}

/* Negative if c lies in the main cardioid or the period-2 bulb, by a margin that is far wider
 * than any rounding: such an orbit stays bounded in floating point too. The cardioid's formula
 * flattens towards the cusp, where orbits are slowest to settle, so its margin shrinks there. */
KERNEL_FN real quadratic_known_interior(Complex c)
{
    const real margin = real_all(REAL_BITS == 32 ? 0x1p-14F : 0x1p-40F);
    Complex from_cusp = complex_make(c.re - real_all(0.25F), c.im);
    real q = complex_norm(from_cusp);
    real cardioid = real_fma(q, q + from_cusp.re, real_all(-0.25F) * c.im * c.im);
    real disc = complex_norm(complex_make(c.re + real_all(1), c.im)) - real_all(0.0625F);
    return real_fma(real_abs(from_cusp.re) + real_abs(c.im), margin, real_min(cardioid, disc));
}

#endif
