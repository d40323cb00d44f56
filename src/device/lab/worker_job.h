/* One order, as the worker hands it to a back end. */
#ifndef DEVICE_LAB_WORKER_JOB_H
#define DEVICE_LAB_WORKER_JOB_H

#include "base/system.h"
#include "base/text.h"
#include "base/util.h"
#include "device/lab/worker_protocol.h"

#include <math.h>

enum {
    MAX_KERNEL_SECONDS = 2, /* a slice is sized to take milliseconds */
    MAX_TIMED_RUNS = 15,
};

typedef struct {
    WorkerOrder order;
    const char *source;
    WorkerReply reply;
    _Atomic double deadline; /* by the clock; once it has passed, the worker ends */
} WorkerJob;

/* These two go round each run of the user's code. */
static inline void job_arm(WorkerJob *job)
{
    job->deadline = clock_now() + MAX_KERNEL_SECONDS;
}

static inline void job_disarm(WorkerJob *job)
{
    job->deadline = INFINITY;
}

/* The compiler's messages then name the user's file and its own lines. */
static inline void job_add_source(Text *text, const WorkerJob *job)
{
    text_add(text, "#line 1 \"%s\"\n%s\n", job->order.name, job->source);
}

/* Whether a timing that began then should take another run. */
static inline bool timing_goes_on(int runs, double start)
{
    const double enough_seconds = 0.1;
    return runs < MAX_TIMED_RUNS &&
           (runs < 3 || runs % 2 == 0 || clock_now() - start < enough_seconds);
}

static inline double timing_median(double *times, int runs)
{
    qsort(times, (size_t)runs, sizeof *times, compare_doubles);
    return times[runs / 2];
}

#endif
