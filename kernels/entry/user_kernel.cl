/* OpenCL's entry to the user's function `shade`, which is written as CUDA C. */
#define __device__
#define __constant__ __constant
#define __forceinline__
#define __noinline__
#define __saturatef(a) clamp((float)(a), 0.0F, 1.0F)
#define __sinf sinf
#define __cosf cosf
#define __expf expf
#define __logf logf
#define __powf powf
#define acosf(a) acos((float)(a))
#define acoshf(a) acosh((float)(a))
#define asinf(a) asin((float)(a))
#define asinhf(a) asinh((float)(a))
#define atanf(a) atan((float)(a))
#define atan2f(a, b) atan2((float)(a), (float)(b))
#define atanhf(a) atanh((float)(a))
#define cbrtf(a) cbrt((float)(a))
#define ceilf(a) ceil((float)(a))
#define copysignf(a, b) copysign((float)(a), (float)(b))
#define cosf(a) cos((float)(a))
#define coshf(a) cosh((float)(a))
#define cospif(a) cospi((float)(a))
#define expf(a) exp((float)(a))
#define exp2f(a) exp2((float)(a))
#define exp10f(a) exp10((float)(a))
#define expm1f(a) expm1((float)(a))
#define fabsf(a) fabs((float)(a))
#define floorf(a) floor((float)(a))
#define hypotf(a, b) hypot((float)(a), (float)(b))
#define logf(a) log((float)(a))
#define log2f(a) log2((float)(a))
#define log10f(a) log10((float)(a))
#define log1pf(a) log1p((float)(a))
#define rintf(a) rint((float)(a))
#define roundf(a) round((float)(a))
#define rsqrtf(a) rsqrt((float)(a))
#define sinf(a) sin((float)(a))
#define sinhf(a) sinh((float)(a))
#define sinpif(a) sinpi((float)(a))
#define sqrtf(a) sqrt((float)(a))
#define tanf(a) tan((float)(a))
#define tanhf(a) tanh((float)(a))
#define truncf(a) trunc((float)(a))
#define fmaf(a, b, c) fma((float)(a), (float)(b), (float)(c))
#define fmaxf(a, b) fmax((float)(a), (float)(b))
#define fminf(a, b) fmin((float)(a), (float)(b))
#define fmodf(a, b) fmod((float)(a), (float)(b))
#define powf(a, b) pow((float)(a), (float)(b))

#include "kernels/entry/user_kernel.h"

__kernel __attribute__((reqd_work_group_size(BLOCK_THREADS, 1, 1))) void
entry(SliceParams slice, GLOBAL Sample *samples)
{
    int column, row;
    if (slice.steps >= 0 && find_fresh(&slice, &column, &row))
        samples[(row - slice.first) * slice.columns + column] =
            shade(pixel_at(&slice, column, row));
}
