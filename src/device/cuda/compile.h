/* Kernels that are compiled as the program runs: formulas, and the user's own. */
#ifndef DEVICE_CUDA_COMPILE_H
#define DEVICE_CUDA_COMPILE_H

#include "device/cuda/driver.h"
#include "device/cuda/nvrtc.h"
#include "device/kernel_cache.h"

void compile_write_source(const Launch *launch, Text *source);

/* Loads it into the current context, whose card is the target. */
bool compile_and_load(const Driver *driver, NvrtcTarget target, const Launch *launch,
                      const char *source, Compiled *compiled, Error *error);

#endif
