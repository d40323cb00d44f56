#include "backend/lab/worker.h"

#include "backend/cuda/cuda.h"
#include "backend/cuda/nvrtc.h"
#include "backend/lab/protocol.h"
#include "base/process.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A slice is sized to take milliseconds. */
static const double MOST_SECONDS = 2;

typedef struct {
    Device *device;
    Buffer samples, staging;
} Worker;

static bool run_slice(Worker *worker, Launch *launch, Error *error)
{
    Device *device = worker->device;
    const SliceParams *slice = &launch->params.slice;
    size_t bytes = lab_sample_count(slice) * sizeof(Sample);
    size_t before = (size_t)slice->first * (size_t)slice->columns * sizeof(Sample);
    if (!buffer_reserve(&worker->samples, device, before + bytes, error) ||
        !buffer_reserve(&worker->staging, device, bytes, error))
        return false;
    launch->buffers.slice.samples = worker->samples.memory;
    Work work = device->ops->launch(device, launch, error)
                    ? device->ops->wait(device, MOST_SECONDS, error)
                    : WORK_FAILED;
    if (work == WORK_BUSY)
        return FAIL(error,
                    "the kernel was stopped after %g s; look for a loop that never ends, or lower "
                    "the limit of %d",
                    MOST_SECONDS, slice->limit);
    if (work == WORK_FAILED) {
        Error cause = *error;
        return FAIL(error, "the kernel faulted: %.*s; look for a bad index or pointer",
                    (int)strcspn(cause.message, ";"), cause.message);
    }
    return device->ops->download(device, worker->staging.memory,
                                 (char *)worker->samples.memory + before, bytes, error);
}

static LabReply serve(Worker *worker, const LabOrder *order, const char *source)
{
    Device *device = worker->device;
    Launch launch = {.bits = order->bits, .own_source = source, .params.slice = order->slice};
    LabReply reply = {0};
    reply.good = device_prepare(device, &launch, INFINITY, &reply.error) == WORK_DONE;
    if (reply.good) {
        reply.good = run_slice(worker, &launch, &reply.error);
        reply.last = !reply.good;
    }
    reply.compile_seconds = device->compile_seconds;
    reply.kernel_seconds = device->ops->take_time(device).busy;
    return reply;
}

static bool answer(FILE *replies, const LabReply *reply, const void *samples, size_t count)
{
    fflush(stdout); /* what the kernel printed */
    return fwrite(reply, sizeof *reply, 1, replies) == 1 &&
           (!reply->good || count == 0 ||
            fwrite(samples, sizeof(Sample), count, replies) == count) &&
           fflush(replies) == 0 && !reply->last;
}

_Noreturn void lab_worker_main(int card)
{
    FILE *replies = process_take_output();
    LabReply reply = {0};
    Worker worker = {cuda_open(card, &reply.error), .staging.kind = MEMORY_STAGING};
    reply.good = worker.device && nvrtc_find(NULL, &reply.error);
    reply.last = !reply.good;
    if (reply.good)
        reply.info = worker.device->info;
    bool going = replies && answer(replies, &reply, NULL, 0) && worker.device;
    for (LabOrder order; going && fread(&order, sizeof order, 1, stdin) == 1;) {
        char *source = calloc(order.source_length + 1, 1);
        going = source && fread(source, 1, order.source_length, stdin) == order.source_length;
        if (going) {
            reply = serve(&worker, &order, source);
            going = answer(replies, &reply, worker.staging.memory, lab_sample_count(&order.slice));
        }
        free(source);
    }
    /* A tidy exit would wait for a kernel that is still running. */
    _Exit(0);
}
