#include "device/cuda/cuda.h"

#include "base/util.h"
#include "device/cuda/modules.h"
#include "device/cuda/nvrtc.h"
#include "device/cuda/orbit_kernels.h"
#include "device/cuda/splice.h"
#include "device/kernel_cache.h"
#include "device/lab/user_kernel.h"
#include "device/platform.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Device device;
    const Driver *driver;
    int card;
    CuHandle context, stream;
    NvrtcTarget target;
    Modules modules;
    OrbitKernels orbit_kernels;
    KernelCache kernel_cache;         /* for formulas */
    CuHandle first_start, start, end; /* events */
    bool in_flight;                   /* there are launches since `start` */
    CuResult outcome;                 /* of those */
    DeviceTime time;
    UserKernel user_kernel;
} Cuda;

/* Makes the context current, since any thread may come to use the device. */
static Cuda *enter(Device *device)
{
    Cuda *cuda = (Cuda *)device;
    cuda->driver->cuCtxSetCurrent(cuda->context);
    return cuda;
}

static void cuda_cancel(Device *device)
{
    ((Cuda *)device)->user_kernel.cancelled = true;
}

static void cuda_close(Device *device)
{
    Cuda *cuda = enter(device);
    const Driver *driver = cuda->driver;
    user_kernel_close(&cuda->user_kernel);
    kernel_cache_close(&cuda->kernel_cache);
    if (cuda->stream) {
        driver->cuStreamSynchronize(cuda->stream);
        driver->cuStreamDestroy_v2(cuda->stream);
    }
    CuHandle events[] = {cuda->first_start, cuda->start, cuda->end};
    for (int event = 0; event < LENGTH(events) && events[event]; event++)
        driver->cuEventDestroy_v2(events[event]);
    modules_unload(&cuda->modules, driver);
    orbit_kernels_unload(&cuda->orbit_kernels, driver);
    if (cuda->context)
        driver->cuDevicePrimaryCtxRelease_v2(cuda->card);
    free(cuda);
}

static void *cuda_allocate(Device *device, MemoryKind kind, size_t size, Error *error)
{
    const Driver *driver = enter(device)->driver;
    void *memory = NULL;
    CuResult result = kind == MEMORY_STAGING ? driver->cuMemAllocHost_v2(&memory, size)
                                             : driver->cuMemAlloc_v2(&memory, size);
    return driver_check(result, "allocate memory", error) ? memory : NULL;
}

static void cuda_release(Device *device, MemoryKind kind, void *memory)
{
    Cuda *cuda = enter(device);
    user_kernel_forget(&cuda->user_kernel, memory);
    cuda->driver->cuStreamSynchronize(cuda->stream);
    if (kind == MEMORY_STAGING)
        cuda->driver->cuMemFreeHost(memory);
    else
        cuda->driver->cuMemFree_v2(memory);
}

/* The driver stages ordinary memory before it returns, so the caller may reuse it. */
static bool cuda_upload(Device *device, void *to, const void *from, size_t size, Error *error)
{
    Cuda *cuda = enter(device);
    return driver_check(cuda->driver->cuMemcpyHtoDAsync_v2(to, from, size, cuda->stream),
                        "copy to the GPU", error);
}

static bool upload_at(Device *device, void *to, size_t offset, const void *from, size_t size,
                      Error *error)
{
    return cuda_upload(device, (char *)to + offset, from, size, error);
}

static bool cuda_download(Device *device, void *to, const void *from, size_t size, Error *error)
{
    Cuda *cuda = enter(device);
    if (user_kernel_wait(&cuda->user_kernel, INFINITY, error) != WORK_DONE)
        return false;
    CuResult result = cuda->driver->cuMemcpyDtoHAsync_v2(to, from, size, cuda->stream);
    result = result ? result : cuda->driver->cuStreamSynchronize(cuda->stream);
    return driver_check(result, "copy from the GPU", error);
}

static void write_source(const Launch *launch, Text *source)
{
    splice_write(source, launch);
}

