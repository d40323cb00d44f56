#include "device/cuda/user_build.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/system.h"
#include "device/cuda/ptx_bounds_check.h"
#include "device/lab/user_source.h"
#include "kernels/layout.h"

#include <stdlib.h>

static void clear(UserBuild *build)
{
    for (int use = 0; use < USE_COUNT; use++) {
        if (build->modules[use].handle)
            build->driver->cuModuleUnload(build->modules[use].handle);
    }
    nvrtc_output_free(&build->output);
    free(build->source);
    free(build->blocks.items);
    *build = (UserBuild){build->driver, .target = build->target};
}

static CuResult find_variable(const UserBuild *build, const UserModule *module, const char *ptx,
                              const char *name, void **memory)
{
    size_t size = 0;
    return strstr(ptx, name)
               ? build->driver->cuModuleGetGlobal_v2(memory, &size, module->handle, name)
               : CU_SUCCESS;
}

static CuResult load_ptx(UserBuild *build, UserModule *module, const char *ptx)
{
    CuResult result = build->driver->cuModuleLoadData(&module->handle, ptx);
    if (result)
        module->handle = NULL;
    result = result ? result : find_variable(build, module, ptx, FAULT_NOTE, &module->fault_note);
    result =
        result ? result : find_variable(build, module, ptx, BUFFER_RANGES, &module->buffer_ranges);
    return result ? result : find_variable(build, module, ptx, PROBE_PLACES, &module->probe_places);
}

static bool add_checks(const UserBuild *build, Text *checked, const char *ptx)
{
    char *copy = xstrdup(ptx);
    bool has_checks = ptx_add_bounds_checks(checked, copy, build->buffer_count);
    free(copy);
    return has_checks;
}

/* A driver that is older than NVRTC cannot assemble PTX. */
static bool load_checked(UserBuild *build, Error *error)
{
    UserModule *module = &build->modules[USE_CHECKED];
    Text checked = {0};
    CuResult result = add_checks(build, &checked, build->output.ptx)
                          ? load_ptx(build, module, checked.chars)
                          : CU_SUCCESS;
    text_free(&checked);
    build->is_unchecked = !module->handle;
    if (result && build->is_unchecked)
        log_message(LOG_WARNING,
                    "the kernel runs without checks of its pointers (CUDA error %d); a newer "
                    "driver may take them",
                    result);
    return build->is_unchecked || driver_check(result, "load the compiled kernel", error);
}

bool user_build_compile(UserBuild *build, const char *source, int buffer_count, Error *error)
{
    if (build->source && strcmp(build->source, source) == 0)
        return true;
    clear(build);
    double start = clock_now();
    build->is_whole = buffer_count > 0;
    build->buffer_count = buffer_count;
    if (!nvrtc_compile(source, build->target, false, &build->output, error)) {
        bool blames_prelude =
            strstr(error->message, NVRTC_SOURCE_NAME "(") && strstr(error->message, "\"shade\"");
        return blames_prelude && user_source_refuse(error);
    }
    if (!load_checked(build, error) || !user_build_module(build, USE_CHECKED, error))
        return false;
    build->source = xstrdup(source);
    build->compile_seconds = clock_now() - start;
    return true;
}

static bool load_probed(UserBuild *build, ModuleUse use, Error *error)
{
    NvrtcOutput debug = {0};
    if (use == USE_COUNTED && !nvrtc_compile(build->source, build->target, true, &debug, error))
        return false;
    Text checked = {0}, probed = {0};
    add_checks(build, &checked, use == USE_COUNTED ? debug.ptx : build->output.ptx);
    if (use == USE_COUNTED) {
        build->blocks.count = 0;
        ptx_add_counters(&probed, &build->blocks, checked.chars);
    } else {
        ptx_add_map(&probed, checked.chars, build->is_whole ? 4 : sizeof(UserSample));
    }
    CuResult result = load_ptx(build, &build->modules[use], probed.chars);
    text_free(&checked);
    text_free(&probed);
    nvrtc_output_free(&debug);
    return driver_check(result, "load the kernel with its counters", error);
}

const UserModule *user_build_module(UserBuild *build, ModuleUse use, Error *error)
{
    use = use == USE_CHECKED && build->is_unchecked ? USE_PLAIN : use;
    UserModule *module = &build->modules[use];
    bool ok =
        module->handle ||
        (use == USE_PLAIN
             ? driver_check(build->driver->cuModuleLoadData(&module->handle, build->output.code),
                            "load the compiled kernel", error)
             : load_probed(build, use, error));
    return ok ? module : NULL;
}
