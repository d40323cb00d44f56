#include "device/cuda/user_launch.h"

#include "device/cuda/ptx.h"
#include "device/cuda/ptx_bounds_check.h"

enum {
    MIN_BUFFER_BYTES = 32, /* the widest access, which the checks take from a buffer's size */
    GAP_BYTES = 4096, /* after a buffer, so that an index that is just too high hits no other */
};

typedef union {
    void *pointer;
    int64_t integer; /* its first bytes serve as any narrower one */
    float f32[2];
    double f64;
} Argument;

bool user_launcher_open(UserLauncher *launcher, int card, Error *error)
{
    launcher->device = cuda_open(card, error);
    if (!launcher->device)
        return false;
    launcher->context = cuda_context(launcher->device);
    CuResult result = CU_SUCCESS;
    for (int event = 0; !result && event < LENGTH(launcher->events); event++)
        result = launcher->context.driver->cuEventCreate(&launcher->events[event], 0);
    return driver_check(result, "open the card", error);
}

bool user_launcher_zero(UserLauncher *launcher, Buffer *buffer, size_t size, Error *error)
{
    const CudaContext *context = &launcher->context;
    return buffer_reserve(buffer, launcher->device, size + GAP_BYTES, error) &&
           driver_check(context->driver->cuMemsetD8Async(buffer->memory, 0, size, context->stream),
                        "clear a buffer", error);
}

bool user_launcher_reset(UserLauncher *launcher, Error *error)
{
    bool ok = true;
    for (int index = 0; ok && index < launcher->plan.buffer_count; index++)
        ok = user_launcher_zero(launcher, &launcher->buffers[index],
                                launcher->plan.buffer_bytes[index], error);
    return ok;
}

static bool refuse_missing(const PlannedLaunch *launch, Error *error)
{
    return launch->line > 0
               ? REFUSE(error, "line %d: the file has no __global__ kernel named %s", launch->line,
                        launch->kernel)
               : REFUSE(error,
                        "name your kernel `draw`, or say how to launch it, on a line such as\n"
                        "//: my_kernel<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(pixels);");
}

CuHandle user_launcher_function(const UserLauncher *launcher, const UserModule *module,
                                const PlannedLaunch *launch, Text *entry, Error *error)
{
    PtxEntry found = {{"iterate_user", sizeof "iterate_user" - 1}, .parameter_count = 0};
    if (launcher->build->is_whole &&
        !ptx_find_entry(launcher->build->output.ptx, launch->kernel, &found)) {
        refuse_missing(launch, error);
        return NULL;
    }
    text_add(entry, "%.*s", found.name.length, found.name.chars);
    CuHandle function = NULL;
    CuResult result =
        launcher->context.driver->cuModuleGetFunction(&function, module->handle, entry->chars);
    return driver_check(result, "load the compiled kernel", error) ? function : NULL;
}

/* A number is converted as C would do. */
static bool convert(const UserLauncher *launcher, PlanValue value, PtxParameter parameter,
                    Argument *argument)
{
    bool is_scalar = !parameter.is_struct && parameter.bytes <= (int)sizeof *argument;
    if (value.kind == VALUE_BUFFER) {
        argument->pointer = launcher->buffers[(int)value.parts[0]].memory;
        return is_scalar && !parameter.is_float && parameter.bytes == sizeof(void *);
    }
    if (value.kind == VALUE_FLOAT2 || (parameter.is_float && parameter.bytes == sizeof(float)))
        *argument = (Argument){.f32 = {(float)value.parts[0], (float)value.parts[1]}};
    else if (parameter.is_float)
        argument->f64 = value.parts[0];
    else
        argument->integer = (int64_t)clamp(value.parts[0], -1e18, 1e18);
    return value.kind == VALUE_FLOAT2
               ? parameter.is_struct && parameter.bytes == sizeof argument->f32
               : is_scalar && value.kind != VALUE_DIM3;
}

static bool bind_arguments(const UserLauncher *launcher, const PlannedLaunch *launch,
                           Argument *arguments, Error *error)
{
    static const char *const kinds[] = {"an int", "a float", "a float2", "a dim3", "a pointer"};
    PtxEntry entry = {0};
    ptx_find_entry(launcher->build->output.ptx, launch->kernel, &entry);
    if (entry.parameter_count != launch->argument_count && launch->line == 0)
        return REFUSE(error,
                      "draw has %d parameters; say what they get, on a line such as\n"
                      "//: draw<<<dim3(width, height), 1>>>(pixels, width, height);",
                      entry.parameter_count);
    if (entry.parameter_count != launch->argument_count)
        return REFUSE(error, "line %d: %s has %d parameters, and the launch gives it %d",
                      launch->line, launch->kernel, entry.parameter_count, launch->argument_count);
    for (int index = 0; index < launch->argument_count; index++) {
        if (!convert(launcher, launch->arguments[index], entry.parameters[index],
                     &arguments[index]))
            return REFUSE(
                error, "line %d: argument %d is %s, which that parameter of %s cannot take",
                launch->line, index + 1, kinds[launch->arguments[index].kind], launch->kernel);
    }
    return true;
}

typedef struct {
    CuHandle function;
    Argument arguments[MAX_ARGUMENTS];
    void *addresses[MAX_ARGUMENTS];
} ReadyLaunch;

