/* `bench --records`: how long a hard view takes, from an open device to its last pixel. */
#ifndef CLI_BENCH_RECORDS_H
#define CLI_BENCH_RECORDS_H

#include "cli/cli_args.h"

bool command_records(const CliArgs *args, Error *error);

#endif
