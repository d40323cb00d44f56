#include "device/opencl/opencl.h"

#include "base/system.h"
#include "device/kernel_cache.h"
#include "device/lab/user_kernel.h"
#include "device/opencl/programs.h"
#include "device/source.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Device device;
    ClTarget target;
    bool is_gpu;
    ClHandle queue;
    bool shares_queue; /* and its context, with the other Devices of this one */
    KernelCache kernel_cache;
    ClHandle first, last; /* the events of the launches that have not been waited for */
    double first_start;
    DeviceTime time;
    UserKernel user_kernel;
    bool is_in_worker;
} Cl;

/* Rusticl takes a struct's size to end with its last member, and refuses an argument of another. */
#define ASSERT_ENDS_WITH(type, member)                                                \
    _Static_assert(offsetof(type, member) + sizeof((type){0}.member) == sizeof(type), \
                   "pad the end of " #type " by hand, and name its last member here")

ASSERT_ENDS_WITH(SliceParams, format);
ASSERT_ENDS_WITH(PaintParams, format);

static const struct {
    const char *entry;
    size_t params_size, buffers_size;
} KERNELS[] = {
    [KERNEL_PLAIN] = {"PLAIN", sizeof(SliceParams), sizeof(SliceBuffers)},
    [KERNEL_TUNED] = {"TUNED", sizeof(SliceParams), sizeof(SliceBuffers)},
    [KERNEL_PERTURBED] = {"PERTURBED", sizeof(SliceParams), sizeof(SliceBuffers)},
    [KERNEL_PEAK] = {"PEAK", sizeof(SliceParams), sizeof(SliceBuffers)},
    [KERNEL_PAINT] = {"PAINT", sizeof(PaintParams), sizeof(PaintBuffers)},
};

static const Loader *loader_of(const Device *device)
{
    return ((const Cl *)device)->target.cl;
}

/* Only the fp64 kernels may mention a double, so the others are the same on every device. */
static void write_source(const Launch *launch, Text *source)
{
    text_add(source, "#define ENTRY_%s\n%s", KERNELS[launch->kernel].entry,
             launch->bits == 64 ? "" : "#define WITHOUT_FP64\n");
    source_write(source,
                 launch->user_source ? "kernels/entry/user_kernel.cl" : "kernels/entry/opencl.cl",
                 launch);
    text_add(source, "%s", launch->user_source ? launch->user_source : "");
}

/* Formulas are not kept, since there is no end to them. */
static bool compile(Device *device, const Launch *launch, const char *source, Compiled *compiled,
                    Error *error)
{
    const ClTarget *target = &((Cl *)device)->target;
    compiled->module =
        launch->family == FAMILY_USER
            ? programs_build_users(target, source, error)
            : programs_build(target, source, launch->family != FAMILY_FORMULA, error);
    if (!compiled->module)
        return false;
    int status = 0;
    compiled->function = loader_of(device)->clCreateKernel(compiled->module, "entry", &status);
    return loader_check(status, "load a kernel", error);
}

static void release_compiled(Device *device, Compiled compiled)
{
    if (compiled.function)
        loader_of(device)->clReleaseKernel(compiled.function);
    loader_of(device)->clReleaseProgram(compiled.module);
}

static Work find_kernel(Cl *cl, const Launch *launch, double seconds, Compiled *kernel,
                        Error *error)
{
    if (launch->bits != 64 || cl->device.info.has_fp64)
        return kernel_cache_obtain(&cl->kernel_cache, launch, seconds, kernel, error);
    error_set(error, ERROR_WORK, "this OpenCL device has no fp64; use --precision auto or f32");
    error->from_gpu = true;
    return WORK_FAILED;
}

static Work opencl_prepare(Device *device, const Launch *launch, double seconds, Error *error)
{
    Compiled kernel;
    Cl *cl = (Cl *)device;
    return launch->family == FAMILY_USER && !cl->is_in_worker
               ? WORK_DONE
               : find_kernel(cl, launch, seconds, &kernel, error);
}

static void forget_events(Cl *cl)
{
    if (cl->last != cl->first)
        cl->target.cl->clReleaseEvent(cl->last);
    if (cl->first)
        cl->target.cl->clReleaseEvent(cl->first);
    cl->first = cl->last = NULL;
}

static void opencl_close(Device *device)
{
    Cl *cl = (Cl *)device;
    const Loader *loader = cl->target.cl;
    user_kernel_close(&cl->user_kernel);
    if (cl->queue) {
        loader->clFinish(cl->queue);
        forget_events(cl);
    }
    if (cl->queue && !cl->shares_queue)
        loader->clReleaseCommandQueue(cl->queue);
    kernel_cache_close(&cl->kernel_cache);
    if (cl->target.context && !cl->shares_queue)
        loader->clReleaseContext(cl->target.context);
    free(cl);
}

static void *opencl_allocate(Device *device, MemoryKind kind, size_t size, Error *error)
{
    int status = CL_OUT_OF_HOST_MEMORY;
    void *memory = kind == MEMORY_STAGING
                       ? malloc(size)
                       : loader_of(device)->clCreateBuffer(((Cl *)device)->target.context,
                                                           CL_MEM_READ_WRITE, size, NULL, &status);
    if (!memory)
        loader_check(status, "allocate memory", error);
    return memory;
}

static void opencl_release(Device *device, MemoryKind kind, void *memory)
{
    user_kernel_forget(&((Cl *)device)->user_kernel, memory);
    if (kind == MEMORY_STAGING)
        free(memory);
    else
        loader_of(device)->clReleaseMemObject(memory);
}

static bool upload_at(Device *device, void *to, size_t offset, const void *from, size_t size,
                      Error *error)
{
    return loader_check(loader_of(device)->clEnqueueWriteBuffer(((Cl *)device)->queue, to, true,
                                                                offset, size, from, 0, NULL, NULL),
                        "copy to the device", error);
}

static bool opencl_upload(Device *device, void *to, const void *from, size_t size, Error *error)
{
    return upload_at(device, to, 0, from, size, error);
}

static bool opencl_download(Device *device, void *to, const void *from, size_t size, Error *error)
{
    return user_kernel_wait(&((Cl *)device)->user_kernel, INFINITY, error) == WORK_DONE &&
           loader_check(loader_of(device)->clEnqueueReadBuffer(((Cl *)device)->queue,
                                                               (ClHandle)from, true, 0, size, to, 0,
                                                               NULL, NULL),
                        "copy from the device", error);
}

static bool opencl_launch(Device *device, const Launch *launch, Error *error)
{
    Cl *cl = (Cl *)device;
    const Loader *loader = cl->target.cl;
    Work by_worker =
        cl->is_in_worker ? WORK_BUSY : user_kernel_launch(&cl->user_kernel, launch, error);
    if (by_worker != WORK_BUSY)
        return by_worker == WORK_DONE;
    Compiled compiled;
    if (find_kernel(cl, launch, INFINITY, &compiled, error) != WORK_DONE)
        return false;
    ClHandle kernel = compiled.function;
    int status =
        loader->clSetKernelArg(kernel, 0, KERNELS[launch->kernel].params_size, &launch->params);
    size_t buffers_size =
        cl->is_in_worker ? sizeof(ClHandle) : KERNELS[launch->kernel].buffers_size;
    for (unsigned index = 0; !status && index * sizeof(ClHandle) < buffers_size; index++)
        status = loader->clSetKernelArg(kernel, index + 1, sizeof(ClHandle),
                                        (const ClHandle *)&launch->buffers + index);
    LaunchGrid grid = launch_grid(launch);
    size_t global[] = {(size_t)grid.across * grid.threads, grid.down};
    size_t local[] = {grid.threads, 1};
    ClHandle event = NULL;
    status = status ? status
                    : loader->clEnqueueNDRangeKernel(cl->queue, kernel, 2, NULL, global, local, 0,
                                                     NULL, &event);
    if (!loader_check(status, "start a kernel", error))
        return false;
    if (cl->last != cl->first)
        loader->clReleaseEvent(cl->last);
    cl->first = cl->first ? cl->first : event;
    cl->last = event;
    return loader_check(loader->clFlush(cl->queue), "start a kernel", error);
}

static double time_of(const Cl *cl, ClHandle event, unsigned moment)
{
    uint64_t nanoseconds = 0;
    cl->target.cl->clGetEventProfilingInfo(event, moment, sizeof nanoseconds, &nanoseconds, NULL);
    /* Some clocks count from 1970, which would leave a double no room for microseconds. */
    return (double)(nanoseconds & (UINT64_MAX >> 12)) * 1e-9;
}

/* Above CL_COMPLETE it is under way, and below it has failed. */
static int launch_status(Device *device)
{
    int state = 0;
    int status = loader_of(device)->clGetEventInfo(
        ((Cl *)device)->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return status ? status : state;
}

static bool is_running(Device *device)
{
    return launch_status(device) > CL_COMPLETE;
}

static Work opencl_wait(Device *device, double seconds, Error *error)
{
    Cl *cl = (Cl *)device;
    Work work = user_kernel_wait(&cl->user_kernel, seconds, error);
    if (work != WORK_DONE || !cl->last)
        return work;
    if (!device_poll(device, is_running, seconds, cl->is_gpu))
        return WORK_BUSY;
    int status = launch_status(device);
    double start = time_of(cl, cl->first, CL_PROFILING_COMMAND_START);
    double end = time_of(cl, cl->last, CL_PROFILING_COMMAND_END);
    forget_events(cl);
    cl->first_start = cl->time.busy == 0 ? start : cl->first_start;
    device->longest_seconds = fmax(device->longest_seconds, end - start);
    if (!cl->user_kernel.is_painted)
        cl->time = (DeviceTime){cl->time.busy + (end - start), end - cl->first_start};
    return loader_check(status, "finish a kernel", error) ? WORK_DONE : WORK_FAILED;
}

static DeviceTime opencl_take_time(Device *device)
{
    Cl *cl = (Cl *)device;
    DeviceTime time = user_kernel_take_time(&cl->user_kernel, cl->time);
    cl->time = (DeviceTime){0};
    return time;
}

static void opencl_cancel(Device *device)
{
    ((Cl *)device)->user_kernel.cancelled = true;
}

static const DeviceOps OPENCL_OPS = {
    .close = opencl_close,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .upload = opencl_upload,
    .download = opencl_download,
    .prepare = opencl_prepare,
    .launch = opencl_launch,
    .wait = opencl_wait,
    .cancel = opencl_cancel,
    .take_time = opencl_take_time,
};

/* OpenCL tells neither how wide a compute unit is nor how fast its fp64 is, so both are timed. */
static bool measure_rate(Cl *cl, int bits, Error *error)
{
    const double instructions_per_step = 4;
    const double min_seconds = 1e-6;
    Device *device = &cl->device;
    int pixels = device->info.threads * (cl->is_gpu ? 2048 : BLOCK_THREADS);
    Launch launch = {
        .kernel = KERNEL_PEAK, .bits = bits, .params.slice = {.end = pixels, .steps = 1024}};
    for (int run = 0; run < 2; run++) {
        if (!opencl_launch(device, &launch, error) ||
            opencl_wait(device, INFINITY, error) != WORK_DONE)
            return false;
        device->info.rate[bits == 64] = (double)pixels * launch.params.slice.steps * PEAK_CHAINS /
                                        instructions_per_step /
                                        fmax(opencl_take_time(device).busy, min_seconds);
    }
    return true;
}

static bool describe(Cl *cl, int index, Error *error)
{
    const double cycles_per_step = 16;
    const Loader *loader = cl->target.cl;
    ClHandle device = cl->target.device;
    DeviceInfo *info = &cl->device.info;
    *info = (DeviceInfo){
        .kind = DEVICE_OPENCL,
        .threads = int_max((int)loader_number(loader, device, CL_DEVICE_MAX_COMPUTE_UNITS), 1),
        .fused = true,
        .has_fp64 = loader_number(loader, device, CL_DEVICE_DOUBLE_FP_CONFIG) &&
                    !getenv("JULIASCOPE_NO_FP64"),
    };
    opencl_name(index, info->name, sizeof info->name);
    if (cl->is_in_worker)
        return true;
    if (!measure_rate(cl, 32, error) || (info->has_fp64 && !measure_rate(cl, 64, error)))
        return false;
    info->rate[1] = info->has_fp64 ? info->rate[1] : info->rate[0];
    double ratio = fmax(info->rate[0] / info->rate[1], 1);
    double megahertz = (double)loader_number(loader, device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->fast_fp64 = info->has_fp64 && (ratio < 6 || !cl->is_gpu);
    info->serial_rate[0] = fmax(megahertz, 500) * 1e6 / cycles_per_step;
    info->serial_rate[1] = info->serial_rate[0] / fmin(ratio, 16);
    return true;
}

int opencl_count(bool only_gpus, Error *error)
{
    const OpenCl *opencl = loader_get(error);
    return !opencl ? 0 : only_gpus ? opencl->gpus : opencl->count;
}

bool opencl_passed_over(Error *why)
{
    return loader_passed_over(why);
}

void opencl_name(int index, char *name, size_t size)
{
    Error none; /* the device has been counted */
    const OpenCl *opencl = loader_get(&none);
    char whole[1024] = "";
    opencl->cl.clGetDeviceInfo(opencl->devices[index], CL_DEVICE_NAME, sizeof whole, whole, NULL);
    snprintf(name, size, "%s", string_trim(whole));
}

static int open_queue(Cl *cl)
{
    ClTarget *target = &cl->target;
    int status = 0;
    target->context = target->cl->clCreateContext(NULL, 1, &target->device, NULL, NULL, &status);
    if (!status)
        cl->queue = target->cl->clCreateCommandQueue(target->context, target->device,
                                                     CL_QUEUE_PROFILING_ENABLE, &status);
    return status;
}

/* PoCL 5 and 6 abort if one kernel runs on two queues at once, as it would for the window and an
 * export. A launch takes all of a CPU anyway, so each has one queue, until the process ends. */
static int share_queue(Cl *cl, int index)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static ClHandle contexts[MAX_OPENCL_DEVICES], queues[MAX_OPENCL_DEVICES];
    pthread_mutex_lock(&lock);
    cl->target.context = contexts[index];
    cl->queue = queues[index];
    int status = cl->queue ? 0 : open_queue(cl);
    cl->shares_queue = status == 0;
    if (cl->shares_queue) {
        contexts[index] = cl->target.context;
        queues[index] = cl->queue;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static Device *open_device(int index, bool is_in_worker, Error *error)
{
    const OpenCl *opencl = loader_get(error);
    if (!opencl)
        return NULL;
    if (index >= opencl->count) {
        error_set(error, ERROR_WORK, "there is no opencl:%d; choose from opencl:0 to opencl:%d",
                  index, opencl->count - 1);
        return NULL;
    }
    Cl *cl = calloc(1, sizeof *cl);
    if (!cl) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    ClTarget *target = &cl->target;
    cl->device.ops = &OPENCL_OPS;
    cl->kernel_cache = (KernelCache){&cl->device, write_source, compile, .drop = release_compiled};
    cl->user_kernel = (UserKernel){&cl->device, .upload = upload_at};
    cl->is_in_worker = is_in_worker;
    cl->is_gpu = index < opencl->gpus;
    *target = (ClTarget){&opencl->cl, opencl->devices[index], NULL};
    int status = cl->is_gpu ? open_queue(cl) : share_queue(cl, index);
    if (loader_check(status, "open the device", error) && describe(cl, index, error) &&
        (is_in_worker || opencl_prepare(&cl->device, &(Launch){.kernel = KERNEL_PAINT}, INFINITY,
                                        error) == WORK_DONE))
        return &cl->device;
    opencl_close(&cl->device);
    return NULL;
}

Device *opencl_open(int index, Error *error)
{
    return open_device(index, false, error);
}

Device *opencl_open_for_user(int index, Error *error)
{
    return open_device(index, true, error);
}
