/* A ladder's results, as a table with bars, as JSON, and as a chart. */
#ifndef CLI_BENCH_LADDER_REPORT_H
#define CLI_BENCH_LADDER_REPORT_H

#include "cli/bench/timing.h"

enum {
    MAX_STEPS = 9,
    MAX_SIZES = 12,
};

typedef struct {
    const char *label, *idea;
    BenchCase bench_case;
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
    LadderStep steps[MAX_STEPS];
    int step_count;
    Race races[MAX_SIZES]; /* of the CPU's best and the GPU's; none without a GPU */
    int race_count;
} Ladder;

void ladder_print(const Ladder *ladder);
void ladder_print_json(const Ladder *ladder);
bool ladder_write_svg(const Ladder *ladder, const char *path, Error *error);

#endif
