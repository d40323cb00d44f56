/* The embedded CUDA code, loaded into the current context as it is needed. */
#ifndef DEVICE_CUDA_MODULES_H
#define DEVICE_CUDA_MODULES_H

#include "device/cuda/driver.h"
#include "device/device.h"

/* Of the builds that iterate, only those of z^2 + c are machine code. */
enum {
    MODULE_PAINT = 4 * FAMILY_FORMULA,
    MODULE_LADDER,
    MODULE_COUNT,
};

_Static_assert((int)KERNEL_COUNT <= RUNG_COUNT, "one table serves both");

/* Zero has nothing loaded. */
typedef struct {
    CuHandle modules[MODULE_COUNT];
    CuHandle functions[MODULE_COUNT][RUNG_COUNT][COMMON_STATISTICS + 1]; /* by kernel, or by rung */
} Modules;

/* Fails if the program was built without a working CUDA Toolkit. */
bool modules_exist(Error *error);

/* The name of the kernel that runs the launch. */
void modules_entry_name(char *name, size_t size, const Launch *launch);

CuHandle modules_function(Modules *modules, const Driver *driver, const Launch *launch,
                          Error *error);
void modules_unload(Modules *modules, const Driver *driver);

#endif
