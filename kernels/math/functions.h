/* log2, exp2, sine and angle from IEEE arithmetic alone. Those of each platform's library differ
 * in the last bit, and a colour must not. */
#ifndef KERNELS_MATH_FUNCTIONS_H
#define KERNELS_MATH_FUNCTIONS_H

#include "kernels/math/dialect.h"

typedef union {
    float value;
    int bits;
} FloatBits;

/* NaN gives b. */
KERNEL_FN float float_min(float a, float b)
{
    return a < b ? a : b;
}

KERNEL_FN float float_max(float a, float b)
{
    return a > b ? a : b;
}

/* Without a branch, so that a loop of them can be vectorised. */
KERNEL_FN float float_choose(bool first, float a, float b)
{
    FloatBits yes, no;
    yes.value = a;
    no.value = b;
    yes.bits = (yes.bits & -(int)first) | (no.bits & ~-(int)first);
    return yes.value;
}

KERNEL_FN float float_mix(float a, float b, float fraction)
{
    return a + (b - a) * fraction;
}

/* For x >= 0; absolute error under 4e-7. Zero gives about -127, and infinity 128. The bits are
 * taken as unsigned, since a NaN may have either sign. */
KERNEL_FN float portable_log2(float x)
{
    const unsigned root_half = 0x3f3504f3;
    FloatBits number;
    number.value = x;
    int exponent = (int)((unsigned)number.bits - root_half) >> 23;
    number.bits = (int)((unsigned)number.bits - ((unsigned)exponent << 23));
    float t = number.value - 1; /* from sqrt(1/2) - 1 to sqrt(2) - 1 */
    float series = -0.143023825F;
    series = series * t + 0.23571554F;
    series = series * t - 0.250497347F;
    series = series * t + 0.286885118F;
    series = series * t - 0.360064663F;
    series = series * t + 0.480932319F;
    series = series * t - 0.721357575F;
    series = series * t + 1.44269482F;
    return series * t + (float)exponent;
}

/* For |x| < 126; relative error under 3e-7. */
KERNEL_FN float portable_exp2(float x)
{
    float whole = floor_f32(x + 0.5F);
    float t = x - whole;
    float series = 0.00134004322F;
    series = series * t + 0.00967217174F;
    series = series * t + 0.0555032721F;
    series = series * t + 0.240222281F;
    series = series * t + 0.693147207F;
    FloatBits power;
    power.bits = ((int)whole + 127) << 23;
    return (series * t + 1) * power.value;
}

KERNEL_FN float fraction_f32(float x)
{
    return x - floor_f32(x);
}

/* Of an angle in turns; error under 4e-6. */
KERNEL_FN float portable_sine(float turns)
{
    float x = 6.28318531F * (math_f32(fabs)(fraction_f32(turns - 0.25F) - 0.5F) - 0.25F);
    float square = x * x;
    float series = square * (1.0F / 362880) - 1.0F / 5040;
    series = (series * square + 1.0F / 120) * square - 1.0F / 6;
    return series * square * x + x;
}

/* Of the point (x, y), in turns from 0 to 1; error under 1e-6. Where there is none, it is 0. */
KERNEL_FN float portable_angle(float x, float y)
{
    float across = math_f32(fabs)(x);
    float up = math_f32(fabs)(y);
    float slope = float_choose(up > across, across, up) / float_choose(up > across, up, across);
    bool high = slope > 0.41421356F;
    float t = float_choose(high, (slope - 1) / (slope + 1), slope);
    float square = t * t;
    float series = (square * (-1.0F / 11) + 1.0F / 9) * square - 1.0F / 7;
    series = (series * square + 1.0F / 5) * square - 1.0F / 3;
    float turns = (series * square * t + t) * 0.15915494F + float_choose(high, 0.125F, 0);
    turns = float_choose(up > across, 0.25F - turns, turns);
    turns = float_choose(x < 0, 0.5F - turns, turns);
    return float_choose(slope <= 1, float_choose(y < 0, 1 - turns, turns), 0);
}

#endif
