/* Text for the compilers that run with the program: NVRTC and OpenCL's. */
#ifndef DEVICE_SOURCE_H
#define DEVICE_SOURCE_H

#include "base/text.h"
#include "device/device.h"

/* A file of kernels/, built as the launch needs, with the files that it includes written out.
 * A formula's steps follow it. */
void source_write(Text *text, const char *file, const Launch *launch);

#endif
