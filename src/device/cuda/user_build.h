/* The user's kernel, compiled by NVRTC, and the modules that are made of it as they are needed. */
#ifndef DEVICE_CUDA_USER_BUILD_H
#define DEVICE_CUDA_USER_BUILD_H

#include "device/cuda/driver.h"
#include "device/cuda/nvrtc.h"
#include "device/cuda/ptx_probes.h"

typedef enum {
    USE_PLAIN,   /* as the toolkit compiles it */
    USE_CHECKED, /* with bounds checks, as all the rest; this one draws, and is timed */
    USE_COUNTED,
    USE_MAPPED,
    USE_COUNT,
} ModuleUse;

typedef struct {
    CuHandle handle;
    void *fault_note, *buffer_ranges,
        *probe_places; /* in the device's memory; NULL if it lacks them */
} UserModule;

/* To begin, set the first two members and zero the rest. */
typedef struct {
    const Driver *driver;
    NvrtcTarget target;
    char *source; /* with any prelude */
    bool is_whole;
    int buffer_count;
    NvrtcOutput output;
    double compile_seconds;
    bool is_unchecked; /* it needs no checks, or the driver cannot take them */
    UserModule modules[USE_COUNT];
    BlockLines blocks; /* of the counted module */
} UserBuild;

/* Does nothing if it has this source already. A whole kernel has buffers, and `shade` none. */
bool user_build_compile(UserBuild *build, const char *source, int buffer_count, Error *error);

/* Loads it into the current context, whose card is the target. */
const UserModule *user_build_module(UserBuild *build, ModuleUse use, Error *error);

#endif
