/* Runs the user's compiled kernel once: a slice of `shade`, or a frame of a whole kernel. */
#ifndef DEVICE_CUDA_USER_LAUNCH_H
#define DEVICE_CUDA_USER_LAUNCH_H

#include "device/cuda/cuda.h"
#include "device/cuda/user_build.h"
#include "device/lab/worker_job.h"

typedef struct {
    Device *device;
    CudaContext context;
    CuHandle events[MAX_LAUNCHES + 1];
    Buffer buffers[MAX_BUFFERS]; /* the first has the pixels, or the samples of `shade` */
    /* Of the order that is being served: */
    WorkerJob *job;
    UserBuild *build;
    LaunchPlan plan;              /* for `shade`, its one launch and one buffer */
    double seconds[MAX_LAUNCHES]; /* of the last run */
} UserLauncher;

bool user_launcher_open(UserLauncher *launcher, int card, Error *error);

/* Makes room for the plan's buffers, and fills them with zeros. */
bool user_launcher_reset(UserLauncher *launcher, Error *error);

/* Makes room for them too. */
bool user_launcher_zero(UserLauncher *launcher, Buffer *buffer, size_t size, Error *error);

/* `entry` gets its name in the PTX. */
CuHandle user_launcher_function(const UserLauncher *launcher, const UserModule *module,
                                const PlannedLaunch *launch, Text *entry, Error *error);

/* Waits for all the plan's launches. Fails if a bounds check has stopped any thread. */
bool user_launcher_run(UserLauncher *launcher, const UserModule *module, Error *error);

/* Of all the launches of the last run. */
double user_launcher_seconds(const UserLauncher *launcher);

#endif
