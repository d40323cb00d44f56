/* How a pixel leaves a slice: escaped, interior, or pending. */
#ifndef KERNELS_ITERATE_STORE_H
#define KERNELS_ITERATE_STORE_H

#include "kernels/iterate/grid.h"
#include "kernels/math/functions.h"

enum {
    ESCAPE_NUMBERS = 2 + 2 * DERIVATIVES,
};

/* The bailout test. An orbit that overflowed, or is no number, has escaped too. */
KERNEL_FN bool norm_escapes(scalar norm, const SliceParams *slice)
{
    return !(norm <= scalar_from(slice->escape_norm));
}

KERNEL_FN void store_sample(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                            SampleStatus status, i64 count, float norm)
{
    Sample sample = {(int)status, norm, count};
    sample_store(&slice->format, &buffers->samples, pixel, sample);
}

KERNEL_FN void store_pending(const SliceParams *slice, const SliceBuffers *buffers, int pixel)
{
    store_sample(slice, buffers, pixel, SAMPLE_PENDING, 0, 0);
    buffers->next_queue[counter_add(&buffers->lengths[slice->length_written], 1)] = pixel;
}

KERNEL_FN void store_min_norm(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                              float mantissa, int exponent)
{
    channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_MIN_NORM, mantissa);
    channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_MIN_NORM_EXPONENT,
                  (float)exponent);
}

#if WITH_DERIVATIVES
/* `last` is as in store_escape, and z_re + i z_im is its z, times `unit`. */
KERNEL_FN void store_gradient(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                              const scalar *last, scalar z_re, scalar z_im, scalar unit,
                              float weight)
{
    scalar re = slice->angle_gradient ? -z_im : z_re;
    scalar im = slice->angle_gradient ? z_re : z_im;
    scalar across = scalar_fma(re, last[2], im * last[3]);
#if DERIVATIVES == 1
    /* The formula is holomorphic, so the derivative upwards is a multiple of that across. */
    scalar up = scalar_fma(re, -last[3], im * last[2]);
    if (slice->stretched)
        up = scalar_fma(across, (scalar)slice->up_re, up * (scalar)slice->up_im);
#else
    scalar up = scalar_fma(re, last[4], im * last[5]);
#endif
    channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_GRADIENT_X,
                  (float)(across * unit) * weight);
    channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_GRADIENT_Y,
                  (float)(up * -unit) * weight);
}
#endif

/* Stores what z^2 + c would have at the same smooth count and distance. So colouring knows of no
 * formula, and the norm of a high power cannot overflow. */
KERNEL_FN void store_as_quadratic(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                                  i64 count, const scalar *last)
{
    int shift = normalising_shift(last[0], last[1]);
    scalar unit = scalar_power_of_two(-shift);
    scalar re = last[0] * unit;
    scalar im = last[1] * unit;
    float mantissa = float_min((float)scalar_fma(re, re, im * im), 64);
    float octaves = portable_log2(mantissa) + (float)(2 * shift);
    float steps_past = (portable_log2(octaves) - slice->escape_level) * slice->steps_per_doubling;
    float quadratic_octaves = portable_exp2(slice->escape_level + float_min(steps_past, 1));
    float norm = portable_exp2(quadratic_octaves);
    store_sample(slice, buffers, pixel, SAMPLE_ESCAPED, count, norm);
#if DERIVATIVES == 2
    float weight = norm * (quadratic_octaves / (octaves * mantissa));
    store_gradient(slice, buffers, pixel, last, re, im, unit, weight);
#endif
}

/* `last` holds the final z, and then its derivatives. */
KERNEL_FN void store_escape(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                            i64 count, const scalar *last)
{
    if (FAMILY != FAMILY_QUADRATIC && slice->steps_per_doubling != 1) {
        store_as_quadratic(slice, buffers, pixel, count, last);
        return;
    }
    float norm = (float)scalar_fma(last[0], last[0], last[1] * last[1]);
    store_sample(slice, buffers, pixel, SAMPLE_ESCAPED, count,
                 FAMILY == FAMILY_TYPED ? float_min(norm, 1e38F) : norm);
#if WITH_DERIVATIVES
    store_gradient(slice, buffers, pixel, last, last[0], last[1], 1, 1);
#endif
}

#endif
