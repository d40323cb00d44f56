/* CUDA's entries to the iteration kernels. Built once for each REAL_BITS, WITH_DERIVATIVES and
 * FAMILY: to machine code for z^2 + c, and else to PTX that a formula's tapes are spliced into. */
#include "kernels/colour/paint.h"
#include "kernels/entry/threads.h"
#include "kernels/iterate/direct.h"
#include "kernels/iterate/peak.h"
#include "kernels/iterate/perturb.h"

#if FAMILY == FAMILY_FORMULA
#include "kernels/entry/tape_splice.h"
#else
#define with_spliced_traits(slice) (slice)
#endif

/* Each build's entries have names of their own, such as iterate_tuned_32_0. */
#define JOINED(name, bits, with_derivatives) name##_##bits##_##with_derivatives
#define NAMED(name, bits, with_derivatives) JOINED(name, bits, with_derivatives)
#define BOUNDED_ENTRY(name, bounds) \
    extern "C" __global__ void bounds NAMED(name, REAL_BITS, WITH_DERIVATIVES)
#define ENTRY(name) BOUNDED_ENTRY(name, )

KERNEL_FN void tuned_pixels(const SliceParams *slice, const SliceBuffers *buffers,
                            const Painting *painting)
{
    for (ThreadPixel at = thread_first_pixel(slice, buffers); at.found;
         thread_next_pixel(slice, buffers, &at)) {
        Sample sample = direct_pixel(slice, buffers, at.column, at.row, true);
        if (iteration_can_paint(FAMILY, WITH_DERIVATIVES))
            paint_iterated(painting, at.row * slice->columns + at.column, sample);
    }
}

/* Most pixels take only a few steps, and would spend longer in finding out what kind of slice this
 * is. So each common kind has a copy of the code, in which the compiler knows. */
KERNEL_FN void tuned_pixels_of_kind(SliceParams slice, const SliceBuffers *buffers,
                                    const Painting *painting, bool julia)
{
    slice.julia = julia;
    slice.format.has_high_counts = false;
    if (slice.steps_done > 0) {
        tuned_pixels(&slice, buffers, painting);
    } else {
        slice.steps_done = 0;
        tuned_pixels(&slice, buffers, painting);
    }
}

KERNEL_FN void tuned_entry(const SliceParams slice, const SliceBuffers *buffers,
                           const Painting *painting)
{
    if (FAMILY != FAMILY_QUADRATIC || WITH_DERIVATIVES || slice.format.has_high_counts)
        tuned_pixels(&slice, buffers, painting);
    else if (slice.julia)
        tuned_pixels_of_kind(slice, buffers, painting, true);
    else
        tuned_pixels_of_kind(slice, buffers, painting, false);
}

KERNEL_FN void perturbed_entry(const SliceParams slice, const SliceBuffers *buffers)
{
    int column, row;
    if (find_pixel(&slice, buffers, &column, &row))
        perturbed_pixel(&slice, buffers, column, row);
}

ENTRY(iterate_tuned)(const SliceParams given, const SliceBuffers buffers, const Painting painting)
{
    tuned_entry(with_spliced_traits(given), &buffers, &painting);
}

ENTRY(iterate_plain)(const SliceParams given, const SliceBuffers buffers)
{
    const SliceParams slice = with_spliced_traits(given);
    int column, row;
    if (find_pixel(&slice, &buffers, &column, &row))
        direct_pixel(&slice, &buffers, column, row, false);
}

/* On Hopper, this build is up to 15% faster with the fewer registers that let 7 blocks run at once.
 */
#if __CUDA_ARCH__ == 900 && REAL_BITS == 64 && !WITH_DERIVATIVES && FAMILY == FAMILY_QUADRATIC
#define PERTURBED_BOUNDS __launch_bounds__(BLOCK_THREADS, 7)
#else
#define PERTURBED_BOUNDS
#endif

BOUNDED_ENTRY(iterate_perturbed, PERTURBED_BOUNDS)
(const SliceParams given, const SliceBuffers buffers)
{
    perturbed_entry(with_spliced_traits(given), &buffers);
}

/* To ask at each step which statistics are wanted costs more than to add one. So the commonest sets
 * have entries of their own. Other formulas get theirs as they are spliced. */
#if FAMILY == FAMILY_QUADRATIC && WITH_DERIVATIVES
KERNEL_FN SliceParams with_statistics(SliceParams slice, unsigned kinds)
{
    slice.statistics.kinds = kinds;
    return slice;
}

#define ENTRIES_WITH(name, kinds)                                                        \
    ENTRY(iterate_tuned_##name)                                                          \
    (const SliceParams given, const SliceBuffers buffers, const Painting painting)       \
    {                                                                                    \
        tuned_entry(with_statistics(given, kinds), &buffers, &painting);                 \
    }                                                                                    \
    ENTRY(iterate_perturbed_##name)(const SliceParams given, const SliceBuffers buffers) \
    {                                                                                    \
        perturbed_entry(with_statistics(given, kinds), &buffers);                        \
    }
FOR_COMMON_STATISTICS(ENTRIES_WITH)
#endif

#if FAMILY == FAMILY_QUADRATIC
ENTRY(measure_peak)(const SliceParams slice, const SliceBuffers buffers)
{
    if (peak_run(peak_seed((int)threadIdx.x), slice.steps) > 1)
        buffers.lengths[0] = 0; /* never reached; it keeps the compiler from dropping the work */
}
#endif
