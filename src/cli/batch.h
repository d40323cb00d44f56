/* `render --batch`: many scenes in one process, which opens its device once. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/cli_args.h"

typedef bool BatchRun(CliArgs *args, Error *error);

/* Each line of the file adds its words to the command's own, and is run before the next is read. It
 * stops at the first that fails. */
bool batch_run(const CliArgs *args, int argc, char **argv, BatchRun *run, Error *error);

#endif
