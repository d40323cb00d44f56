/* Runs slices of the user's kernel in a worker process, on behalf of a GPU's Device. */
#ifndef DEVICE_LAB_USER_KERNEL_H
#define DEVICE_LAB_USER_KERNEL_H

#include "base/task.h"
#include "device/device.h"
#include "device/lab/worker_link.h"

/* To begin, set the first two members and zero the rest. */
typedef struct {
    Device *device;
    bool (*upload)(Device *device, void *to, size_t offset, const void *from, size_t size,
                   Error *error);
    Task task;
    atomic_bool cancelled; /* the outcome of the slice under way is of no interest */
    double seconds;        /* that the worker's launches took */
    bool is_painted; /* by the device's launches. That is slower than for ours, and left out of the
                        time */
    SampleBuffers samples;
    /* These belong to the task while it runs. */
    WorkerLink link;
    WorkerOrder order;
    char *source;
} UserKernel;

/* For each of the device's launches. It first waits for the slice before, which is on no stream or
 * queue. WORK_DONE means that it has taken the launch, and WORK_BUSY that the device is to. */
Work user_kernel_launch(UserKernel *kernel, const Launch *launch, Error *error);

/* Once the slice has ended, its samples are copied into the device's buffer. */
Work user_kernel_wait(UserKernel *kernel, double seconds, Error *error);

/* Comes before the device frees this memory. */
void user_kernel_forget(UserKernel *kernel, const void *memory);

/* The device's own time, with that of the worker since the last call. */
DeviceTime user_kernel_take_time(UserKernel *kernel, DeviceTime own);

void user_kernel_close(UserKernel *kernel);

#endif
