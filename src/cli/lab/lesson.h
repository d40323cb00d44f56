/* The command `lesson`: it lists them, writes one's starter, and checks the learner's answer. */
#ifndef CLI_LAB_LESSON_H
#define CLI_LAB_LESSON_H

#include "cli/cli_args.h"

bool command_lesson(const CliArgs *args, Error *error);

#endif
