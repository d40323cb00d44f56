#include "deep/engines/cpu_engine.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_SCHOOLBOOK_BITS = 3700, /* a column of more digits might overflow */
    MAX_FFT_BITS = 1 << 24,
};

extern const CpuEngine SCHOOLBOOK_ENGINE, PORTABLE_FFT_ENGINE;

#ifdef __x86_64__

extern const CpuEngine IFMA_ENGINE, AVX512_FFT_ENGINE, AVX2_FFT_ENGINE;
#define ON_X86(engine) (engine)

static bool is_supported(CpuEngineKind kind)
{
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("bmi2");
    if (kind == ENGINE_IFMA)
        return avx512 && __builtin_cpu_supports("avx512ifma");
    return kind == ENGINE_FFT_AVX512 ? avx512 : kind != ENGINE_FFT_AVX2 || avx2;
}

#else

#define ON_X86(engine) NULL

static bool is_supported(CpuEngineKind kind)
{
    return kind >= ENGINE_SCHOOLBOOK;
}

#endif

/* The first whose range holds the precision is the fastest. */
static const struct {
    const CpuEngine *engine;
    long min_bits, max_bits;
    double seconds, growth; /* of a step at 4096 bits, and its exponent */
} ENGINES[] = {
    [ENGINE_IFMA] = {ON_X86(&IFMA_ENGINE), 0, MAX_IFMA_BITS, 0.55e-6, 1.8},
    [ENGINE_FFT_AVX512] = {ON_X86(&AVX512_FFT_ENGINE), 2200, MAX_FFT_BITS, 1.3e-6, 1.12},
    [ENGINE_FFT_AVX2] = {ON_X86(&AVX2_FFT_ENGINE), 3700, MAX_FFT_BITS, 2.2e-6, 1.1},
    [ENGINE_SCHOOLBOOK] = {&SCHOOLBOOK_ENGINE, 0, MAX_SCHOOLBOOK_BITS, 2.3e-6, 1.8},
    [ENGINE_FFT] = {&PORTABLE_FFT_ENGINE, 8000, MAX_FFT_BITS, 4.5e-6, 1.1},
    [ENGINE_GMP] = {NULL, 0, LONG_MAX, 5e-6, 1.4},
};

EngineChoice cpu_engine_for(long bits, unsigned barred)
{
    long low = 0, high = LONG_MAX;
    for (CpuEngineKind kind = 0;; kind++) {
        long min = ENGINES[kind].min_bits, max = ENGINES[kind].max_bits;
        if (kind != ENGINE_GMP && (barred >> kind & 1 || !is_supported(kind)))
            continue;
        if (bits > max) {
            low = low > max ? low : max;
        } else if (bits < min) {
            high = high < min ? high : min;
        } else {
            /* The ranges overlap, since a change of engine costs a few steps. */
            low = low > min ? low : min;
            return (EngineChoice){kind, ENGINES[kind].engine, low - low / 16,
                                  high < max ? high : max};
        }
    }
}

double cpu_step_seconds(CpuEngineKind kind, long bits)
{
    const double overhead = 50e-9;
    return overhead + ENGINES[kind].seconds * pow((double)bits / 4096, ENGINES[kind].growth);
}

Workspace *engines_load(EngineSet *set, const FixedPoint *z, const FixedPoint *c, long bits)
{
    EngineChoice *choice = &set->choice;
    *choice = cpu_engine_for(bits, set->barred);
    if (choice->kind == ENGINE_GMP)
        return NULL;
    Workspace **workspace = &set->workspaces[choice->kind];
    long *room = &set->room[choice->kind];
    if (*room < bits) {
        *room = *room == 0 ? bits : bits + bits / 4;
        *room = c && c->bits < *room ? c->bits : *room;
        free(*workspace);
        *workspace = choice->engine->open(*room);
        if (!*workspace) {
            set->barred |= 1U << choice->kind;
            return NULL;
        }
        RadixPoint *own_c = &(*workspace)->c;
        own_c->re[0] = own_c->im[0] = own_c->format.bias;
        if (c)
            radix_from_fixed(own_c, c);
    }
    choice->max_bits = choice->max_bits < *room ? choice->max_bits : *room;
    /* The digits after these are left over from earlier steps, and are too low to matter. */
    RadixPoint upper = radix_upper((*workspace)->z, bits > z->bits ? bits : z->bits);
    radix_from_fixed(&upper, z);
    (*workspace)->loaded = true;
    return *workspace;
}

void engines_close(EngineSet *set)
{
    for (int kind = 0; kind < CPU_ENGINES; kind++)
        free(set->workspaces[kind]);
}

void workspace_read(const Workspace *workspace, FixedPoint *z, long bits)
{
    RadixPoint upper = radix_upper(workspace->z, bits);
    radix_to_fixed(z, &upper);
}

void *workspace_allocate(size_t size, size_t array_bytes, void **arrays)
{
    char *memory = calloc(1, size + CACHE_LINE + array_bytes);
    if (memory)
        *arrays = memory + size + (-(uintptr_t)(memory + size) & (CACHE_LINE - 1));
    return memory;
}
