/* A directly iterated pixel, as a slice finds it and as it leaves it. */
#ifndef KERNELS_ITERATE_DIRECT_PIXEL_H
#define KERNELS_ITERATE_DIRECT_PIXEL_H

#include "kernels/iterate/orbit.h"
#include "kernels/iterate/store.h"

STATIC_ASSERT((int)sizeof(Orbit) == DIRECT_STATE_BYTES(REAL_BITS, DERIVATIVES));

typedef struct {
    Orbit orbit;
    Parameter parameter;
    real half_c_im;
    int formula;
    int index;
    int n;       /* its count, less the slice's count_base */
    bool cycles; /* z came back to an earlier value exactly, so it never escapes */
} DirectPixel;

KERNEL_FN DirectPixel direct_begin(const SliceParams *slice, const SliceBuffers *buffers,
                                   int column, int row)
{
    Complex point = grid_point(slice, (real)column, (real)row);
    Parameter parameter = parameter_at(slice, point);
#ifdef TYPED_PARAMETERS
    UNROLL
    for (int index = 0; index < TYPED_PARAMETERS; index++)
        parameter.typed[index] = ((GLOBAL const real *)buffers->parameters)[index];
#endif
    DirectPixel pixel = {orbit_at(slice, point),
                         parameter,
                         parameter.c.im * 0.5F,
                         FORMULA_QUADRATIC,
                         row * slice->columns + column,
                         slice->steps_done,
                         false};
    if (slice->steps_done > 0)
        pixel.orbit = ((GLOBAL const Orbit *)buffers->states)[pixel.index];
    return pixel;
}

KERNEL_FN bool direct_escaped(const DirectPixel *pixel, const SliceParams *slice)
{
    return norm_escapes(complex_norm(pixel->orbit.z), slice);
}

KERNEL_FN Sample direct_store_count(const DirectPixel *pixel, const SliceParams *slice,
                                    const SliceBuffers *buffers, i64 count, bool at_limit)
{
    Sample sample = {SAMPLE_PENDING, 0, 0};
    if (direct_escaped(pixel, slice)) {
        Sample escaped = {SAMPLE_ESCAPED, (float)complex_norm(pixel->orbit.z), count};
        sample = escaped;
        store_escape(slice, buffers, pixel->index, count, (const scalar *)&pixel->orbit);
    } else if (pixel->cycles || at_limit) {
        sample.status = pixel->cycles ? SAMPLE_CYCLE : SAMPLE_AT_LIMIT;
        sample.count = count;
        sample_store(&slice->format, &buffers->samples, pixel->index, sample);
#if WITH_DERIVATIVES
        store_min_norm(slice, buffers, pixel->index, (float)pixel->orbit.min_norm, 0);
#endif
    } else {
        ((GLOBAL Orbit *)buffers->states)[pixel->index] = pixel->orbit;
        store_pending(slice, buffers, pixel->index);
    }
    return sample;
}

/* Most pixels take only a few steps, so 64-bit arithmetic here would show in a frame's time.
 * Returns the sample, though with the stored norm only for z^2 + c. */
KERNEL_FN Sample direct_store(const DirectPixel *pixel, const SliceParams *slice,
                              const SliceBuffers *buffers)
{
    i64 count = slice->count_base + pixel->n;
    if (slice->format.has_high_counts)
        return direct_store_count(pixel, slice, buffers, count, count == slice->limit);
    return direct_store_count(pixel, slice, buffers, pixel->n, pixel->n == (int)slice->limit);
}

#endif
