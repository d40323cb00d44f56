#ifndef CLI_DOCTOR_H
#define CLI_DOCTOR_H

#include "cli/cli_args.h"
#include "cli/doctor_report.h"

/* The CPU, CUDA and OpenCL. It needs no window, and may take seconds. */
bool doctor_examine_devices(DoctorReport *report, Error *error);

/* Fails if it finds a problem. `examine_graphics` may be NULL. */
bool command_doctor(const CliArgs *args, void (*examine_graphics)(DoctorReport *), Error *error);

#endif
