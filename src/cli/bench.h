#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "cli/request.h"

bool command_bench(const Request *request, Error *error);

#endif
