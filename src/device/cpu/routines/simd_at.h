/* Runs of the approximation transformation in SIMD. Each lane takes the very blocks that
 * iterate_unrolled gives one pixel, since where a run ends decides the roundings after it. */
#ifndef DEVICE_CPU_ROUTINES_SIMD_AT_H
#define DEVICE_CPU_ROUTINES_SIMD_AT_H

#include "kernels/iterate/at.h"
#include "kernels/iterate/step.h"

enum {
    AT_RUNS = 4,                         /* the most that are taken together */
    AT_WIDTH = WITH_DERIVATIVES ? 2 : 4, /* vectors in flight */
};

typedef struct {
    Orbit orbit;
    Parameter parameter;
    integer n, max_n;
    Mask going, cycles;
    /* Of the blocks under way: */
    Mask in_blocks;
    integer until;
    Complex saved; /* with `first` and `renewal`, as in CycleWatch */
    integer first, renewal;
} AtRun;

KERNEL_FN Orbit orbit_choose(Mask mask, Orbit yes, Orbit no)
{
    no.z = complex_choose(mask, yes.z, no.z);
#if WITH_DERIVATIVES
    no.derivatives[0] = complex_choose(mask, yes.derivatives[0], no.derivatives[0]);
    no.min_norm = real_choose(mask, yes.min_norm, no.min_norm);
#endif
    return no;
}

KERNEL_FN Mask at_inside(Complex w)
{
    return mask_not(real_above_or_nan(complex_norm(w), real_all(AT_ESCAPE_NORM)));
}

/* As iterate_checked. Keeps the runs that have not ended, and returns their number. */
static int at_checked(AtRun **runs, int count, int steps)
{
    for (int step = 0; count > 0; step++) {
        int kept = 0;
        for (int index = 0; index < count; index++) {
            AtRun *run = runs[index];
            run->going &=
                at_inside(run->orbit.z) & integer_below(run->n, run->max_n) & mask_not(run->cycles);
            runs[kept] = run;
            kept += mask_any(run->going);
            if (step == steps)
                continue;
            Orbit next = run->orbit;
            orbit_step(&next, &run->parameter);
            run->orbit = orbit_choose(run->going, next, run->orbit);
            run->n = integer_choose(run->going, run->n + 1, run->n);
        }
        count = kept;
        if (step == steps)
            break;
    }
    return count;
}

/* The lanes that are to take another block. */
KERNEL_FN Mask at_block_fits(const AtRun *run, int block)
{
    return run->in_blocks & integer_at_most(run->n, run->until - block) & mask_not(run->cycles);
}

/* As the end of direct_block, and watch_check. */
KERNEL_FN void at_end_block(AtRun *run, const Orbit *ahead, int block)
{
    Mask tried = at_block_fits(run, block);
    Mask safe = tried & at_inside(ahead->z);
    run->in_blocks ^= tried ^ safe;
    run->orbit = orbit_choose(safe, *ahead, run->orbit);
    run->n = integer_choose(safe, run->n + block, run->n);
    run->cycles |= safe & complex_equal(ahead->z, run->saved);
    Mask renews = mask_all(block == SHORT_BLOCK) | integer_at_most(run->renewal, run->n);
    run->saved = complex_choose(renews, ahead->z, run->saved);
    run->renewal = integer_choose(renews, 2 * run->n - run->first, run->renewal);
}

/* As direct_run, for the lanes `in_blocks`, which loses those that do not end a block safely. */
static void at_blocks(AtRun *const *runs, int count, int block)
{
    AtRun *busy[AT_RUNS];
    for (int index = 0; index < count; index++) {
        AtRun *run = busy[index] = runs[index];
        run->saved = run->orbit.z;
        run->first = run->renewal = run->n;
    }
    while (count > 0) {
        int kept = 0;
        for (int index = 0; index < count; index++) {
            busy[kept] = busy[index];
            kept += mask_any(at_block_fits(busy[index], block));
        }
        count = kept;
        for (int first = 0; first < count; first += AT_WIDTH) {
            Orbit ahead[AT_WIDTH];
            Parameter parameters[AT_WIDTH];
            UNROLL
            for (int k = 0; k < AT_WIDTH; k++) {
                const AtRun *run = busy[int_min(first + k, count - 1)];
                ahead[k] = run->orbit;
                parameters[k] = run->parameter;
            }
            for (int step = 0; step < block; step += 2) {
                UNROLL
                for (int k = 0; k < AT_WIDTH; k++)
                    orbit_two_steps(&ahead[k], &parameters[k], parameters[k].c.im * real_all(0.5F));
            }
            UNROLL
            for (int k = 0; k < AT_WIDTH; k++) {
                if (first + k < count)
                    at_end_block(busy[first + k], &ahead[k], block);
            }
        }
    }
}

/* As iterate_unrolled, for the lanes that are `going`. Overwrites the list. */
static void at_iterate(AtRun **runs, int count)
{
    count = at_checked(runs, count, CHECKED_STEPS);
    while (count > 0) {
        Mask safe[AT_RUNS];
        for (int index = 0; index < count; index++) {
            runs[index]->in_blocks = runs[index]->going;
            runs[index]->until = integer_min(runs[index]->max_n, SHORT_BLOCKS_END);
        }
        at_blocks(runs, count, SHORT_BLOCK);
        for (int index = 0; index < count; index++) {
            safe[index] = runs[index]->in_blocks;
            runs[index]->until = runs[index]->max_n;
        }
        at_blocks(runs, count, LONG_BLOCK);
        for (int index = 0; index < count; index++) {
            runs[index]->in_blocks = safe[index];
            runs[index]->until = integer_min(runs[index]->max_n, runs[index]->n + LONG_BLOCK);
        }
        at_blocks(runs, count, SHORT_BLOCK);
        count = at_checked(runs, count, SHORT_BLOCK);
    }
}

#endif
