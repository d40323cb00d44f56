#include "device/cuda/orbit_kernels.h"

#include "base/assets.h"

enum {
    HELPER_THREADS = 256, /* in a block of the kernels before and after the steps */
};

static CuResult load(OrbitKernels *kernels, const Driver *driver)
{
    CuResult result =
        kernels->module
            ? CU_SUCCESS
            : driver->cuModuleLoadData(&kernels->module, asset_find("cuda/orbit.fatbin")->data);
    CuHandle module = kernels->module;
    result =
        result ? result : driver->cuModuleGetFunction(&kernels->prepare, module, "orbit_prepare");
    result = result ? result : driver->cuModuleGetFunction(&kernels->steps, module, "orbit_steps");
    return result ? result
                  : driver->cuModuleGetFunction(&kernels->results, module, "orbit_results");
}

/* A cooperative launch may have only as many blocks as can run at once. */
static CuResult fit_blocks(OrbitKernels *kernels, const Driver *driver, FftShape shape)
{
    int each = 0;
    CuResult result = driver->cuFuncSetAttribute(
        kernels->steps, CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES, (int)fft_shared_bytes(shape));
    result = result ? result
                    : driver->cuOccupancyMaxActiveBlocksPerMultiprocessor(
                          &each, kernels->steps, shape.threads, fft_shared_bytes(shape));
    kernels->blocks =
        int_min(each * kernels->multiprocessors, int_max(fft_strip_count(shape), 1 << shape.rows));
    return result;
}

static CuResult launch_helper(const Driver *driver, CuHandle function, int blocks, CuHandle stream,
                              void **arguments)
{
    return driver->cuLaunchKernel(function, (unsigned)blocks, 1, 1, HELPER_THREADS, 1, 1, 0, stream,
                                  arguments, NULL);
}

bool orbit_kernels_launch(OrbitKernels *kernels, const Driver *driver, CuHandle stream,
                          const OrbitLaunch *launch, Error *error)
{
    FftShape shape = launch->params.shape;
    int count = launch->params.count;
    void *arguments[] = {(void *)&launch->params, (void *)&launch->buffers};
    CuResult result = CU_SUCCESS;
    if (count == 0) {
        result = load(kernels, driver);
        result = result ? result : fit_blocks(kernels, driver, shape);
        result = result
                     ? result
                     : launch_helper(driver, kernels->prepare, 1 << shape.rows, stream, arguments);
    } else {
        result = driver->cuLaunchCooperativeKernel(
            kernels->steps, (unsigned)kernels->blocks, 1, 1, (unsigned)shape.threads, 1, 1,
            (unsigned)fft_shared_bytes(shape), stream, arguments);
        result =
            result ? result : launch_helper(driver, kernels->results, count, stream, arguments);
    }
    return driver_check(result, "start the orbit's kernels", error);
}

void orbit_kernels_unload(OrbitKernels *kernels, const Driver *driver)
{
    if (kernels->module)
        driver->cuModuleUnload(kernels->module);
}
