/* The few words in which C, CUDA C and OpenCL C differ. The rest of kernels/ is common to all.
 *
 * No compiler may contract a*b+c here: every fused multiply-add is written out, so that each
 * device rounds alike. */
#ifndef KERNELS_MATH_DIALECT_H
#define KERNELS_MATH_DIALECT_H

#if defined(__CUDACC__)

#define KERNEL_FN static __device__ __forceinline__ __attribute__((unused))
#define GLOBAL
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define ALIGNED(bytes) __align__(bytes)
#define STATIC_ASSERT(claim) static_assert(claim, #claim)
typedef long long i64;
typedef unsigned long long u64;
typedef double stored_double;
#define fused_f32 __fmaf_rn
#define fused_f64 __fma_rn
#define root_f32 __fsqrt_rn
#define floor_f32 floorf
#define counter_add atomicAdd
#define math_f32(name) name##f
#define math_f64(name) name
#define THREAD_IN_BLOCK ((int)threadIdx.x)
#define BLOCK_ACROSS ((int)blockIdx.x)
#define BLOCK_DOWN ((int)blockIdx.y)
#define BLOCKS_ACROSS ((int)gridDim.x)
#define BLOCKS_DOWN ((int)gridDim.y)

#elif defined(__OPENCL_C_VERSION__)

#pragma OPENCL FP_CONTRACT OFF
#define KERNEL_FN static inline __attribute__((always_inline))
#define GLOBAL __global
#if defined(__x86_64__) || defined(__aarch64__)
#define UNROLL /* PoCL would take four times as long to compile */
#else
#define UNROLL _Pragma("unroll")
#endif
#define NO_UNROLL _Pragma("unroll 1")
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define STATIC_ASSERT(claim) struct checked_by_the_other_dialects
typedef long i64;
typedef ulong u64;
#ifndef WITHOUT_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double stored_double;
#else
typedef ulong stored_double; /* keeps the layouts; never read */
#define double there_is_no_fp64
#endif
#define fused_f32 fma
#define fused_f64 fma
#define root_f32 sqrt
#define floor_f32 floor
#define counter_add atomic_add
#define math_f32(name) name
#define math_f64(name) name
#define THREAD_IN_BLOCK ((int)get_local_id(0))
#define BLOCK_ACROSS ((int)get_group_id(0))
#define BLOCK_DOWN ((int)get_group_id(1))
#define BLOCKS_ACROSS ((int)get_num_groups(0))
#define BLOCKS_DOWN ((int)get_num_groups(1))

#else

#include <stdbool.h>
#include <stdint.h>

#define KERNEL_FN static inline __attribute__((always_inline))
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 32")
#define NO_UNROLL
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define STATIC_ASSERT(claim) _Static_assert(claim, #claim)
typedef int64_t i64;
typedef uint64_t u64;
typedef double stored_double;
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA) || defined(__FP_FAST_FMA)
#define HOST_HAS_FMA true
#else
#define HOST_HAS_FMA false
#endif
/* Software FMA is a hundred times slower, so a routine built without the instruction rounds twice.
 * So does all other code, on every processor: the tables that it makes must be the same on each. */
#if HOST_HAS_FMA && defined(CPU_ROUTINE)
#define fused_f32 __builtin_fmaf
#define fused_f64 __builtin_fma
#else
#define fused_f32(a, b, c) ((a) * (b) + (c))
#define fused_f64(a, b, c) ((a) * (b) + (c))
#endif
#define root_f32 __builtin_sqrtf
#define floor_f32 __builtin_floorf
#define math_f32(name) __builtin_##name##f
#define math_f64(name) __builtin_##name
#define counter_add(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED)

#endif

KERNEL_FN int int_min(int a, int b)
{
    return a < b ? a : b;
}

KERNEL_FN int int_max(int a, int b)
{
    return a > b ? a : b;
}

KERNEL_FN i64 i64_min(i64 a, i64 b)
{
    return a < b ? a : b;
}

KERNEL_FN i64 i64_max(i64 a, i64 b)
{
    return a > b ? a : b;
}

#endif