static bool compile(Device *device, const Launch *launch, const char *source, Compiled *compiled,
                    Error *error)
{
    const Driver *driver = enter(device)->driver;
    char name[32];
    modules_entry_name(name, sizeof name, launch);
    CuResult result = driver->cuModuleLoadData(&compiled->module, source);
    result =
        result ? result : driver->cuModuleGetFunction(&compiled->function, compiled->module, name);
    return driver_check(result, "load the compiled kernel", error);
}

static void unload(Device *device, Compiled compiled)
{
    Cuda *cuda = enter(device);
    cuda->driver->cuStreamSynchronize(cuda->stream);
    cuda->driver->cuModuleUnload(compiled.module);
}

static Work find_code(Cuda *cuda, const Launch *launch, double seconds, Compiled *code,
                      Error *error)
{
    if (launch->family != FAMILY_QUADRATIC)
        return kernel_cache_obtain(&cuda->kernel_cache, launch, seconds, code, error);
    *code = (Compiled){.function = modules_function(&cuda->modules, cuda->driver, launch, error)};
    return code->function ? WORK_DONE : WORK_FAILED;
}

static Work cuda_prepare(Device *device, const Launch *launch, double seconds, Error *error)
{
    Compiled code;
    return launch->family == FAMILY_USER ? WORK_DONE
                                         : find_code(enter(device), launch, seconds, &code, error);
}

static void begin_launch(Cuda *cuda)
{
    if (!cuda->in_flight && cuda->time.busy == 0)
        cuda->driver->cuEventRecord(cuda->first_start, cuda->stream);
    if (!cuda->in_flight)
        cuda->driver->cuEventRecord(cuda->start, cuda->stream);
    cuda->in_flight = true;
}

static bool cuda_launch(Device *device, const Launch *launch, Error *error)
{
    Cuda *cuda = enter(device);
    const Driver *driver = cuda->driver;
    Work by_worker = user_kernel_launch(&cuda->user_kernel, launch, error);
    if (by_worker != WORK_BUSY)
        return by_worker == WORK_DONE;
    Compiled code;
    if (find_code(cuda, launch, INFINITY, &code, error) != WORK_DONE)
        return false;
    begin_launch(cuda);
    LaunchGrid grid = launch_grid(launch);
    void *arguments[] = {(void *)&launch->params, (void *)&launch->buffers,
                         (void *)&launch->painting};
    CuResult result = driver->cuLaunchKernel(code.function, grid.across, grid.down, 1, grid.threads,
                                             1, 1, 0, cuda->stream, arguments, NULL);
    result =
        result || launch->skip_end_event ? result : driver->cuEventRecord(cuda->end, cuda->stream);
    return driver_check(result, "start a kernel", error);
}

static bool cuda_launch_orbit(Device *device, const OrbitLaunch *launch, Error *error)
{
    Cuda *cuda = enter(device);
    begin_launch(cuda);
    return orbit_kernels_launch(&cuda->orbit_kernels, cuda->driver, cuda->stream, launch, error) &&
           driver_check(cuda->driver->cuEventRecord(cuda->end, cuda->stream), "start a kernel",
                        error);
}

static double seconds_since(const Cuda *cuda, CuHandle event)
{
    float milliseconds = 0;
    cuda->driver->cuEventElapsedTime(&milliseconds, event, cuda->end);
    return milliseconds * 1e-3;
}

static bool is_running(Device *device)
{
    Cuda *cuda = (Cuda *)device;
    cuda->outcome = cuda->driver->cuEventQuery(cuda->end);
    return cuda->outcome == CU_NOT_READY;
}

static Work cuda_wait(Device *device, double seconds, Error *error)
{
    Cuda *cuda = enter(device);
    Work work = user_kernel_wait(&cuda->user_kernel, seconds, error);
    if (work != WORK_DONE || !cuda->in_flight)
        return work;
    if (!device_poll(device, is_running, seconds, true))
        return WORK_BUSY;
    cuda->in_flight = false;
    if (!driver_check(cuda->outcome, "finish a kernel", error))
        return WORK_FAILED;
    if (cuda->user_kernel.is_painted)
        return WORK_DONE;
    double busy = seconds_since(cuda, cuda->start);
    device->longest_seconds = fmax(device->longest_seconds, busy);
    cuda->time.busy += busy;
    cuda->time.span = seconds_since(cuda, cuda->first_start);
    return WORK_DONE;
}

