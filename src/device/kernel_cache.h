/* Compiles kernels in the background, one at a time, and keeps the newest of each kind. */
#ifndef DEVICE_KERNEL_CACHE_H
#define DEVICE_KERNEL_CACHE_H

#include "base/task.h"
#include "base/text.h"
#include "device/device.h"

typedef struct {
    void *module, *function; /* the back end's own handles */
} Compiled;

/* To begin, set the first four members and zero the rest. */
typedef struct {
    Device *device;
    void (*write)(const Launch *launch, Text *source);
    /* Runs on another thread. The launch's pointers are not to be followed. */
    bool (*compile)(Device *device, const Launch *launch, const char *source, Compiled *compiled,
                    Error *error);
    void (*drop)(Device *device, Compiled compiled);
    struct CacheEntry {
        Compiled compiled;
        uint64_t key; /* of the formula or the user's source */
    } entries[BUILD_COUNT][KERNEL_COUNT], coming;
    Launch launch;
    Text source;
    Task task;
} KernelCache;

/* When it is done, `compiled` runs the launch. */
Work kernel_cache_obtain(KernelCache *kernel_cache, const Launch *launch, double seconds,
                         Compiled *compiled, Error *error);
void kernel_cache_close(KernelCache *kernel_cache);

#endif
