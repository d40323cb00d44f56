#ifndef CLI_DOCTOR_H
#define CLI_DOCTOR_H

#include "cli/findings.h"
#include "cli/request.h"

/* Fails if it finds a problem. `examine_graphics` may be NULL. */
bool command_doctor(const Request *request, void (*examine_graphics)(Findings *), Error *error);

#endif
