/* A device whose iteration is the user's own CUDA kernel, run in a worker process. Its memory and
 * its colouring are the CPU's, and its times are the kernel's alone. */
#ifndef BACKEND_LAB_LAB_H
#define BACKEND_LAB_LAB_H

#include "backend/backend.h"

Device *lab_open(DeviceChoice choice, Error *error);

/* If a kernel has gone wrong, ends its process and waits for that, which may take seconds. OpenGL
 * or a new context that uses the card meanwhile can hang. */
void lab_recover(Device *device);

/* Reads the file again. Returns whether it has changed; later launches then run the new text. */
bool lab_reload(Device *device);

#endif
