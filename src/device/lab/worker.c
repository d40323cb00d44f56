#include "device/lab/worker.h"

#include "base/log.h"
#include "base/process.h"
#include "base/task.h"
#include "device/cuda/user_runner.h"
#include "device/lab/user_source.h"
#include "device/opencl/opencl.h"
#include "device/opencl/user_shade.h"
#include "device/platform.h"

typedef struct {
    DeviceKind kind;
    int index;
    CudaRunner *cuda;
    Device *opencl;
    WorkerJob job;
    Task task; /* a driver's call may itself hang once a kernel has gone wrong */
} Worker;

static bool open_device(Worker *worker, Error *error)
{
    if (worker->cuda || worker->opencl)
        return true;
    if (worker->kind == DEVICE_CUDA)
        worker->cuda = cuda_runner_open(worker->index, error);
    else
        worker->opencl = opencl_open_for_user(worker->index, error);
    return worker->cuda || worker->opencl;
}

static bool run_job(void *context, Progress *progress, Error *error)
{
    (void)progress;
    Worker *worker = context;
    WorkerJob *job = &worker->job;
    return user_source_check(job->source, error) && open_device(worker, error) &&
           (worker->cuda ? cuda_runner_serve(worker->cuda, job, error)
                         : user_shade_serve(worker->opencl, job, error));
}

/* The reply is the job's own, unless the job is still running. */
static const WorkerReply *serve(Worker *worker)
{
    static WorkerReply stopped = {.last = true};
    const double look_seconds = 0.05;
    WorkerJob *job = &worker->job;
    reply_clear(&job->reply);
    job_disarm(job);
    Error error = {0};
    Work work = task_start(&worker->task, run_job, worker, &error) ? WORK_BUSY : WORK_FAILED;
    while (work == WORK_BUSY && clock_now() < job->deadline)
        work = task_wait(&worker->task, look_seconds, &error);
    if (work == WORK_BUSY) {
        error_set(&stopped.error, ERROR_WORK,
                  "the kernel was stopped after %d s; look for a loop that never ends or a bad "
                  "pointer, or lower the limit of %d%s",
                  MAX_KERNEL_SECONDS, (int)job->order.slice.limit,
                  strstr(job->source, "printf")
                      ? ". If every thread runs its printf, put an `if` before that"
                      : "");
        return &stopped;
    }
    job->reply.ok = work == WORK_DONE;
    job->reply.error = error;
    return &job->reply;
}

static bool answer(FILE *replies, const WorkerReply *reply)
{
    fflush(stdout); /* what the kernel printed */
    bool ok = fwrite(reply, sizeof *reply, 1, replies) == 1;
    for (int part = 0; ok && part < PART_COUNT; part++)
        ok = reply->sizes[part] == 0 ||
             fwrite(reply->parts[part], reply->sizes[part], 1, replies) == 1;
    return ok && fflush(replies) == 0 && !reply->last;
}

/* The worker that drew the picture has already shown what the compiler and the kernel print. */
static bool silence(void)
{
    log_set_handler(NULL);
    return freopen(platform_null_file(), "w", stdout) != NULL;
}

_Noreturn void user_kernel_worker_main(DeviceKind kind, int index)
{
    static Worker worker;
    worker.kind = kind;
    worker.index = index;
    WorkerOrder *order = &worker.job.order;
    FILE *replies = process_take_output();
    const WorkerReply *reply = NULL;
    bool going = replies != NULL;
    while (going && fread(order, sizeof *order, 1, stdin) == 1) {
        char *source = calloc(order->source_length + 1, 1);
        worker.job.source = source;
        going = source && fread(source, 1, order->source_length, stdin) == order->source_length &&
                (order->wants & WANT_SAMPLES || silence());
        if (going) {
            reply = serve(&worker);
            going = answer(replies, reply);
        }
        if (going) /* else the job may still be running */
            free(source);
    }
    /* The end of a running kernel can hold up OpenGL, so the window shows the message first. */
    if (reply && reply->last)
        clock_sleep(0.3);
    /* A tidy exit would wait for a kernel that is still running. */
    _Exit(0);
}
