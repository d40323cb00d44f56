/* A directly iterated pixel, as a slice finds it and as it leaves it. */
#ifndef KERNELS_ITERATE_DIRECT_PIXEL_H
#define KERNELS_ITERATE_DIRECT_PIXEL_H

#include "kernels/iterate/cycle.h"

typedef struct {
    Orbit orbit;
    Parameter parameter;
    Statistics statistics;
    real half_c_im;
    int index;
    int n;       /* its count, less the slice's count_base */
    bool cycles; /* z came back to an earlier value exactly, so it never escapes */
#if FAMILY == FAMILY_FORMULA
    const SliceBuffers *buffers;
    int phase;
#endif
} DirectPixel;

/* Saves a pending pixel's state, or loads it. */
KERNEL_FN void direct_copy_state(DirectPixel *pixel, const SliceParams *slice,
                                 const SliceBuffers *buffers, bool save)
{
    int count = direct_state_numbers(traits_of(slice), DERIVATIVES);
    GLOBAL real *stored = (GLOBAL real *)buffers->states + (i64)pixel->index * count;
    real *numbers = (real *)&pixel->orbit;
    UNROLL
    for (int number = 0; number < ORBIT_NUMBERS; number++) {
        if (number < count && save)
            stored[number] = numbers[number];
        else if (number < count)
            numbers[number] = stored[number];
    }
    statistics_copy_state(&pixel->statistics, 0, slice, buffers, pixel->index, save);
}

KERNEL_FN DirectPixel direct_begin(const SliceParams *slice, const SliceBuffers *buffers,
                                   int column, int row)
{
    Complex point = grid_point(slice, (real)column, (real)row);
    DirectPixel pixel;
    pixel.orbit = orbit_at(slice, point);
    pixel.parameter = parameter_at(slice, point);
    pixel.statistics = statistics_at_start();
    pixel.half_c_im = pixel.parameter.c.im * 0.5F;
    pixel.index = row * slice->columns + column;
    pixel.n = slice->steps_done;
    pixel.cycles = false;
    if (slice->steps_done > 0)
        direct_copy_state(&pixel, slice, buffers, false);
#if FAMILY == FAMILY_FORMULA
    pixel.buffers = buffers;
    pixel.phase = formula_phase(slice, pixel.n);
    if (slice->steps_done == 0 && formula_has_start(slice))
        formula_step(&pixel.orbit, &pixel.parameter, slice, buffers, FORM_START, PHASE_OF_START);
#endif
    return pixel;
}

KERNEL_FN void direct_step(DirectPixel *pixel, const SliceParams *slice)
{
    statistics_add(&pixel->statistics, slice, pixel->orbit.z, pixel->parameter.c, true);
#if FAMILY == FAMILY_FORMULA
    formula_step(&pixel->orbit, &pixel->parameter, slice, pixel->buffers, FORM_DIRECT,
                 pixel->phase);
    orbit_test_attraction(&pixel->orbit, pixel->parameter.c, slice, pixel->buffers, true);
    pixel->phase = next_phase(pixel->phase, slice->traits);
#else
    orbit_step(&pixel->orbit, &pixel->parameter);
#endif
    pixel->n++;
}

/* Of a copy of its orbit, in a block with no test. */
KERNEL_FN void direct_two_steps(const DirectPixel *pixel, const SliceParams *slice, Orbit *orbit)
{
#if FAMILY == FAMILY_FORMULA
    formula_step(orbit, &pixel->parameter, slice, pixel->buffers, FORM_UNCHECKED, 0);
    formula_step(orbit, &pixel->parameter, slice, pixel->buffers, FORM_UNCHECKED, 0);
#else
    (void)slice;
    orbit_two_steps(orbit, &pixel->parameter, pixel->half_c_im);
#endif
}

KERNEL_FN bool direct_escaped(const DirectPixel *pixel, const SliceParams *slice)
{
    return orbit_ends(&pixel->orbit, slice);
}

KERNEL_FN Sample direct_store_count(DirectPixel *pixel, const SliceParams *slice,
                                    const SliceBuffers *buffers, i64 count, bool at_limit)
{
    Sample sample = {SAMPLE_PENDING, 0, 0};
    if (direct_escaped(pixel, slice)) {
        Sample escaped = {SAMPLE_ESCAPED, (float)complex_norm(pixel->orbit.z), count};
        sample = escaped;
        store_escape(slice, buffers, pixel->index, count, (const scalar *)&pixel->orbit);
        Statistics after = pixel->statistics;
        statistics_add(&after, slice, pixel->orbit.z, pixel->parameter.c, true);
        store_statistics(slice, buffers, pixel->index, &pixel->statistics, &after, 0);
    } else if (pixel->cycles || at_limit) {
        sample.status = pixel->cycles ? SAMPLE_CYCLE : SAMPLE_AT_LIMIT;
        sample.count = count;
        sample_store(&slice->format, &buffers->samples, pixel->index, sample);
#if WITH_DERIVATIVES
        store_inside(slice, buffers, pixel->index, (float)pixel->orbit.min_norm, 0,
                     pixel->orbit.z.re, pixel->orbit.z.im);
        store_direct_cycle(slice, buffers, pixel->index);
#endif
    } else {
        direct_copy_state(pixel, slice, buffers, true);
        store_pending(slice, buffers, pixel->index);
    }
    return sample;
}

/* Most pixels take only a few steps, so 64-bit arithmetic here would show in a frame's time.
 * Returns the sample, though with the stored norm only for z^2 + c. */
KERNEL_FN Sample direct_store(DirectPixel *pixel, const SliceParams *slice,
                              const SliceBuffers *buffers)
{
    i64 count = slice->count_base + pixel->n;
    if (WITH_DERIVATIVES || slice->format.has_high_counts)
        return direct_store_count(pixel, slice, buffers, count, count == slice->limit);
    return direct_store_count(pixel, slice, buffers, pixel->n, pixel->n == (int)slice->limit);
}

#endif
