/* Where NVIDIA's software differs between Linux, WSL and Windows. */
#ifndef DEVICE_PLATFORM_H
#define DEVICE_PLATFORM_H

#include "base/text.h"

/* Adds the path of the builtins that lie beside NVRTC of this version. */
void platform_add_nvrtc_builtins(Text *path, const char *nvrtc_path, int major, int minor);

/* The cure for an unknown error from cuInit. */
const char *platform_start_cure(void);

/* Why CUDA cannot share buffers with OpenGL on this system at all, or NULL if it may. */
const char *platform_why_no_interop(void);

/* How to make OpenGL run on the NVIDIA card. */
const char *platform_interop_cure(void);

/* The file that drops what is written to it. */
const char *platform_null_file(void);

#endif
