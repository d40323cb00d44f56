#include "backend/lab/lab.h"

#include "backend/cpu/cpu.h"
#include "backend/lab/protocol.h"
#include "backend/lab/worker.h"
#include "base/file.h"
#include "base/process.h"
#include "base/system.h"
#include "base/task.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Device device;
    Device *host;
    DeviceChoice choice;
    char executable[4096];
    Text source;
    /* These belong to the task while it runs. */
    Task task;
    Process worker;
    Process retired; /* a driver can take seconds to end one whose kernel went wrong */
    Launch launch;
    Text sent;
    LabReply reply;
    DeviceTime time;
} Lab;

/* The compiler's messages then name the user's file and its own lines. */
static bool read_source(const char *path, Text *source, Error *error)
{
    char *text = file_read_text(path, error);
    if (!text)
        return false;
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\\"\r\n", name[-1]))
        name--;
    text_add(source, "#line 1 \"%s\"\n%s\n", name, text);
    free(text);
    return true;
}

static bool end_worker(Lab *lab, Error *error)
{
    if (process_finish(&lab->worker, error))
        error_set(error, ERROR_WORK, "it ended without an answer");
    return LOCATE(error, "the kernel's process was lost");
}

static void retire_worker(Lab *lab)
{
    process_abandon(&lab->retired);
    process_close_pipes(&lab->worker);
    lab->retired = lab->worker;
}

static bool receive(Lab *lab, Sample *samples, size_t count, Error *error)
{
    LabReply *reply = &lab->reply;
    FILE *replies = lab->worker.replies;
    if (fread(reply, sizeof *reply, 1, replies) != 1 ||
        (reply->good && count > 0 && fread(samples, sizeof *samples, count, replies) != count))
        return end_worker(lab, error);
    if (reply->last)
        retire_worker(lab);
    *error = reply->error;
    error->from_gpu = false; /* the CPU cannot take over */
    return reply->good;
}

static bool start_worker(Lab *lab, Error *error)
{
    char card[16];
    snprintf(card, sizeof card, "%d", lab->choice.index);
    const char *const command[] = {lab->executable, LAB_WORKER_COMMAND, card, NULL};
    return process_start(&lab->worker, command, PROCESS_CONVERSE, error) &&
           receive(lab, NULL, 0, error);
}

/* Colouring trusts its samples, and the user's kernel may return anything. */
static void tame(Sample *samples, size_t count)
{
    const float white = 0xffffff;
    for (size_t place = 0; place < count; place++) {
        Sample *sample = &samples[place];
        bool coloured = sample->count == COUNT_COLOURED;
        float least = sample->count >= 0 ? 2 : 0;
        float most = coloured ? white : 1e38F;
        sample->count = coloured ? COUNT_COLOURED : int_max(sample->count, COUNT_INTERIOR);
        sample->norm = sample->norm > most ? most : sample->norm > least ? sample->norm : least;
    }
}

static bool exchange(void *context, Progress *progress, Error *error)
{
    (void)progress;
    Lab *lab = context;
    if (!lab->worker.pipe && !start_worker(lab, error))
        return false;
    const SliceParams *slice = &lab->launch.params.slice;
    LabOrder order = {lab->launch.bits, *slice, lab->sent.length};
    if (fwrite(&order, sizeof order, 1, lab->worker.pipe) != 1 ||
        fputs(lab->sent.chars, lab->worker.pipe) < 0 || fflush(lab->worker.pipe) != 0)
        return end_worker(lab, error);
    size_t before = (size_t)slice->first * (size_t)slice->columns;
    size_t count = lab_sample_count(slice);
    Sample *samples = lab->launch.buffers.slice.samples + before;
    if (!receive(lab, samples, count, error))
        return false;
    tame(samples, count);
    if (lab->launch.detailed)
        memset(lab->launch.buffers.slice.details + before, 0, count * sizeof(Detail));
    return true;
}

