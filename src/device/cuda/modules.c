#include "device/cuda/modules.h"

#include "base/assets.h"
#include "kernels/colour/paint.h"

#include <stdio.h>

static const char *const ENTRY_NAMES[] = {"iterate_plain", "iterate_tuned", "iterate_perturbed",
                                          "measure_peak", "paint"};
static const char *const RUNG_NAMES[RUNG_COUNT] = {NULL,      "block_per_pixel", "thread_per_pixel",
                                                   "patches", "late_tests",      "growing_blocks"};

#define ROW(name, kinds) {"_" #name, kinds},
static const struct {
    const char *suffix;
    unsigned kinds;
} VARIANTS[COMMON_STATISTICS + 1] = {{"", 0}, FOR_COMMON_STATISTICS(ROW)};

/* 0 is the entry that serves any statistics, or any painting. */
static int variant_of(const Launch *launch)
{
    if (launch->kernel == KERNEL_PAINT)
        return paint_is_simple(&launch->params.paint);
    bool has_variants = launch->family == FAMILY_QUADRATIC && launch->with_derivatives &&
                        (launch->kernel == KERNEL_TUNED || launch->kernel == KERNEL_PERTURBED);
    int variant = has_variants ? COMMON_STATISTICS : 0;
    while (variant > 0 && VARIANTS[variant].kinds != launch_statistics(launch))
        variant--;
    return variant;
}

static const Asset *image_of(int module)
{
    char name[32];
    if (module < MODULE_PAINT)
        snprintf(name, sizeof name, "cuda/%d_%d_%d.fatbin", module & 2 ? 64 : 32, module & 1,
                 module / 4);
    else
        snprintf(name, sizeof name, "cuda/%s.fatbin", module == MODULE_PAINT ? "paint" : "ladder");
    return asset_find(name);
}

void modules_entry_name(char *name, size_t size, const Launch *launch)
{
    if (launch->rung)
        snprintf(name, size, "ladder_%s", RUNG_NAMES[launch->rung]);
    else if (launch->kernel < KERNEL_PAINT)
        snprintf(name, size, "%s%s_%d_%d", ENTRY_NAMES[launch->kernel],
                 VARIANTS[variant_of(launch)].suffix, launch->bits, launch->with_derivatives);
    else
        snprintf(name, size, "%s%s", ENTRY_NAMES[launch->kernel],
                 variant_of(launch) ? "_simple" : "");
}

bool modules_exist(Error *error)
{
    const Asset *failure = asset_find("cuda/failure.txt"); /* of nvcc, when CMake tried it */
    if (failure)
        return FAIL(error, "this build has no CUDA kernels, since %s", (const char *)failure->data);
    return image_of(0) || FAIL(error, "this build has no CUDA kernels; install the CUDA Toolkit, "
                                      "put nvcc on PATH, and build again");
}

CuHandle modules_function(Modules *modules, const Driver *driver, const Launch *launch,
                          Error *error)
{
    int module = launch->rung                    ? MODULE_LADDER
                 : launch->kernel < KERNEL_PAINT ? launch_build(launch)
                                                 : MODULE_PAINT;
    int entry = launch->rung ? (int)launch->rung : (int)launch->kernel;
    CuHandle *function = &modules->functions[module][entry][variant_of(launch)];
    if (*function)
        return *function;
    if (!modules->modules[module] &&
        !driver_check(driver->cuModuleLoadData(&modules->modules[module], image_of(module)->data),
                      "load the kernels", error))
        return NULL;
    char name[48];
    modules_entry_name(name, sizeof name, launch);
    CuResult result = driver->cuModuleGetFunction(function, modules->modules[module], name);
    return driver_check(result, "load a kernel", error) ? *function : NULL;
}

void modules_unload(Modules *modules, const Driver *driver)
{
    for (int module = 0; module < MODULE_COUNT; module++) {
        if (modules->modules[module])
            driver->cuModuleUnload(modules->modules[module]);
    }
}
