/* CUDA's entries to the iteration kernels. Built once for each REAL_BITS and DETAILED. */
#include "direct.h"
#include "peak.h"
#include "perturbed.h"

/* Each build's entries have names of their own, such as iterate_tuned_32_0. */
#define JOINED(name, bits, detailed) name##_##bits##_##detailed
#define NAMED(name, bits, detailed) JOINED(name, bits, detailed)
#define ENTRY(name) extern "C" __global__ void NAMED(name, REAL_BITS, DETAILED)

/* Blocks have 128 threads. When pixels start, a block is 16 x 8 of them and a warp 8 x 4: close
 * neighbours have close counts, so few lanes wait for the slowest. */
KERNEL_FN bool find_pixel(const SliceParams *slice, const SliceBuffers *buffers, int *column,
                          int *row)
{
    int thread = (int)threadIdx.x;
    if (slice->steps_done == 0) {
        *column = (int)blockIdx.x * 16 + (thread & 7) + (thread >> 2 & 8);
        *row = slice->first + (int)blockIdx.y * 8 + (thread >> 3 & 3) + (thread >> 4 & 4);
        return *column < slice->columns && *row < slice->end;
    }
    int entry = slice->first + (int)blockIdx.x * 128 + thread;
    if (entry >= slice->end)
        return false;
    *row = buffers->queue[entry] / slice->columns;
    *column = buffers->queue[entry] - *row * slice->columns;
    return true;
}

ENTRY(iterate_plain)(const SliceParams slice, const SliceBuffers buffers)
{
    int column, row;
    if (find_pixel(&slice, &buffers, &column, &row))
        direct_pixel(&slice, &buffers, column, row, false);
}

ENTRY(iterate_tuned)(const SliceParams slice, const SliceBuffers buffers)
{
    int column, row;
    if (find_pixel(&slice, &buffers, &column, &row))
        direct_pixel(&slice, &buffers, column, row, true);
}

ENTRY(iterate_perturbed)(const SliceParams slice, const SliceBuffers buffers)
{
    int column, row;
    if (find_pixel(&slice, &buffers, &column, &row))
        perturbed_pixel(&slice, &buffers, column, row);
}

ENTRY(measure_peak)(const SliceParams slice, const SliceBuffers buffers)
{
    if (peak_run(peak_seed((int)threadIdx.x), slice.steps) > 1)
        store_sample(&buffers, 0, 0, 0);
}