static DeviceTime cuda_take_time(Device *device)
{
    Cuda *cuda = (Cuda *)device;
    DeviceTime time = user_kernel_take_time(&cuda->user_kernel, cuda->time);
    cuda->time = (DeviceTime){0};
    return time;
}

static void *cuda_attach(Device *device, unsigned gl_buffer, Error *error)
{
    CuHandle link = NULL;
    CuResult result = enter(device)->driver->cuGraphicsGLRegisterBuffer(&link, gl_buffer,
                                                                        CU_GRAPHICS_WRITE_DISCARD);
    if (result && platform_why_no_interop()) {
        error_set(error, ERROR_WORK, "%s", platform_why_no_interop());
        return NULL;
    }
    if (result == CU_OPERATING_SYSTEM || result == CU_UNKNOWN ||
        result == CU_INVALID_GRAPHICS_CONTEXT) {
        error_set(error, ERROR_WORK, "OpenGL runs on another GPU (CUDA error %d); %s", result,
                  platform_interop_cure());
        return NULL;
    }
    return driver_check(result, "share a buffer with OpenGL", error) ? link : NULL;
}

static void cuda_detach(Device *device, void *link)
{
    enter(device)->driver->cuGraphicsUnregisterResource(link);
}

static void *cuda_map(Device *device, void *link, Error *error)
{
    Cuda *cuda = enter(device);
    void *memory = NULL;
    size_t size = 0;
    CuResult result = cuda->driver->cuGraphicsMapResources(1, &link, cuda->stream);
    if (!result &&
        (result = cuda->driver->cuGraphicsResourceGetMappedPointer_v2(&memory, &size, link)))
        cuda->driver->cuGraphicsUnmapResources(1, &link, cuda->stream);
    return driver_check(result, "map the pixel buffer", error) ? memory : NULL;
}

static bool cuda_unmap(Device *device, void *link, Error *error)
{
    Cuda *cuda = enter(device);
    return driver_check(cuda->driver->cuGraphicsUnmapResources(1, &link, cuda->stream),
                        "unmap the pixel buffer", error);
}

static const DeviceOps CUDA_OPS = {
    .close = cuda_close,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .upload = cuda_upload,
    .download = cuda_download,
    .prepare = cuda_prepare,
    .launch = cuda_launch,
    .wait = cuda_wait,
    .cancel = cuda_cancel,
    .take_time = cuda_take_time,
    .launch_orbit = cuda_launch_orbit,
    .interop = &(const Interop){cuda_attach, cuda_detach, cuda_map, cuda_unmap},
};

static int attribute(const Cuda *cuda, int which)
{
    int value = 0;
    cuda->driver->cuDeviceGetAttribute(&value, which, cuda->card);
    return int_max(value, 1);
}

CudaContext cuda_context(Device *device)
{
    const Cuda *cuda = enter(device);
    return (CudaContext){cuda->driver, cuda->stream, cuda->target,
                         attribute(cuda, CU_ATTRIBUTE_RESIDENT_THREADS)};
}

static NvrtcTarget target_of(const Driver *driver, int card)
{
    int major = 0;
    int minor = 0;
    int version = 0;
    driver->cuDeviceGetAttribute(&major, CU_ATTRIBUTE_MAJOR, card);
    driver->cuDeviceGetAttribute(&minor, CU_ATTRIBUTE_MINOR, card);
    driver->cuDriverGetVersion(&version);
    return (NvrtcTarget){10 * major + minor, version};
}

/* Of one multiprocessor. The driver does not tell. */
static int fp32_lanes(int capability)
{
    return capability < 50                                              ? 192
           : capability == 60 || (capability >= 70 && capability <= 80) ? 64
                                                                        : 128;
}