static bool make_ready(const UserLauncher *launcher, const UserModule *module,
                       const PlannedLaunch *launch, ReadyLaunch *ready, Error *error)
{
    Text entry = {0};
    ready->function = user_launcher_function(launcher, module, launch, &entry, error);
    text_free(&entry);
    for (int index = 0; index < MAX_ARGUMENTS; index++)
        ready->addresses[index] = &ready->arguments[index];
    int max_threads = 0;
    unsigned threads = launch->block[0] * launch->block[1] * launch->block[2];
    return ready->function &&
           (!launcher->build->is_whole ||
            bind_arguments(launcher, launch, ready->arguments, error)) &&
           driver_check(launcher->context.driver->cuFuncGetAttribute(
                            &max_threads, CU_FUNCTION_MAX_THREADS, ready->function),
                        "load the compiled kernel", error) &&
           (threads <= (unsigned)max_threads ||
            REFUSE(error, "line %d: %s has registers for only %d threads to a block", launch->line,
                   launch->kernel, max_threads));
}

static bool prepare_module(UserLauncher *launcher, const UserModule *module, Error *error)
{
    Device *device = launcher->device;
    BufferRange ranges[MAX_BUFFERS];
    int count = launcher->build->buffer_count;
    for (int index = 0; index < count; index++) {
        size_t bytes = launcher->plan.buffer_bytes[index];
        ranges[index] = (BufferRange){launcher->buffers[index].memory,
                                      bytes < MIN_BUFFER_BYTES ? MIN_BUFFER_BYTES : bytes};
    }
    return (!module->fault_note || device->ops->upload(device, module->fault_note, &(FaultNote){0},
                                                       sizeof(FaultNote), error)) &&
           (!module->buffer_ranges || device->ops->upload(device, module->buffer_ranges, ranges,
                                                          (size_t)count * sizeof *ranges, error));
}

static bool finish(UserLauncher *launcher, Error *error)
{
    const Driver *driver = launcher->context.driver;
    int count = launcher->plan.launch_count;
    CuResult result = CU_NOT_READY;
    for (double start = clock_now(); result == CU_NOT_READY;) {
        if (clock_now() - start > 0.01)
            clock_sleep(1e-4);
        result = driver->cuEventQuery(launcher->events[count]);
    }
    for (int index = 0; !result && index < count; index++) {
        float milliseconds = 0;
        result = driver->cuEventElapsedTime(&milliseconds, launcher->events[index],
                                            launcher->events[index + 1]);
        launcher->seconds[index] = milliseconds * 1e-3;
    }
    if (driver_check(result, "finish a kernel", error))
        return true;
    launcher->job->reply.last = true;
    Error cause = *error;
    return FAIL(error, "the kernel faulted: %.*s; look for a bad index or pointer",
                (int)strcspn(cause.message, ";"), cause.message);
}

/* The first work after another process has used the card is slow. Clearing the pixels takes that
 * cost, which would else count as the user's. */
static bool launch_all(UserLauncher *launcher, ReadyLaunch *ready, Error *error)
{
    const CudaContext *context = &launcher->context;
    const LaunchPlan *plan = &launcher->plan;
    if (!user_launcher_zero(launcher, launcher->buffers,
                            launcher->build->is_whole ? plan->buffer_bytes[0] : 1, error))
        return false;
    CuResult result = context->driver->cuEventRecord(launcher->events[0], context->stream);
    for (int index = 0; !result && index < plan->launch_count; index++) {
        const PlannedLaunch *launch = &plan->launches[index];
        result = context->driver->cuLaunchKernel(
            ready[index].function, launch->grid[0], launch->grid[1], launch->grid[2],
            launch->block[0], launch->block[1], launch->block[2], launch->shared_bytes,
            context->stream, ready[index].addresses, NULL);
        result = result
                     ? result
                     : context->driver->cuEventRecord(launcher->events[index + 1], context->stream);
    }
    launcher->job->reply.last = result != CU_SUCCESS;
    return driver_check(result, "start your kernel", error) && finish(launcher, error);
}

bool user_launcher_run(UserLauncher *launcher, const UserModule *module, Error *error)
{
    ReadyLaunch ready[MAX_LAUNCHES] = {{0}};
    for (int index = 0; index < launcher->plan.launch_count; index++) {
        if (!make_ready(launcher, module, &launcher->plan.launches[index], &ready[index], error))
            return false;
    }
    SliceBuffers buffers = {.samples.packed = launcher->buffers->memory};
    if (!launcher->build->is_whole) {
        ready->addresses[0] = &launcher->job->order.slice;
        ready->addresses[1] = &buffers;
    }
    Device *device = launcher->device;
    FaultNote note = {0};
    job_arm(launcher->job);
    bool ok = prepare_module(launcher, module, error) && launch_all(launcher, ready, error) &&
              (!module->fault_note ||
               device->ops->download(device, &note, module->fault_note, sizeof note, error));
    job_disarm(launcher->job);
    return ok && bounds_checks_passed(note, error);
}

double user_launcher_seconds(const UserLauncher *launcher)
{
    double seconds = 0;
    for (int index = 0; index < launcher->plan.launch_count; index++)
        seconds += launcher->seconds[index];
    return seconds;
}
