/* Stops the user's kernel before it faults. A real fault has no line number, and can stall OpenGL
 * in every program on the card. So checks are written into the kernel's PTX, and a thread that
 * fails one leaves a note and ends. docs/kernels.md says what they catch. */
#ifndef DEVICE_CUDA_PTX_BOUNDS_CHECK_H
#define DEVICE_CUDA_PTX_BOUNDS_CHECK_H

#include "base/text.h"

/* The module's variable that holds a FaultNote. */
#define FAULT_NOTE "fault_note"

/* The module's constant that holds a BufferRange for each buffer, if it has any. */
#define BUFFER_RANGES "buffer_ranges"

typedef struct {
    void *start;
    size_t bytes;
} BufferRange;

typedef enum {
    FAULT_NONE,
    FAULT_READ,
    FAULT_WRITE,
    FAULT_ASSERT,
    FAULT_TRAP,
    FAULT_STACK,
} Fault;

typedef struct {
    int fault;
    int line; /* of the user's file */
} FaultNote;

/* Returns whether any check was needed. `ptx` has line information, and is cut up. */
bool ptx_add_bounds_checks(Text *checked, char *ptx, int buffer_count);

/* Fails if the note tells of a fault. */
bool bounds_checks_passed(FaultNote note, Error *error);

#endif
