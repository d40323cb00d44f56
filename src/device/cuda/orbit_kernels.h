/* Loads and launches the kernels of kernels/entry/orbit.cu, in the current context. */
#ifndef DEVICE_CUDA_ORBIT_KERNELS_H
#define DEVICE_CUDA_ORBIT_KERNELS_H

#include "device/cuda/driver.h"
#include "device/device.h"

/* It starts as zero, but for the multiprocessors. */
typedef struct {
    int multiprocessors;
    CuHandle module;
    CuHandle prepare, steps, results;
    int blocks; /* of `steps`, for the shape that was last prepared */
} OrbitKernels;

bool orbit_kernels_launch(OrbitKernels *kernels, const Driver *driver, CuHandle stream,
                          const OrbitLaunch *launch, Error *error);
void orbit_kernels_unload(OrbitKernels *kernels, const Driver *driver);

#endif
