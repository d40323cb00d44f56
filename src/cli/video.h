#ifndef CLI_VIDEO_H
#define CLI_VIDEO_H

#include "cli/cli_args.h"

bool command_video(CliArgs *args, Error *error);

#endif
