/* NVRTC, NVIDIA's compiler in a library. It is part of the toolkit, not of the driver, and is
 * loaded when it is first needed. */
#ifndef DEVICE_CUDA_NVRTC_H
#define DEVICE_CUDA_NVRTC_H

#include "base/error.h"

/* What the compiler calls the source, up to its first #line. */
#define NVRTC_SOURCE_NAME "juliascope"

typedef struct {
    int capability;     /* such as 86 */
    int driver_version; /* 13000 for 13.0 */
} NvrtcTarget;

/* Loads the newest that works, and suits the card and its driver. `version` may be NULL. */
bool nvrtc_find(NvrtcTarget target, int *version, Error *error);

/* Code for the target. A user's source that does not compile is refused with the compiler's
 * messages; its warnings go to the log. Any other failure is the GPU's.
 *
 * `user_ptx` gets the PTX, with line information. The caller frees that and the code. */
void *nvrtc_compile(const char *source, NvrtcTarget target, char **user_ptx, Error *error);

#endif
