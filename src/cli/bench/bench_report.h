/* The results of `bench`, as a table that grows or as JSON at the end. */
#ifndef CLI_BENCH_BENCH_REPORT_H
#define CLI_BENCH_BENCH_REPORT_H

#include "cli/bench/timing.h"
#include "render/kernel_profile.h"

typedef struct {
    struct json_t *list; /* NULL for the table */
    bool in_deep_scenes;
    KernelProfile profile; /* of the user's kernel, whose source this is */
    const char *source;
    bool with_ptx;
} BenchReport;

void report_begin(BenchReport *report, bool json, const BenchCase *cases, int count);

/* `baseline` is the timing of the scene's first case. */
void report_add(BenchReport *report, const char *scene, const BenchCase *bench_case,
                const Timing *timing, const Timing *baseline);

void report_end(BenchReport *report, bool complete);

#endif