static Work lab_wait(Device *device, double seconds, Error *error)
{
    Lab *lab = (Lab *)device;
    if (!lab->task.running)
        return lab->host->ops->wait(lab->host, seconds, error);
    Work work = task_wait(&lab->task, seconds, error);
    if (work == WORK_DONE) {
        lab->time.span = lab->time.busy += lab->reply.kernel_seconds;
        device->compile_seconds = lab->reply.compile_seconds;
    }
    /* The fault of a text that has since been replaced is of no interest. */
    return work == WORK_FAILED && strcmp(lab->sent.chars, lab->source.chars) != 0 ? WORK_DONE
                                                                                  : work;
}

static Device *idle_host(Device *device, Error *error)
{
    return lab_wait(device, INFINITY, error) == WORK_DONE ? ((Lab *)device)->host : NULL;
}

static bool lab_launch(Device *device, const Launch *launch, Error *error)
{
    Lab *lab = (Lab *)device;
    if (!idle_host(device, error))
        return false;
    if (launch->kernel >= KERNEL_PAINT)
        return lab->host->ops->launch(lab->host, launch, error);
    lab->launch = *launch;
    text_free(&lab->sent);
    text_add(&lab->sent, "%s", lab->source.chars);
    return task_start(&lab->task, exchange, lab, error);
}

static void *lab_allocate(Device *device, MemoryKind kind, size_t size, Error *error)
{
    Device *host = ((Lab *)device)->host;
    return host->ops->allocate(host, kind, size, error);
}

static void lab_release(Device *device, MemoryKind kind, void *memory)
{
    Device *host = ((Lab *)device)->host;
    Error ignored; /* it will come up again with the next launch */
    idle_host(device, &ignored);
    host->ops->release(host, kind, memory);
}

static bool lab_copy(Device *device, void *to, const void *from, size_t size, Error *error)
{
    Device *host = idle_host(device, error);
    return host && host->ops->upload(host, to, from, size, error);
}

static DeviceTime lab_take_time(Device *device)
{
    Lab *lab = (Lab *)device;
    DeviceTime time = lab->time;
    lab->time = (DeviceTime){0};
    return time;
}

static void lab_close(Device *device)
{
    Lab *lab = (Lab *)device;
    task_close(&lab->task);
    Error ignored;
    if (lab->worker.pipe)
        process_finish(&lab->worker, &ignored);
    process_abandon(&lab->retired);
    device_close(lab->host);
    text_free(&lab->source);
    text_free(&lab->sent);
    free(lab);
}

static const DeviceOps LAB_OPS = {
    .close = lab_close,
    .allocate = lab_allocate,
    .release = lab_release,
    .upload = lab_copy,
    .download = lab_copy,
    .launch = lab_launch,
    .wait = lab_wait,
    .cancel = device_cannot_cancel,
    .take_time = lab_take_time,
};

Device *lab_open(DeviceChoice choice, Error *error)
{
    Lab *lab = calloc(1, sizeof *lab);
    if (!lab) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    lab->device.ops = &LAB_OPS;
    lab->choice = choice;
    if (read_source(choice.own_kernel, &lab->source, error) &&
        (lab->host = cpu_open(choice.threads, choice.simd, error)) &&
        system_own_path(lab->executable, sizeof lab->executable, error) &&
        (start_worker(lab, error) || LOCATE(error, "--kernel needs CUDA and NVRTC"))) {
        lab->device.info = lab->reply.info;
        lab->device.info.index = choice.index;
        lab->device.info.runs_own_kernel = true;
        return &lab->device;
    }
    lab_close(&lab->device);
    return NULL;
}

bool lab_reload(Device *device, bool *changed, Error *error)
{
    Lab *lab = (Lab *)device;
    Text source = {0};
    bool good = read_source(lab->choice.own_kernel, &source, error);
    *changed = good && strcmp(source.chars, lab->source.chars) != 0;
    text_free(*changed ? &lab->source : &source);
    if (*changed)
        lab->source = source;
    return good;
}
