/* CUDA's entries to the long orbit. */
#define REAL_BITS 64
#define WITH_DERIVATIVES 0
#define FAMILY FAMILY_QUADRATIC
#include "kernels/orbit/fft_orbit.h"

extern "C" __global__ void orbit_prepare(const FftOrbitParams params, const FftOrbitBuffers buffers)
{
    fft_prepare(&params, &buffers, BLOCK_ACROSS);
}

/* The blocks wait for each other, so the launch must be cooperative. Any number of them will do. */
extern "C" __global__ void __launch_bounds__(1024)
    orbit_steps(const FftOrbitParams params, const FftOrbitBuffers buffers)
{
    extern __shared__ FftValue shared[];
    int strips = fft_strip_count(params.shape);
    for (int taken = 0;; taken++) {
        for (int strip = BLOCK_ACROSS; strip < strips; strip += BLOCKS_ACROSS)
            fft_strip(&params, &buffers, shared, strip, taken);
        if (taken == params.count)
            return;
        for (int row = BLOCK_ACROSS; row < 1 << params.shape.rows; row += BLOCKS_ACROSS)
            fft_row(&params, &buffers, shared, row, taken);
    }
}

extern "C" __global__ void orbit_results(const FftOrbitParams params, const FftOrbitBuffers buffers)
{
    __shared__ int first;
    fft_result(&params, &buffers, &first, BLOCK_ACROSS);
}
