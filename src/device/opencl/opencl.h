#ifndef DEVICE_OPENCL_OPENCL_H
#define DEVICE_OPENCL_OPENCL_H

#include "device/device.h"

/* The GPUs have the first indices. With JULIASCOPE_NO_FP64 set, a device is used as if it had no
 * fp64. */
Device *opencl_open(int index, Error *error);

/* For the worker. It runs the user's kernel itself, and nothing else. */
Device *opencl_open_for_user(int index, Error *error);

/* How many devices there are, or how many GPUs. If none, `error` may say why. */
int opencl_count(bool only_gpus, Error *error);

/* Whether a driver is installed but gave no usable device. If so, `why` has the cure. */
bool opencl_passed_over(Error *why);

void opencl_name(int index, char *name, size_t size);

#endif
