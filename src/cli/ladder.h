/* `bench --ladder`: one image, drawn by ever better kernels. docs/ladder.md walks through it. */
#ifndef CLI_LADDER_H
#define CLI_LADDER_H

#include "cli/request.h"
#include "cli/timing.h"

enum {
    MOST_STEPS = 9,
    MOST_SIZES = 12,
};

typedef struct {
    const char *label;
    Contender contender;
    Timing timing;
} LadderStep;

/* By the clock, from the request until the pixels are in the host's memory. */
typedef struct {
    int side;
    double cpu_seconds, gpu_seconds;
} Race;

typedef struct {
    const char *scene_name;
    int width, height;
    LadderStep steps[MOST_STEPS];
    int step_count;
    Race races[MOST_SIZES]; /* of the CPU's best and the GPU's; none without a GPU */
    int race_count;
} Ladder;

bool command_ladder(const Request *request, Error *error);

#endif
