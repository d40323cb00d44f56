#include "backend/cuda/modules.h"

#include "base/assets.h"

#include <stdio.h>

static const char *const BUILD_NAMES[MODULE_COUNT] = {"32_0", "32_1", "64_0", "64_1", "paint"};
static const char *const ENTRY_NAMES[] = {"iterate_plain_", "iterate_tuned_", "iterate_perturbed_",
                                          "measure_peak_",  "paint",          "tally"};

static const Asset *image_of(int module)
{
    char name[32];
    snprintf(name, sizeof name, "cuda/%s.fatbin", BUILD_NAMES[module]);
    return asset_find(name);
}

bool modules_exist(Error *error)
{
    return image_of(0) || FAIL(error, "this build has no CUDA kernels; install the CUDA Toolkit, "
                                      "put nvcc on PATH, and build again");
}

CuHandle modules_function(Modules *modules, const Driver *driver, const Launch *launch,
                          Error *error)
{
    bool iterates = launch->kernel < KERNEL_PAINT;
    int module = iterates ? 2 * (launch->bits == 64) + launch->detailed : MODULE_COUNT - 1;
    CuHandle *function = &modules->functions[module][launch->kernel];
    if (*function)
        return *function;
    if (!modules->modules[module] &&
        !driver_check(driver->cuModuleLoadData(&modules->modules[module], image_of(module)->data),
                      "load the kernels", error))
        return NULL;
    char name[32];
    snprintf(name, sizeof name, "%s%s", ENTRY_NAMES[launch->kernel],
             iterates ? BUILD_NAMES[module] : "");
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
