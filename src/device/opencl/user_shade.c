#include "device/opencl/user_shade.h"

#include "device/lab/user_source.h"

static bool run(Device *device, const Launch *launch, double *seconds, Error *error)
{
    bool ok = device->ops->launch(device, launch, error) &&
              device->ops->wait(device, INFINITY, error) == WORK_DONE;
    *seconds = device->ops->take_time(device).busy;
    return ok;
}

static bool run_in_time(Device *device, WorkerJob *job, const Launch *launch, double *seconds,
                        Error *error)
{
    job_arm(job);
    job->reply.last = !run(device, launch, seconds, error);
    job_disarm(job);
    return !job->reply.last;
}

/* A driver may put off compiling until the first launch of each shape. This one draws nothing. */
static bool compile(Device *device, Launch launch, Error *error)
{
    double seconds = 0;
    launch.params.slice.steps = -1;
    return device_prepare(device, &launch, INFINITY, error) == WORK_DONE &&
           run(device, &launch, &seconds, error);
}

static bool time_frame(Device *device, WorkerJob *job, const Launch *launch, Error *error)
{
    double times[MAX_TIMED_RUNS] = {0};
    int runs = 0;
    for (double start = clock_now(); timing_goes_on(runs, start); runs++) {
        if (!run_in_time(device, job, launch, &times[runs], error))
            return false;
    }
    job->reply.summary.seconds = timing_median(times, runs);
    return true;
}

static bool draw_slice(Device *device, WorkerJob *job, const Launch *launch, size_t bytes,
                       Error *error)
{
    void *samples = reply_add_part(&job->reply, PART_SAMPLES, bytes, error);
    return samples && run_in_time(device, job, launch, &job->reply.kernel_seconds, error) &&
           device->ops->download(device, samples, launch->buffers.slice.samples.packed, bytes,
                                 error);
}

bool user_shade_serve(Device *device, WorkerJob *job, Error *error)
{
    if (user_source_is_whole(job->source))
        return REFUSE(
            error,
            "a __global__ kernel needs an NVIDIA card and NVRTC; OpenCL runs only the function "
            "`shade`, as `juliascope kernel -o new.cu` writes it");
    Text source = {0};
    job_add_source(&source, job);
    Buffer samples = {0};
    size_t bytes = slice_sample_count(&job->order.slice) * sizeof(UserSample);
    bool ok = buffer_reserve(&samples, device, bytes, error);
    Launch launch = {.bits = job->order.bits,
                     .family = FAMILY_USER,
                     .user_source = source.chars,
                     .params.slice = job->order.slice,
                     .buffers.slice.samples.packed = samples.memory};
    ok = ok && compile(device, launch, error) &&
         (job->order.wants & WANT_SAMPLES ? draw_slice(device, job, &launch, bytes, error)
                                          : time_frame(device, job, &launch, error));
    job->reply.compile_seconds = device->compile_seconds;
    buffer_release(&samples, device);
    text_free(&source);
    return ok;
}
