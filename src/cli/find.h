#ifndef CLI_FIND_H
#define CLI_FIND_H

#include "cli/cli_args.h"

/* Prints the words that open the nearest minibrot, or a view on the way there. */
bool command_find(CliArgs *args, Error *error);

#endif
