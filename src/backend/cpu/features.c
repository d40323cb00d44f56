#include "backend/cpu/features.h"

#include "base/text.h"

#include <stdio.h>

/* The build compiles scalar.c and lanes.c once for each instruction set, number type and detail. */
#define DECLARE_BUILDS(set) extern const Routines set##_32_0, set##_32_1, set##_64_0, set##_64_1
#define BUILDS(set)                  \
    {                                \
        {&set##_32_0, &set##_32_1},  \
        {                            \
            &set##_64_0, &set##_64_1 \
        }                            \
    }

DECLARE_BUILDS(portable);
static const Routines *const PORTABLE[2][2] = BUILDS(portable);

#ifdef __x86_64__

#include <cpuid.h>

DECLARE_BUILDS(fma);
DECLARE_BUILDS(avx2);
DECLARE_BUILDS(avx512);
static const Routines *const WITH_FMA[][2][2] = {
    [SIMD_NONE] = BUILDS(fma), [SIMD_AVX2] = BUILDS(avx2), [SIMD_AVX512] = BUILDS(avx512)};

bool cpu_has_fma(void)
{
    return __builtin_cpu_supports("fma");
}

SimdLevel cpu_best_simd(void)
{
    if (!cpu_has_fma() || !__builtin_cpu_supports("avx2"))
        return SIMD_NONE;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? SIMD_AVX512
                                                                                   : SIMD_AVX2;
}

void cpu_name(char *name, size_t size)
{
    const unsigned first_brand_leaf = 0x80000002;
    unsigned brand[4][4] = {{0}};
    for (unsigned part = 0; part < 3; part++) {
        unsigned *words = brand[part];
        __get_cpuid(first_brand_leaf + part, &words[0], &words[1], &words[2], &words[3]);
    }
    snprintf(name, size, "%s", string_trim((char *)brand));
}

static const Routines *routines_for(SimdLevel simd, bool wide, bool detailed)
{
    return cpu_has_fma() ? WITH_FMA[simd][wide][detailed] : PORTABLE[wide][detailed];
}

#else

bool cpu_has_fma(void)
{
    return HOST_HAS_FMA;
}

SimdLevel cpu_best_simd(void)
{
    return SIMD_NONE;
}

void cpu_name(char *name, size_t size)
{
    snprintf(name, size, "CPU");
}

static const Routines *routines_for(SimdLevel simd, bool wide, bool detailed)
{
    (void)simd;
    return PORTABLE[wide][detailed];
}

#endif

Routine *cpu_routine(const Launch *launch, SimdLevel simd)
{
    bool wide = launch->bits == 64;
    Routine *best = routines_for(simd, wide, launch->detailed)->by_kernel[launch->kernel];
    return best ? best : routines_for(SIMD_NONE, wide, launch->detailed)->by_kernel[launch->kernel];
}
