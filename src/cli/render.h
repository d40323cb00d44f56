#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "cli/request.h"

bool command_render(const Request *request, Error *error);

#endif
