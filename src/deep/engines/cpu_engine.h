/* The CPU's own ways to take a step of z^2 + c, each the fastest for some
 * range of precisions. Unlike an OrbitEngine they take one step at a time, at any precision. */
#ifndef DEEP_ENGINES_CPU_ENGINE_H
#define DEEP_ENGINES_CPU_ENGINE_H

#include "deep/engines/radix.h"

/* An engine's own state begins with this, and is freed with it. */
typedef struct {
    RadixPoint z, c;
    bool loaded; /* z has been set from outside since the last step */
} Workspace;

typedef struct {
    /* Has room for steps of up to this many bits. NULL if memory is short. */
    Workspace *(*open)(long bits);
    /* The parts of z and c must be less than ENGINE_RANGE. The step is right to 2^(8 - bits); if
     * the engine cannot be sure of that, it returns false and leaves z. */
    bool (*step)(Workspace *workspace, long bits, LeadingPoint *z);
} CpuEngine;

typedef enum {
    ENGINE_IFMA,
    ENGINE_FFT_AVX512,
    ENGINE_FFT_AVX2,
    ENGINE_SCHOOLBOOK,
    ENGINE_FFT,
    CPU_ENGINES,
    ENGINE_GMP = CPU_ENGINES, /* fixed_step, which takes whatever the others do not */
} CpuEngineKind;

typedef struct {
    CpuEngineKind kind;
    const CpuEngine *engine;
    long min_bits, max_bits; /* outside these, choose again */
} EngineChoice;

/* The fastest on this processor, but for those whose bits are set in `barred`. */
EngineChoice cpu_engine_for(long bits, unsigned barred);

/* To within a factor of two or so. */
double cpu_step_seconds(CpuEngineKind kind, long bits);

/* The workspaces of the engines that one orbit has used. Zero is an empty set. */
typedef struct {
    unsigned barred;
    EngineChoice choice; /* the last */
    Workspace *workspaces[CPU_ENGINES];
    long room[CPU_ENGINES]; /* in bits */
} EngineSet;

/* Chooses an engine, and loads z and c, which must have at least this many bits, or be NULL
 * for 0. Returns NULL if GMP is the fastest, or memory is short. */
Workspace *engines_load(EngineSet *set, const FixedPoint *z, const FixedPoint *c, long bits);
void engines_close(EngineSet *set);

/* z, with at least this many bits or all that it has. */
void workspace_read(const Workspace *workspace, FixedPoint *z, long bits);

enum {
    CACHE_LINE = 64,
    MAX_IFMA_BITS = 10800,
};

/* A zeroed workspace of `size` bytes. `*arrays` is set to `array_bytes` more, from a cache line's
 * start. */
void *workspace_allocate(size_t size, size_t array_bytes, void **arrays);

#endif
