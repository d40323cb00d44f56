/* How a block's threads work together, in CUDA and in C. In C, which is for tests, a block has one
 * thread. */
#ifndef KERNELS_ORBIT_BLOCK_H
#define KERNELS_ORBIT_BLOCK_H

#include "kernels/interface/fft_orbit.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared */
#ifdef __CUDACC__

#define FOR_ITEMS(item, count) \
    NO_UNROLL for (int item = THREAD_IN_BLOCK; item < (count); item += (int)blockDim.x)
#define block_sync __syncthreads
#define atomic_lower atomicMin

/* These two go to the cache that all blocks share. Each part is whole, but the two may be of
 * different ages. */
KERNEL_FN FftValue volatile_load(const FftValue *from)
{
    FftValue value;
    asm volatile("ld.volatile.global.v2.f64 {%0, %1}, [%2];"
                 : "=d"(value.re), "=d"(value.im)
                 : "l"(from));
    return value;
}

KERNEL_FN void volatile_store(FftValue *to, FftValue value)
{
    asm volatile("st.volatile.global.v2.f64 [%0], {%1, %2};" ::"l"(to), "d"(value.re),
                 "d"(value.im));
}

#else

#define FOR_ITEMS(item, count) for (int item = 0; item < (count); item++)
#define block_sync() ((void)0)
#define atomic_lower(target, value) (*(target) = int_min(*(target), value))
#define volatile_load(from) (*(from))
#define volatile_store(to, value) (*(to) = (value))

#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
