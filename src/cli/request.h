/* What the command line asks for. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "backend/backend.h"
#include "scene/scene.h"

typedef enum {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_BENCH,
    COMMAND_DOCTOR,
    COMMAND_LIST,
    COMMAND_COUNT,
} Command;

typedef struct {
    Command command;
    bool help, version, json;
    Scene scene;
    DeviceChoice device;
    const char *file, *gallery;
    const char *output, *counts;
    const char *bench_scene;
    double run_seconds;
    double text_scale; /* 0 follows the desktop */
} Request;

#endif
