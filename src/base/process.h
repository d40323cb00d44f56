/* Another program, started without a shell, with one pipe to or from it. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/error.h"

#include <stdio.h>

typedef enum {
    PROCESS_READ,          /* from its standard output */
    PROCESS_WRITE,         /* to its standard input */
    PROCESS_WRITE_QUIETLY, /* for one that lingers, and must not hold our standard error open */
} ProcessPipe;

typedef struct {
    FILE *pipe;
    long id;
    const char *name;
} Process;

/* `arguments` starts with the program's name, which is looked up in PATH, and ends with NULL. */
bool process_start(Process *process, const char *const *arguments, ProcessPipe direction,
                   Error *error);

/* Closes the pipe and waits. Fails unless the program succeeded. */
bool process_finish(Process *process, Error *error);

#endif
