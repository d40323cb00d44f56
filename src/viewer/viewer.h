#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "cli/findings.h"
#include "cli/request.h"

/* Runs the window until the user quits. */
bool viewer_run(const Request *request, Error *error);

/* The part of `doctor` that needs OpenGL. */
void viewer_examine_graphics(Findings *findings);

#endif
