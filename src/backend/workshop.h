/* Compiles kernels in the background, one at a time, and keeps the newest of each kind. */
#ifndef BACKEND_WORKSHOP_H
#define BACKEND_WORKSHOP_H

#include "backend/backend.h"
#include "base/task.h"
#include "base/text.h"

typedef struct {
    void *module, *function; /* the back end's own handles */
    void *guard_note;        /* in the device's memory, if the user's kernel has checks */
} Compiled;

/* Zero but for the first four members is one that has nothing yet. */
typedef struct {
    Device *device;
    void (*write)(Device *device, const Launch *launch, Text *source);
    /* Runs on another thread. The launch's pointers are not to be followed. */
    bool (*compile)(Device *device, const Launch *launch, const char *source, Compiled *compiled,
                    Error *error);
    void (*drop)(Device *device, Compiled compiled);
    struct Shelf {
        Compiled compiled;
        uint64_t key; /* of the formula or the user's source */
    } shelves[BUILD_COUNT][KERNEL_TALLY + 1], coming;
    Launch launch;
    Text source;
    Task task;
} Workshop;

/* When it is done, `compiled` runs the launch. */
Work workshop_obtain(Workshop *workshop, const Launch *launch, double seconds, Compiled *compiled,
                     Error *error);
void workshop_close(Workshop *workshop);

#endif
