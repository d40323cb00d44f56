#ifndef CLI_LAB_STARTER_H
#define CLI_LAB_STARTER_H

#include "cli/cli_args.h"

/* The example kernels in assets/examples, ending with NULL. */
extern const char *const EXAMPLE_NAMES[];

/* Writes an example for --kernel to a new file. */
bool command_kernel(const CliArgs *args, Error *error);

#endif
