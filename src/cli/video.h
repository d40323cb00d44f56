#ifndef CLI_VIDEO_H
#define CLI_VIDEO_H

#include "cli/request.h"

bool command_video(const Request *request, Error *error);

#endif
