#include "device/cpu/features.h"

#include "base/text.h"

#include <stdio.h>

/* The build compiles the routines once for each instruction set, family and number type, with and
 * without derivatives. */
#define FAMILY_BUILDS(prefix, set, family)                                              \
    prefix set##_32_0_##family, prefix set##_32_1_##family, prefix set##_64_0_##family, \
        prefix set##_64_1_##family
#define BUILDS(prefix, set) FAMILY_BUILDS(prefix, set, 0), FAMILY_BUILDS(prefix, set, 1)

extern const Routines BUILDS(, portable);
static const Routines *const PORTABLE[BUILD_COUNT] = {BUILDS(&, portable)};

#ifdef __x86_64__

#include <cpuid.h>

extern const Routines BUILDS(, fma), BUILDS(, avx2), BUILDS(, avx512);
static const Routines *const WITH_FMA[][BUILD_COUNT] = {[SIMD_NONE] = {BUILDS(&, fma)},
                                                        [SIMD_AVX2] = {BUILDS(&, avx2)},
                                                        [SIMD_AVX512] = {BUILDS(&, avx512)}};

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

static const Routines *routines_for(SimdLevel simd, int build)
{
    return cpu_has_fma() ? WITH_FMA[simd][build] : PORTABLE[build];
}

#else

#ifdef __aarch64__
/* Every such processor has NEON, so the portable build of a formula already uses it. */
extern const Routines FAMILY_BUILDS(, neon, 0);
static const Routines *const NEON[BUILD_COUNT] = {FAMILY_BUILDS(&, neon, 0),
                                                  FAMILY_BUILDS(&, portable, 1)};
#define BEST_SIMD SIMD_NEON
#define BEST_BUILDS NEON
#else
#define BEST_SIMD SIMD_NONE
#define BEST_BUILDS PORTABLE
#endif

bool cpu_has_fma(void)
{
    return HOST_HAS_FMA;
}

SimdLevel cpu_best_simd(void)
{
    return BEST_SIMD;
}

void cpu_name(char *name, size_t size)
{
    snprintf(name, size, "CPU");
}

static const Routines *routines_for(SimdLevel simd, int build)
{
    return simd == SIMD_NONE ? PORTABLE[build] : BEST_BUILDS[build];
}

#endif

bool cpu_has_simd(SimdLevel simd)
{
    SimdLevel best = cpu_best_simd();
    return simd <= SIMD_NONE || simd == best || (simd == SIMD_AVX2 && best == SIMD_AVX512);
}

Routine *cpu_routine(const Launch *launch, SimdLevel simd)
{
    int build = launch_build(launch);
    Routine *best = routines_for(simd, build)->by_kernel[launch->kernel];
    return best ? best : routines_for(SIMD_NONE, build)->by_kernel[launch->kernel];
}
