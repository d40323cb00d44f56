#ifndef CLI_LIST_H
#define CLI_LIST_H

#include "cli/cli_args.h"

/* Prints the names that options take: the gallery's views, the palettes, the formulas and the
 * looks. */
bool command_list(const CliArgs *args, Error *error);

#endif
