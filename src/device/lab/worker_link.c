#include "device/lab/worker_link.h"

#include "base/system.h"

static bool end_worker(WorkerLink *link, Error *error)
{
    if (process_finish(&link->worker, error))
        error_set(error, ERROR_WORK, "it ended without an answer");
    return LOCATE(error, "the kernel's process was lost, as a bad index or pointer can cause");
}

static void retire_worker(WorkerLink *link)
{
    process_abandon(&link->retired);
    process_close_pipes(&link->worker);
    link->retired = link->worker;
}

static bool receive(WorkerLink *link, Error *error)
{
    WorkerReply *reply = &link->reply;
    FILE *replies = link->worker.replies;
    bool ok = fread(reply, sizeof *reply, 1, replies) == 1;
    memset(reply->parts, 0, sizeof reply->parts); /* they point into the worker */
    for (int part = 0; ok && part < PART_COUNT; part++) {
        size_t size = reply->sizes[part];
        if (size > 0 && !reply_add_part(reply, (ReplyPart)part, size, error)) {
            retire_worker(link);
            return false;
        }
        ok = size == 0 || fread(reply->parts[part], size, 1, replies) == 1;
    }
    if (!ok)
        return end_worker(link, error);
    if (reply->last)
        retire_worker(link);
    *error = reply->error;
    error->from_gpu = false; /* the CPU cannot take over */
    return reply->ok;
}

static bool start_worker(WorkerLink *link, const DeviceInfo *device, Error *error)
{
    char executable[4096];
    char index[16];
    snprintf(index, sizeof index, "%d", device->index);
    const char *const command[] = {executable, USER_KERNEL_WORKER_COMMAND,
                                   DEVICE_NAMES[device->kind], index, NULL};
    bool ok = system_own_path(executable, sizeof executable, error) &&
              process_start(&link->worker, command, PROCESS_CONVERSE, error);
    link->worker.name = USER_KERNEL_WORKER_COMMAND; /* `executable` does not outlive this call */
    link->kind = device->kind;
    link->index = device->index;
    return ok;
}

bool worker_link_ask(WorkerLink *link, const DeviceInfo *device, WorkerOrder order,
                     const char *source, Error *error)
{
    reply_clear(&link->reply);
    if (link->worker.pipe && (link->kind != device->kind || link->index != device->index))
        retire_worker(link);
    if (!link->worker.pipe && !start_worker(link, device, error))
        return false;
    order.source_length = strlen(source);
    if (fwrite(&order, sizeof order, 1, link->worker.pipe) != 1 ||
        fputs(source, link->worker.pipe) < 0 || fflush(link->worker.pipe) != 0)
        return end_worker(link, error);
    return receive(link, error);
}

void worker_link_close(WorkerLink *link)
{
    Error ignored;
    if (link->worker.pipe)
        process_finish(&link->worker, &ignored);
    process_abandon(&link->retired);
    reply_clear(&link->reply);
}