/* The rates are estimates, and only size the slices. */
static void describe(Cuda *cuda)
{
    const double instructions_per_step = 4;
    const double cycles_per_step = 16;
    int multiprocessors = attribute(cuda, CU_ATTRIBUTE_MULTIPROCESSORS);
    cuda->orbit_kernels.multiprocessors = multiprocessors;
    cuda->target = target_of(cuda->driver, cuda->card);
    int lanes = fp32_lanes(cuda->target.capability);
    int ratio = attribute(cuda, CU_ATTRIBUTE_FP32_TO_FP64_RATIO);
    double clock = attribute(cuda, CU_ATTRIBUTE_CLOCK_KHZ) * 1e3;
    double rate = multiprocessors * lanes * clock / instructions_per_step;
    cuda->device.info = (DeviceInfo){
        .kind = DEVICE_CUDA,
        .threads = multiprocessors * lanes,
        .fused = true,
        .has_fp64 = true,
        .fast_fp64 = ratio <= 8,
        .rate = {rate, rate / ratio},
        .serial_rate = {clock / cycles_per_step, clock / cycles_per_step / int_min(ratio, 16)},
    };
    cuda->driver->cuDeviceGetName(cuda->device.info.name, sizeof cuda->device.info.name,
                                  cuda->card);
}

static bool start(Cuda *cuda, int index, Error *error)
{
    const Driver *driver = cuda->driver;
    CuResult result = driver->cuDeviceGet(&cuda->card, index);
    result = result ? result : driver->cuDevicePrimaryCtxRetain(&cuda->context, cuda->card);
    result = result ? result : driver->cuCtxSetCurrent(cuda->context);
    result = result ? result : driver->cuStreamCreate(&cuda->stream, CU_STREAM_NON_BLOCKING);
    result = result ? result : driver->cuEventCreate(&cuda->first_start, 0);
    result = result ? result : driver->cuEventCreate(&cuda->start, 0);
    result = result ? result : driver->cuEventCreate(&cuda->end, 0);
    if (!driver_check(result, "open the card", error))
        return false;
    describe(cuda);
    /* A card that cannot run our code should be refused now, while another can still be chosen. */
    return modules_function(&cuda->modules, driver, &(Launch){.kernel = KERNEL_PAINT}, error);
}

bool cuda_driver_info(CudaDriverInfo *info, Error *error)
{
    const Driver *driver = driver_get(error);
    if (!driver)
        return false;
    driver->cuDriverGetVersion(&info->version);
    CuResult result = driver->cuDeviceGetCount(&info->cards);
    return driver_check(!result && info->cards == 0 ? CU_NO_DEVICE : result, "find a card", error);
}

void cuda_name(int index, char *name, size_t size)
{
    Error none; /* the card has been counted */
    const Driver *driver = driver_get(&none);
    int card = 0;
    driver->cuDeviceGet(&card, index);
    driver->cuDeviceGetName(name, (int)size, card);
}

bool cuda_find_nvrtc(int index, int *version, Error *error)
{
    const Driver *driver = driver_get(error);
    int card = 0;
    return driver && driver_check(driver->cuDeviceGet(&card, index), "open the card", error) &&
           nvrtc_find(target_of(driver, card), version, error);
}

Device *cuda_open(int index, Error *error)
{
    CudaDriverInfo info;
    if (!cuda_driver_info(&info, error) || !modules_exist(error))
        return NULL;
    if (index >= info.cards) {
        error_set(error, ERROR_WORK, "there is no cuda:%d; choose from cuda:0 to cuda:%d", index,
                  info.cards - 1);
        return NULL;
    }
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    cuda->device.ops = &CUDA_OPS;
    cuda->kernel_cache = (KernelCache){&cuda->device, write_source, compile, .drop = unload};
    cuda->user_kernel = (UserKernel){&cuda->device, .upload = upload_at};
    cuda->driver = driver_get(error);
    if (start(cuda, index, error))
        return &cuda->device;
    cuda_close(&cuda->device);
    return NULL;
}
