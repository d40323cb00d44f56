/* Builds OpenCL programs, and keeps their binaries in the user's cache. */
#ifndef DEVICE_OPENCL_PROGRAMS_H
#define DEVICE_OPENCL_PROGRAMS_H

#include "device/opencl/loader.h"

typedef struct {
    const Loader *cl;
    ClHandle device, context;
} ClTarget;

/* With `keep`, the binary is looked for in the cache, and put there. */
ClHandle programs_build(const ClTarget *target, const char *source, bool keep, Error *error);

/* A source that does not compile is refused with the compiler's messages. */
ClHandle programs_build_users(const ClTarget *target, const char *source, Error *error);

#endif
