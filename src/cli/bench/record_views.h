/* The views that `bench --records` times: the user's files, or else the deep scenes of bench. */
#ifndef CLI_BENCH_RECORD_VIEWS_H
#define CLI_BENCH_RECORD_VIEWS_H

#include "cli/cli_args.h"

typedef struct {
    char *name;
    Scene scene;
} RecordView;

/* Zero is an empty list. */
typedef struct {
    RecordView *views;
    int count;
} RecordViews;

/* All are read at once, so that a bad file is refused before any long work. */
bool record_views_load(RecordViews *list, const CliArgs *args, Error *error);
void record_views_destroy(RecordViews *list);

#endif
