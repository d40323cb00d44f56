/* How a pixel leaves a slice: escaped, interior, or pending. */
#ifndef KERNELS_ITERATE_STORE_H
#define KERNELS_ITERATE_STORE_H

#include "kernels/iterate/grid.h"
#include "kernels/iterate/orbit.h"
#include "kernels/math/functions.h"

enum {
    /* The first of an Orbit's, which store_escape reads. */
    ESCAPE_NUMBERS = FAMILY == FAMILY_FORMULA ? ORBIT_NUMBERS : 2 + 2 * DERIVATIVES,
};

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

/* Into this channel and the next. */
KERNEL_FN void store_z(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                       Channel channel, scalar re, scalar im)
{
    if (!WITH_DERIVATIVES)
        return;
    channel_store(&slice->format, &buffers->samples, pixel, channel, (float)re);
    channel_store(&slice->format, &buffers->samples, pixel, (Channel)(channel + 1), (float)im);
}

/* Of an interior pixel: its least norm, and its last z. */
KERNEL_FN void store_inside(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                            float mantissa, int exponent, scalar re, scalar im)
{
    store_z(slice, buffers, pixel, CHANNEL_AT_LIMIT_RE, re, im);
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

/* A complex number, brought near 1 by a power of two. */
typedef struct {
    scalar re, im, unit;
    float norm;
    float octaves; /* log2 of the number's own norm, which may not fit a float */
} Scaled;

KERNEL_FN Scaled scaled_of(const scalar *number)
{
    int shift = normalising_shift(number[0], number[1]);
    Scaled scaled;
    scaled.unit = scalar_power_of_two(-shift);
    scaled.re = number[0] * scaled.unit;
    scaled.im = number[1] * scaled.unit;
    scaled.norm = float_min((float)scalar_fma(scaled.re, scaled.re, scaled.im * scaled.im), 64);
    scaled.octaves = portable_log2(scaled.norm) + (float)(2 * shift);
    return scaled;
}

KERNEL_FN void store_angle(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                           const scalar *number)
{
    if (!WITH_DERIVATIVES || slice->format.slots[CHANNEL_ANGLE] < 0)
        return;
    Scaled scaled = scaled_of(number);
    channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_ANGLE,
                  portable_angle((float)scaled.re, (float)scaled.im));
}

/* Stores what z^2 + c would have at the same smooth count and distance. So colouring knows of no
 * formula, and the norm of a high power cannot overflow. `last` is as in store_escape, and `scaled`
 * is its first number. */
KERNEL_FN void store_as_quadratic(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                                  i64 count, float steps_past, const scalar *last, Scaled scaled)
{
    float quadratic_octaves = portable_exp2(slice->escape_level + float_min(steps_past, 1));
    float norm = portable_exp2(quadratic_octaves);
    store_sample(slice, buffers, pixel, SAMPLE_ESCAPED, count, norm);
#if DERIVATIVES == 2
    float weight = norm * (quadratic_octaves / (scaled.octaves * scaled.norm));
    store_gradient(slice, buffers, pixel, last, scaled.re, scaled.im, scaled.unit, weight);
#else
    (void)last;
    (void)scaled;
#endif
}

/* log2 of how many octaves a step's norm is below 1. Newton's method adds 1 to it at each step. */
KERNEL_FN float convergence_level(float octaves)
{
    return portable_log2(1 + float_max(-octaves, 0));
}

/* In turns: the point's angle, measured along a diamond, and a little of its distance from 0. It is
 * continuous, since a fixed point may move with c. */
KERNEL_FN float root_turns(float re, float im, float tolerance_norm)
{
    float size = math_f32(fabs)(re) + math_f32(fabs)(im);
    if (!(size * size > 0x1p12F * tolerance_norm))
        return 0.125F;
    float angle = (1 - re / size) * (im < 0 ? -0.25F : 0.25F);
    return angle + 0.1F * portable_log2(re * re + im * im);
}

/* Between the last two steps, the smooth count is linear in their convergence_level. */
KERNEL_FN void store_converged(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                               i64 count, const scalar *last)
{
    const scalar *move = last + ORBIT_NUMBERS - MOVE_NUMBERS;
    float tolerance_norm = (float)scalar_from(slice->tolerance_norm);
    Scaled scaled = scaled_of(move);
    store_angle(slice, buffers, pixel, move);
    float before = convergence_level(portable_log2((float)move[MOVE_NUMBERS - 1]));
    float after = convergence_level(scaled.octaves);
    float past = (after - convergence_level(portable_log2(tolerance_norm))) / (after - before);
    store_as_quadratic(slice, buffers, pixel, count, float_max(past, 0), move, scaled);
    channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_ROOT,
                  root_turns((float)last[0], (float)last[1], tolerance_norm));
}

/* For an orbit that has escaped or converged. `last` holds the final z, its derivatives, and so on
 * as an Orbit does. */
KERNEL_FN void store_escape(const SliceParams *slice, const SliceBuffers *buffers, int pixel,
                            i64 count, const scalar *last)
{
    scalar norm = scalar_fma(last[0], last[0], last[1] * last[1]);
    store_z(slice, buffers, pixel, CHANNEL_LAST_RE, last[0], last[1]);
    if (traits_of(slice).converges && norm <= scalar_from(slice->escape_norm)) {
        store_converged(slice, buffers, pixel, count, last);
        return;
    }
    store_angle(slice, buffers, pixel, last);
    if (traits_of(slice).converges)
        channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_ROOT, 0.5F);
    bool by_last_step = traits_of(slice).keeps_move && !traits_of(slice).converges;
    if (by_last_step || (FAMILY != FAMILY_QUADRATIC && slice->steps_per_doubling != 1)) {
        Scaled scaled = scaled_of(last);
        float level = portable_log2(float_max(scaled.octaves, 0.25F));
        float past = (level - slice->escape_level) * slice->steps_per_doubling;
        if (by_last_step) {
            float before = float_max(portable_log2((float)last[ESCAPE_NUMBERS - 1]), 0.125F);
            past = float_max((level - slice->escape_level) / (level - portable_log2(before)), 0);
        }
        store_as_quadratic(slice, buffers, pixel, count, past, last, scaled);
        return;
    }
    store_sample(slice, buffers, pixel, SAMPLE_ESCAPED, count,
                 FAMILY == FAMILY_FORMULA ? float_min((float)norm, 1e38F) : (float)norm);
#if WITH_DERIVATIVES
    store_gradient(slice, buffers, pixel, last, last[0], last[1], 1, 1);
#endif
}

#endif
