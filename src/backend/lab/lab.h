/* A device whose iteration is the user's own CUDA kernel, run in a worker process. Its memory and
 * its colouring are the CPU's, and its times are the kernel's alone. */
#ifndef BACKEND_LAB_LAB_H
#define BACKEND_LAB_LAB_H

#include "backend/backend.h"

Device *lab_open(DeviceChoice choice, Error *error);

/* Reads the file again. If it has changed, later launches run the new text. */
bool lab_reload(Device *device, bool *changed, Error *error);

#endif
