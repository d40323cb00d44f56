/* One pixel by direct iteration: the plain kernel, and the tuned one that gives the same counts. */
#ifndef KERNELS_ITERATE_DIRECT_H
#define KERNELS_ITERATE_DIRECT_H

#include "kernels/iterate/direct_pixel.h"

/* The plain loop: an escape test at every step. */
KERNEL_FN void iterate_checked(DirectPixel *pixel, const SliceParams *slice, int until)
{
    while (!direct_escaped(pixel, slice) && pixel->n < until)
        direct_step(pixel, slice);
}

/* Takes a block of steps with no escape test. If it ends outside the safe radius, the pixel is left
 * as it was. Only z^2 + c is unrolled in full, since the others' steps outweigh a loop's branch. */
KERNEL_FN bool direct_block(DirectPixel *pixel, const SliceParams *slice, int block)
{
    const int unrolled = FAMILY == FAMILY_QUADRATIC ? block : WITH_DERIVATIVES ? 2 : 6;
    Orbit ahead = pixel->orbit;
    NO_UNROLL
    for (int done = 0; done < block; done += unrolled) {
        UNROLL
        for (int step = 0; step < unrolled; step += 2)
            direct_two_steps(pixel, slice, &ahead);
    }
    if (!(complex_norm(ahead.z) <= scalar_from(slice->safe_norm))) /* NaN is not safe */
        return false;
    pixel->orbit = ahead;
    pixel->n += block;
    return true;
}

/* Periodicity checking by Brent's method: z is compared with a saved value, which is renewed at
 * growing intervals. */
typedef struct {
    OrbitMark saved;
    unsigned first, renewal;
} CycleWatch;

KERNEL_FN CycleWatch watch_begin(const DirectPixel *pixel)
{
    CycleWatch watch = {orbit_mark(&pixel->orbit), (unsigned)pixel->n, (unsigned)pixel->n};
    return watch;
}

KERNEL_FN void watch_check(CycleWatch *watch, DirectPixel *pixel, const SliceParams *slice,
                           bool renew)
{
    pixel->cycles = orbit_is_at(&pixel->orbit, &watch->saved, slice);
    if (renew || (unsigned)pixel->n >= watch->renewal) {
        watch->saved = orbit_mark(&pixel->orbit);
        watch->renewal = 2 * (unsigned)pixel->n - watch->first;
    }
}

/* Takes whole blocks while they fit, and returns false at the first that does not end safely. */
KERNEL_FN bool direct_run(DirectPixel *pixel, const SliceParams *slice, int until, int block)
{
    CycleWatch watch = watch_begin(pixel);
    NO_UNROLL
    while (pixel->n <= until - block && !pixel->cycles) {
        if (!direct_block(pixel, slice, block))
            return false;
        watch_check(&watch, pixel, slice, block == SHORT_BLOCK);
    }
    return true;
}

/* Escape is tested only between blocks of steps, which grow longer as the orbit ages. The block in
 * which it escaped is then replayed in smaller ones, to find the exact count. */
KERNEL_FN void iterate_unrolled(DirectPixel *pixel, const SliceParams *slice, int until)
{
    iterate_checked(pixel, slice, int_min(until, CHECKED_STEPS));
    while (!direct_escaped(pixel, slice) && pixel->n < until && !pixel->cycles) {
        if (direct_run(pixel, slice, int_min(until, SHORT_BLOCKS_END), SHORT_BLOCK)) {
            direct_run(pixel, slice, until, LONG_BLOCK);
            direct_run(pixel, slice, int_min(until, pixel->n + LONG_BLOCK), SHORT_BLOCK);
        }
        if (!pixel->cycles)
            iterate_checked(pixel, slice, int_min(until, pixel->n + SHORT_BLOCK));
    }
}

/* Where an orbit may come back from outside, or converge, or has statistics, every step is tested.
 * Only states of the same phase are compared. */
KERNEL_FN void iterate_periodic(DirectPixel *pixel, const SliceParams *slice, int until)
{
    CycleWatch watch = watch_begin(pixel);
    while (!direct_escaped(pixel, slice) && pixel->n < until && !pixel->cycles) {
        int next_check = pixel->n + whole_rounds(LONG_BLOCK, traits_of(slice));
        iterate_checked(pixel, slice, int_min(until, next_check));
        if (pixel->n == next_check)
            watch_check(&watch, pixel, slice, false);
    }
}

KERNEL_FN void direct_iterate(DirectPixel *pixel, const SliceParams *slice, bool tuned)
{
    int until = slice->steps_done + slice->steps;
    if (!tuned)
        iterate_checked(pixel, slice, until);
    else if (traits_of(slice).escape_is_final && !statistics_wanted(slice, STATISTICS_OF_ORBIT))
        iterate_unrolled(pixel, slice, until);
    else
        iterate_periodic(pixel, slice, until);
}

/* Returns what direct_store does. */
KERNEL_FN Sample direct_pixel(const SliceParams *slice, const SliceBuffers *buffers, int column,
                              int row, bool tuned)
{
    DirectPixel pixel = direct_begin(slice, buffers, column, row);
#if FAMILY == FAMILY_QUADRATIC
    if (tuned && slice->julia) {
        /* A copy of the loop in which c is the same for all. A GPU then keeps it out of the
         * registers, whose ports cannot feed three operands to every instruction. */
        pixel.parameter.c = complex_from(slice->c);
        pixel.half_c_im = scalar_from(slice->half_c_im);
        direct_iterate(&pixel, slice, tuned);
    } else if (tuned && !WITH_DERIVATIVES && quadratic_known_interior(pixel.parameter.c) < 0) {
        pixel.cycles = true;
    } else {
        direct_iterate(&pixel, slice, tuned);
    }
#else
    direct_iterate(&pixel, slice, tuned);
#endif
    return direct_store(&pixel, slice, buffers);
}

#endif
