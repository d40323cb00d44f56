/* One pixel by direct iteration: the plain kernel, and the tuned one that gives the same counts. */
#ifndef KERNELS_ITERATE_DIRECT_H
#define KERNELS_ITERATE_DIRECT_H

#include "kernels/iterate/direct_pixel.h"
#include "kernels/iterate/step.h"

/* The plain loop: an escape test at every step. */
KERNEL_FN void iterate_checked(DirectPixel *pixel, const SliceParams *slice, int until)
{
    while (!direct_escaped(pixel, slice) && pixel->n < until) {
        orbit_step(&pixel->orbit, &pixel->parameter, pixel->formula);
        pixel->n++;
    }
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
            orbit_two_steps(&ahead, &pixel->parameter, pixel->half_c_im, pixel->formula);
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
    Complex saved;
    unsigned first, renewal;
} CycleWatch;

KERNEL_FN CycleWatch watch_begin(const DirectPixel *pixel)
{
    CycleWatch watch = {pixel->orbit.z, (unsigned)pixel->n, (unsigned)pixel->n};
    return watch;
}

KERNEL_FN void watch_check(CycleWatch *watch, DirectPixel *pixel, bool renew)
{
    pixel->cycles = pixel->orbit.z.re == watch->saved.re && pixel->orbit.z.im == watch->saved.im;
    if (renew || (unsigned)pixel->n >= watch->renewal) {
        watch->saved = pixel->orbit.z;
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
        watch_check(&watch, pixel, block == SHORT_BLOCK);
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

/* A typed formula's orbit may come back from outside, so every step is tested. */
KERNEL_FN void iterate_periodic(DirectPixel *pixel, const SliceParams *slice, int until)
{
    CycleWatch watch = watch_begin(pixel);
    while (!direct_escaped(pixel, slice) && pixel->n < until && !pixel->cycles) {
        iterate_checked(pixel, slice, int_min(until, pixel->n + 4 * LONG_BLOCK));
        watch_check(&watch, pixel, false);
    }
}

KERNEL_FN void direct_iterate(DirectPixel *pixel, const SliceParams *slice, bool tuned, int formula)
{
    int until = slice->steps_done + slice->steps;
    pixel->formula = formula;
    if (!tuned)
        iterate_checked(pixel, slice, until);
    else if (FAMILY == FAMILY_TYPED)
        iterate_periodic(pixel, slice, until);
    else
        iterate_unrolled(pixel, slice, until);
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
        direct_iterate(&pixel, slice, tuned, FORMULA_QUADRATIC);
    } else if (tuned && !WITH_DERIVATIVES && quadratic_known_interior(pixel.parameter.c) < 0) {
        pixel.cycles = true;
    } else {
        direct_iterate(&pixel, slice, tuned, FORMULA_QUADRATIC);
    }
#elif FAMILY == FAMILY_OTHERS
    /* Unrolled, this is a copy of the loop for each formula. */
    UNROLL
    for (int formula = FORMULA_UPRIGHT_SHIP; formula <= MAX_POWER; formula++) {
        if (formula != FORMULA_QUADRATIC && formula == slice->formula)
            direct_iterate(&pixel, slice, tuned, formula);
    }
#else
    direct_iterate(&pixel, slice, tuned, FORMULA_TYPED);
#endif
    return direct_store(&pixel, slice, buffers);
}

#endif
