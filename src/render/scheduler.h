/* The scheduler finishes every pixel of a grid, in slices that are bounded in both area
 * and steps. The first round starts the pixels, row by row; each later one resumes those that are
 * still pending. How the work is cut never changes a result. */
#ifndef RENDER_SCHEDULER_H
#define RENDER_SCHEDULER_H

#include "render/compaction.h"

/* To begin, set the first two members and zero the rest. */
typedef struct {
    Device *device;
    bool watched; /* the host too works in short slices, so that the picture can grow on screen */
    Launch launch;
    int rows;
    int items; /* rows in the first round, then entries of the queue */
    int next;  /* the first item of the next slice */
    int items_per_slice;
    bool in_flight;
    double started;
    unsigned slices; /* finished, ever: it changes when there is more to show */
    Buffer states, statistics, queues[2], lengths;
    Compaction compaction;
} Scheduler;

/* The launch brings all but the slice's range, and the buffers of pending pixels. */
void scheduler_begin(Scheduler *scheduler, const Launch *launch, int rows);

/* Works until the deadline, and leaves a slice running. On a GPU, WORK_DONE may come once the last
 * slice is launched: what is launched next runs after it. */
Work scheduler_advance(Scheduler *scheduler, double deadline, Error *error);

/* Whether a GPU will finish every pixel in one slice, which is yet to be launched. The call of
 * scheduler_advance that launches it then gives WORK_DONE. */
bool scheduler_takes_one_slice(const Scheduler *scheduler);

/* Waits for the device, and starts nothing. */
Work scheduler_settle(Scheduler *scheduler, double deadline, Error *error);

/* Samples that have a result or are marked as pending. They come first. */
int scheduler_ready_pixels(const Scheduler *scheduler);

/* A rough fraction of the work that is done. */
double scheduler_fraction(const Scheduler *scheduler);

void scheduler_close(Scheduler *scheduler);

#endif
