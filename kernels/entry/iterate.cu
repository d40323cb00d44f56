/* CUDA's entries to the iteration kernels. Built once for each REAL_BITS, WITH_DERIVATIVES and
 * FAMILY. */
#include "kernels/entry/threads.h"
#include "kernels/iterate/direct.h"
#include "kernels/iterate/peak.h"
#include "kernels/iterate/perturb.h"

/* Each build's entries have names of their own, such as iterate_tuned_32_0. */
#define JOINED(name, bits, with_derivatives) name##_##bits##_##with_derivatives
#define NAMED(name, bits, with_derivatives) JOINED(name, bits, with_derivatives)
#define BOUNDED_ENTRY(name, bounds) \
    extern "C" __global__ void bounds NAMED(name, REAL_BITS, WITH_DERIVATIVES)
#define ENTRY(name) BOUNDED_ENTRY(name, )

ENTRY(iterate_tuned)(const SliceParams slice, const SliceBuffers buffers)
{
    for (ThreadPixel at = thread_first_pixel(&slice, &buffers); at.found;
         thread_next_pixel(&slice, &buffers, &at))
        direct_pixel(&slice, &buffers, at.column, at.row, true);
}

#if FAMILY != FAMILY_TYPED

ENTRY(iterate_plain)(const SliceParams slice, const SliceBuffers buffers)
{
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
(const SliceParams slice, const SliceBuffers buffers)
{
    int column, row;
    if (find_pixel(&slice, &buffers, &column, &row))
        perturbed_pixel(&slice, &buffers, column, row);
}

ENTRY(measure_peak)(const SliceParams slice, const SliceBuffers buffers)
{
    if (peak_run(peak_seed((int)threadIdx.x), slice.steps) > 1)
        buffers.lengths[0] = 0; /* never reached; it keeps the compiler from dropping the work */
}

#endif
