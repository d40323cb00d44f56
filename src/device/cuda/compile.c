#include "device/cuda/compile.h"

#include "base/log.h"
#include "device/cuda/modules.h"
#include "device/cuda/ptx_bounds_check.h"
#include "device/cuda/splice.h"
#include "device/source.h"

#include <stdio.h>
#include <stdlib.h>

void compile_write_source(const Launch *launch, Text *source)
{
    if (!launch->user_source) {
        splice_write(source, launch);
        return;
    }
    source_write(source, "kernels/entry/user_kernel.cu", launch);
    text_add(source, "%s", launch->user_source);
}

/* Loads the kernel with bounds checks added to its PTX. A driver that is older than NVRTC cannot
 * assemble PTX, and then no module is loaded. */
static CuResult load_checked(const Driver *driver, char *ptx, Compiled *compiled)
{
    Text checked = {0};
    CuResult refusal = ptx_add_bounds_checks(&checked, ptx)
                           ? driver->cuModuleLoadData(&compiled->module, checked.chars)
                           : CU_SUCCESS;
    text_free(&checked);
    if (refusal) {
        compiled->module = NULL;
        log_message(LOG_WARNING,
                    "the kernel runs without checks of its pointers (CUDA error %d); a newer "
                    "driver may take them",
                    refusal);
    }
    size_t size = 0;
    return compiled->module ? driver->cuModuleGetGlobal_v2(&compiled->fault_note, &size,
                                                           compiled->module, FAULT_NOTE)
                            : CU_SUCCESS;
}

bool compile_and_load(const Driver *driver, NvrtcTarget target, const Launch *launch,
                      const char *source, Compiled *compiled, Error *error)
{
    char *ptx = NULL;
    void *code = launch->user_source ? nvrtc_compile(source, target, &ptx, error) : NULL;
    if (launch->user_source && !code)
        return false;
    char name[32];
    modules_entry_name(name, sizeof name, launch);
    CuResult result = ptx ? load_checked(driver, ptx, compiled) : CU_SUCCESS;
    if (!compiled->module)
        result = driver->cuModuleLoadData(&compiled->module, code ? code : source);
    result =
        result ? result : driver->cuModuleGetFunction(&compiled->function, compiled->module, name);
    free(ptx);
    free(code);
    return driver_check(result, "load the compiled kernel", error);
}
