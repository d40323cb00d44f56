/* NVRTC, NVIDIA's compiler in a library. It is part of the toolkit, not of the driver, and is
 * loaded when it is first needed. */
#ifndef BACKEND_CUDA_NVRTC_H
#define BACKEND_CUDA_NVRTC_H

#include "base/error.h"

/* What the compiler calls the source, up to its first #line. */
#define NVRTC_SOURCE_NAME "juliascope"

/* Loads it. `version` may be NULL, and gets 13000 for 13.0. */
bool nvrtc_find(int *version, Error *error);

/* Code for a card of this compute capability, such as 86. A source that does not compile is refused
 * with the compiler's messages; its warnings go to standard error.
 *
 * `own_ptx` is NULL for our sources, in which no multiplication is fused unless they say so. For
 * the user's it gets the PTX, with line information. The caller frees that and the code. */
void *nvrtc_compile(const char *source, int capability, char **own_ptx, Error *error);

#endif
