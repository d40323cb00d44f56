/* The worker's back end for OpenCL, which runs the function `shade` and no whole kernels. */
#ifndef DEVICE_OPENCL_USER_SHADE_H
#define DEVICE_OPENCL_USER_SHADE_H

#include "device/device.h"
#include "device/lab/worker_job.h"

/* The device is that of opencl_open_for_user. */
bool user_shade_serve(Device *device, WorkerJob *job, Error *error);

#endif
