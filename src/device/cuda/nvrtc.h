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

typedef struct {
    char *code;   /* for the target */
    char *ptx;    /* with line information */
    char *report; /* of ptxas, on each kernel's resources; may be empty */
} NvrtcOutput;

/* A source that does not compile is refused with the compiler's messages; its warnings go to the
 * log. Any other failure is the GPU's. A debug build is not optimised, and gives only PTX. */
bool nvrtc_compile(const char *source, NvrtcTarget target, bool debug, NvrtcOutput *output,
                   Error *error);
void nvrtc_output_free(NvrtcOutput *output);

#endif
