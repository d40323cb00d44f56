/* The process in which the user's kernel runs. A fault spoils a whole process, and only the end of
 * the process stops a kernel that never ends; so neither may happen in the viewer's. */
#ifndef DEVICE_LAB_WORKER_H
#define DEVICE_LAB_WORKER_H

#include "device/choice.h"

/* Serves orders on standard input until it ends. */
_Noreturn void user_kernel_worker_main(DeviceKind kind, int index);

#endif
