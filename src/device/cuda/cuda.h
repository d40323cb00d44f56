#ifndef DEVICE_CUDA_CUDA_H
#define DEVICE_CUDA_CUDA_H

#include "device/cuda/driver.h"
#include "device/cuda/nvrtc.h"
#include "device/device.h"

typedef struct {
    int version; /* 1000 major + 10 minor: the newest CUDA that the driver runs */
    int cards;
} CudaDriverInfo;

bool cuda_driver_info(CudaDriverInfo *info, Error *error);
void cuda_name(int index, char *name, size_t size);
Device *cuda_open(int index, Error *error);

/* Fails if no NVRTC can compile for that card. `version` may be NULL, and gets 13000 for 13.0. */
bool cuda_find_nvrtc(int index, int *version, Error *error);

typedef struct {
    const Driver *driver;
    CuHandle stream;
    NvrtcTarget target;
    int resident_threads; /* that a multiprocessor can hold */
} CudaContext;

/* For the worker, which launches the user's kernel itself. Makes it this thread's. */
CudaContext cuda_context(Device *device);

#endif
