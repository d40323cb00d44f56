#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/cli_args.h"

void help_print(Command command);

#endif
