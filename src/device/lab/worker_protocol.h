/* What the program and its worker say to each other. Both are the same executable, so structs go
 * through the pipes as they are. */
#ifndef DEVICE_LAB_WORKER_PROTOCOL_H
#define DEVICE_LAB_WORKER_PROTOCOL_H

#include "device/lab/profile.h"
#include "kernels/layout.h"

#include <stdlib.h>

#define USER_KERNEL_WORKER_COMMAND "kernel-worker"

/* The source follows. */
typedef struct {
    unsigned wants;
    int bits;
    SliceParams slice; /* for a profile, the whole picture */
    FrameInputs inputs;
    char name[64]; /* of the file, for the compiler's messages */
    size_t source_length;
} WorkerOrder;

typedef enum {
    PART_SAMPLES, /* of the slice's rows */
    PART_LINES,
    PART_PTX,
    PART_MAP,
    PART_COUNT,
} ReplyPart;

/* Its parts follow, in turn. */
typedef struct {
    bool ok;
    bool last;       /* the worker has ended */
    bool unfinished; /* it has drawn some of the frames before the one wanted, and waits to be asked
                        again */
    Error error;
    double compile_seconds, kernel_seconds;
    ProfileSummary summary;
    size_t sizes[PART_COUNT];
    void *parts[PART_COUNT];
} WorkerReply;

static inline void *reply_add_part(WorkerReply *reply, ReplyPart part, size_t size, Error *error)
{
    reply->parts[part] = calloc(size + 1, 1);
    reply->sizes[part] = reply->parts[part] || OUT_OF_MEMORY(error) ? size : 0;
    return reply->parts[part];
}

static inline void reply_clear(WorkerReply *reply)
{
    for (int part = 0; part < PART_COUNT; part++)
        free(reply->parts[part]);
    *reply = (WorkerReply){0};
}

static inline size_t slice_sample_count(const SliceParams *slice)
{
    return (size_t)(slice->end - slice->first) * (size_t)slice->columns;
}

#endif
