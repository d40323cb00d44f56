/* What the command line asks for. */
#ifndef CLI_CLI_ARGS_H
#define CLI_CLI_ARGS_H

#include "device/choice.h"
#include "scene/options.h"
#include "video/timeline.h"

typedef enum {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_VIDEO,
    COMMAND_FIND,
    COMMAND_BENCH,
    COMMAND_DOCTOR,
    COMMAND_LIST,
    COMMAND_KERNEL,
    COMMAND_LESSON,
    COMMAND_COUNT,
} Command;

enum {
    TABLE_SCENE,
    TABLE_SETTINGS,
    TABLE_COUNT,
};

enum {
    MAX_BENCH_SIDE = 16384,
};

typedef struct {
    Command command;
    bool help, version, json, resume, ladder, records, no_kernel;
    bool has_formula; /* --formula was given */
    /* The last text given for each row of OPTION_TABLES, or NULL. For a scene's option that
     * repeats, it points to the list of all its texts. */
    const char *given[TABLE_COUNT][MAX_OPTIONS];
    Text lists[MAX_OPTIONS];
    Scene scene;
    DeviceChoice device;
    const char *kernel; /* as it was given */
    const char *file, *entry, *gallery;
    const char *output, *counts, *channels, *saved_scene, *frames;
    const char *batch;
    struct Renderer *renderer; /* that a batch lends to each of its lines, or NULL */
    int quality, codec;
    int poster_width, poster_height; /* 0 follows the window */
    const char *from, *from_entry;
    View start; /* of the film, if `from` names it */
    const char *timeline_path;
    Timeline timeline; /* empty unless that is given */
    double seconds, fps, hold, shutter;
    int ease, path, method;
    double fraction;
    int shard, shards;
    const char *bench_scene, *svg;
    const char **record_paths; /* files and folders */
    int record_path_count;
    int example;
    bool has_example, standalone, ptx, solution;
    const char *lesson;
    double run_seconds, timeout;
    double text_scale; /* 0 follows the desktop */
} CliArgs;

#endif
