/* NVRTC, NVIDIA's compiler in a library. It is part of the toolkit, not of the driver, and is
 * loaded when it is first needed. */
#ifndef BACKEND_CUDA_NVRTC_H
#define BACKEND_CUDA_NVRTC_H

#include "base/error.h"

/* Loads it. `version` may be NULL, and gets 13000 for 13.0. */
bool nvrtc_find(int *version, Error *error);

/* Code for a card of this compute capability, such as 86, to be freed by the caller. With `exact`,
 * no multiplication is fused unless the source says so. A source that does not compile is refused
 * with the compiler's messages; its warnings go to standard error. */
void *nvrtc_compile(const char *source, int capability, bool exact, Error *error);

#endif
