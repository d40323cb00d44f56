/* Makes the PTX of a formula's kernel, which the driver then compiles. kernels/entry/tape_splice.h
 * has the other half. */
#ifndef DEVICE_CUDA_SPLICE_H
#define DEVICE_CUDA_SPLICE_H

#include "base/text.h"
#include "device/device.h"

void splice_write(Text *ptx, const Launch *launch);

#endif
