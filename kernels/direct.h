/* One pixel by direct iteration: the plain kernel, and the tuned one that gives the same counts. */
#ifndef KERNELS_DIRECT_H
#define KERNELS_DIRECT_H

#include "grid.h"
#include "quadratic.h"

/* Blocks run with no escape test. Their lengths have many divisors, so that an orbit which has
 * settled on a short cycle ends a block exactly where it began it. */
enum {
    FIRST_STEPS = 4,
    SHORT_BLOCK = 12,
    LONG_BLOCK = 60,
    YOUNG_STEPS = 10 * SHORT_BLOCK,
};

STATIC_ASSERT(sizeof(Orbit) == STATE_NUMBERS(false, DETAILED) * sizeof(real));

typedef struct {
    Orbit orbit;
    Parameter parameter;
    int n;
    bool cycles; /* z came back to an earlier value exactly, so it never escapes */
} DirectPixel;

KERNEL_FN bool direct_escaped(const DirectPixel *pixel, const SliceParams *slice)
{
    return complex_norm(pixel->orbit.z) > scalar_from(slice->escape_norm);
}

/* The plain loop: an escape test at every step. */
KERNEL_FN void direct_walk(DirectPixel *pixel, const SliceParams *slice, int until)
{
    while (!direct_escaped(pixel, slice) && pixel->n < until) {
        orbit_step(&pixel->orbit, &pixel->parameter);
        pixel->n++;
    }
}

/* Takes whole blocks while they fit and end safely, and returns false at the first that does not
 * end safely. Cycles are found by Brent's method: the value compared with is renewed at growing
 * intervals. */
KERNEL_FN bool direct_run(DirectPixel *pixel, const SliceParams *slice, int until, int block)
{
    Complex saved = pixel->orbit.z;
    unsigned first = (unsigned)pixel->n;
    unsigned renewal = first;
    NO_UNROLL
    while (pixel->n <= until - block && !pixel->cycles) {
        Orbit ahead = pixel->orbit;
        UNROLL
        for (int step = 0; step < block; step += 2)
            orbit_two_steps(&ahead, &pixel->parameter);
        if (!(complex_norm(ahead.z) <= scalar_from(slice->safe_norm))) /* NaN is not safe */
            return false;
        pixel->orbit = ahead;
        pixel->n += block;
        pixel->cycles = ahead.z.re == saved.re && ahead.z.im == saved.im;
        if (block == SHORT_BLOCK || (unsigned)pixel->n >= renewal) {
            saved = ahead.z;
            renewal = 2 * (unsigned)pixel->n - first;
        }
    }
    return true;
}

/* Tests grow rarer as the orbit ages; the block in which it escaped is replayed in smaller ones. */
KERNEL_FN void direct_leap(DirectPixel *pixel, const SliceParams *slice, int until)
{
    direct_walk(pixel, slice, int_min(until, FIRST_STEPS));
    while (!direct_escaped(pixel, slice) && pixel->n < until && !pixel->cycles) {
        if (direct_run(pixel, slice, int_min(until, FIRST_STEPS + YOUNG_STEPS), SHORT_BLOCK)) {
            direct_run(pixel, slice, until, LONG_BLOCK);
            direct_run(pixel, slice, int_min(until, pixel->n + LONG_BLOCK), SHORT_BLOCK);
        }
        if (!pixel->cycles)
            direct_walk(pixel, slice, int_min(until, pixel->n + SHORT_BLOCK));
    }
}

KERNEL_FN void direct_store(const DirectPixel *pixel, const SliceParams *slice,
                            const SliceBuffers *buffers, int index)
{
    if (direct_escaped(pixel, slice)) {
        store_sample(buffers, index, pixel->n, (float)complex_norm(pixel->orbit.z));
#if DETAILED
        Complex slope = complex_multiply(complex_conjugate(pixel->orbit.z), pixel->orbit.slope);
        store_detail(buffers, index, (float)slope.re, (float)slope.im);
#endif
    } else if (pixel->cycles || pixel->n == slice->limit) {
        store_sample(buffers, index, COUNT_INTERIOR, (float)pixel->n);
#if DETAILED
        store_detail(buffers, index, (float)pixel->orbit.nearest, 0);
#endif
    } else {
        ((GLOBAL Orbit *)buffers->states)[index] = pixel->orbit;
        store_pending(buffers, index);
    }
}

KERNEL_FN void direct_pixel(const SliceParams *slice, const SliceBuffers *buffers, int column,
                            int row, bool tuned)
{
    int index = row * slice->columns + column;
    int until = slice->steps_done + slice->steps;
    Complex point = grid_point(slice, (real)column, (real)row);
    DirectPixel pixel = {orbit_at(slice, point), parameter_at(slice, point), slice->steps_done,
                         false};
    if (slice->steps_done > 0)
        pixel.orbit = ((GLOBAL const Orbit *)buffers->states)[index];

    if (!tuned) {
        direct_walk(&pixel, slice, until);
    } else if (slice->julia) {
        /* A copy of the loop in which c is the same for all. A GPU then keeps it out of the
         * registers, whose ports cannot feed three operands to every instruction. */
        pixel.parameter.c = complex_from(slice->c);
        direct_leap(&pixel, slice, until);
    } else if (!DETAILED && quadratic_known_interior(point) < 0) {
        pixel.cycles = true;
    } else {
        direct_leap(&pixel, slice, until);
    }
    direct_store(&pixel, slice, buffers, index);
}

#endif
