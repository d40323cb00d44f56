/* Blocks pass values to each other with no barrier, which would take longer than the arithmetic.
 * The last bit of each double is a tag that flips with every step, and the receiver reads until the
 * tag is right. A value is never overwritten too soon, because each block's next values depend on
 * what all the receivers have sent back. */
#ifndef KERNELS_ORBIT_EXCHANGE_H
#define KERNELS_ORBIT_EXCHANGE_H

#include "kernels/orbit/block_fft.h"

/* A cooperative launch has all its blocks running, so the values do come. Still, no wait is
 * endless: after about half a second one thread gives up, and the others follow. */
enum {
    MAX_POLLS = 1 << 20,
    POLLS_PER_CHECK = 1 << 8,
};

KERNEL_FN double tagged(double x, unsigned step)
{
    ScalarBits number;
    number.bits = (scalar_to_bits(x) & ~(u64)1) | (step & 1);
    return number.value;
}

KERNEL_FN void quad_send(FftValue *to, int stride, Quad quad, unsigned step)
{
    UNROLL
    for (int leg = 0; leg < 4; leg++) {
        FftValue value = {tagged(quad.at[leg].re, step), tagged(quad.at[leg].im, step)};
        volatile_store(&to[leg << stride], value);
    }
}

KERNEL_FN Quad quad_receive(const FftValue *from, int stride, unsigned step, volatile int *stalled)
{
    Quad quad;
    NO_UNROLL
    for (int polls = 1;; polls++) {
        unsigned stale = 0;
        UNROLL
        for (int leg = 0; leg < 4; leg++) {
            FftValue value = volatile_load(&from[leg << stride]);
            stale |= ((unsigned)scalar_to_bits(value.re) ^ step) |
                     ((unsigned)scalar_to_bits(value.im) ^ step);
            quad.at[leg] = complex_make(value.re, value.im);
        }
        if (!(stale & 1))
            return quad;
        if (polls % POLLS_PER_CHECK == 0 && (polls == MAX_POLLS || *stalled)) {
            *stalled = true;
            return quad;
        }
    }
}

#endif
