/* The embedded CUDA code, loaded into the current context as it is needed. */
#ifndef BACKEND_CUDA_MODULES_H
#define BACKEND_CUDA_MODULES_H

#include "backend/backend.h"
#include "backend/cuda/driver.h"

enum {
    MODULE_COUNT = 5, /* one for each number type and detail, and one that paints */
};

/* Zero has nothing loaded. */
typedef struct {
    CuHandle modules[MODULE_COUNT];
    CuHandle functions[MODULE_COUNT][KERNEL_TALLY + 1];
} Modules;

/* Fails if the program was built without the CUDA Toolkit. */
bool modules_exist(Error *error);

CuHandle modules_function(Modules *modules, const Driver *driver, const Launch *launch,
                          Error *error);
void modules_unload(Modules *modules, const Driver *driver);

#endif
