#include "device/kernel_cache.h"

#include "base/hash.h"
#include "base/system.h"

#include <string.h>

static uint64_t key_of(const Launch *launch)
{
    if (launch->user_source)
        return hash_bytes(HASH_START, launch->user_source, strlen(launch->user_source));
    /* Parameters are uniforms, so a change of one compiles nothing. */
    uint64_t formula = launch->family == FAMILY_FORMULA
                           ? program_hash(launch->program, launch->kernel == KERNEL_PERTURBED,
                                          launch->with_derivatives)
                           : 0;
    return formula + launch_statistics(launch);
}

static struct CacheEntry *entry_for(KernelCache *kernel_cache, const Launch *launch)
{
    return &kernel_cache->entries[launch_build(launch)][launch->kernel];
}

static void clear_entry(KernelCache *kernel_cache, struct CacheEntry *entry)
{
    if (entry->compiled.module)
        kernel_cache->drop(kernel_cache->device, entry->compiled);
    *entry = (struct CacheEntry){0};
}

static bool compile(void *context, Progress *progress, Error *error)
{
    (void)progress;
    KernelCache *kernel_cache = context;
    return kernel_cache->compile(kernel_cache->device, &kernel_cache->launch,
                                 kernel_cache->source.chars, &kernel_cache->coming.compiled, error);
}

static bool start(KernelCache *kernel_cache, const Launch *launch, uint64_t key, Error *error)
{
    clear_entry(kernel_cache, &kernel_cache->coming);
    kernel_cache->coming.key = key;
    kernel_cache->launch = *launch;
    text_free(&kernel_cache->source);
    kernel_cache->write(launch, &kernel_cache->source);
    return task_start(&kernel_cache->task, compile, kernel_cache, error);
}

static void keep_compiled(KernelCache *kernel_cache)
{
    struct CacheEntry *entry = entry_for(kernel_cache, &kernel_cache->launch);
    clear_entry(kernel_cache, entry);
    *entry = kernel_cache->coming;
    kernel_cache->coming = (struct CacheEntry){0};
    kernel_cache->device->compile_seconds = task_seconds(&kernel_cache->task);
}

Work kernel_cache_obtain(KernelCache *kernel_cache, const Launch *launch, double seconds,
                         Compiled *compiled, Error *error)
{
    double deadline = clock_now() + seconds;
    const struct CacheEntry *entry = entry_for(kernel_cache, launch);
    uint64_t key = key_of(launch);
    while (!entry->compiled.function || entry->key != key) {
        if (!kernel_cache->task.running && !start(kernel_cache, launch, key, error))
            return WORK_FAILED;
        bool wanted = entry_for(kernel_cache, &kernel_cache->launch) == entry &&
                      kernel_cache->coming.key == key;
        Work work = task_wait(&kernel_cache->task, deadline - clock_now(), error);
        if (work == WORK_DONE)
            keep_compiled(kernel_cache);
        else if (work == WORK_BUSY || wanted)
            return work;
    }
    *compiled = entry->compiled;
    return WORK_DONE;
}

void kernel_cache_close(KernelCache *kernel_cache)
{
    task_close(&kernel_cache->task);
    clear_entry(kernel_cache, &kernel_cache->coming);
    for (int build = 0; build < BUILD_COUNT; build++) {
        for (int kernel = 0; kernel < KERNEL_COUNT; kernel++)
            clear_entry(kernel_cache, &kernel_cache->entries[build][kernel]);
    }
    text_free(&kernel_cache->source);
}
