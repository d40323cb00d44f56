#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/cli_args.h"

/* Call cli_args_destroy afterwards, even after a refusal. */
bool cli_args_parse(CliArgs *args, int argc, char **argv, Error *error);
void cli_args_destroy(CliArgs *args);

/* Applies the options that say what to draw. */
bool cli_args_override(const CliArgs *args, Scene *scene, Error *error);

/* Whether `render` is to draw, and not only to save the scene. */
bool cli_args_draw(const CliArgs *args);

/* Whether this option, of either table, was on the command line. */
bool cli_args_has(const CliArgs *args, const char *name);

#endif
