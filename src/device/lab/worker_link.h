/* The program's end of a worker process (worker.h), which is started when it is needed and replaced
 * after a failure. */
#ifndef DEVICE_LAB_WORKER_LINK_H
#define DEVICE_LAB_WORKER_LINK_H

#include "base/process.h"
#include "device/choice.h"
#include "device/lab/worker_protocol.h"

/* Zero has no worker yet. */
typedef struct {
    DeviceKind kind; /* of the worker's device */
    int index;
    Process worker;
    Process retired;   /* a driver can take seconds to end one whose kernel went wrong */
    WorkerReply reply; /* to the last order */
} WorkerLink;

/* Waits for the reply. */
bool worker_link_ask(WorkerLink *link, const DeviceInfo *device, WorkerOrder order,
                     const char *source, Error *error);
void worker_link_close(WorkerLink *link);

#endif
