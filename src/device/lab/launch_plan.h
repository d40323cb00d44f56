/* The host's side of a whole kernel: its buffers, sliders and launches. The file states them in
 * comments that start with //: and read as CUDA C. docs/kernels.md gives the language. */
#ifndef DEVICE_LAB_LAUNCH_PLAN_H
#define DEVICE_LAB_LAUNCH_PLAN_H

#include "base/error.h"
#include "device/lab/frame_inputs.h"

enum {
    MAX_LAUNCHES = 8,
    MAX_BUFFERS = 8, /* with the pixels */
    MAX_ARGUMENTS = 24,
    MAX_PLAN_NAMES = 64,
    MAX_PLAN_NAME = 47, /* bytes */
};

typedef enum {
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_FLOAT2,
    VALUE_DIM3,
    VALUE_BUFFER, /* whose first part is its index, and the second its size in bytes */
} PlanValueKind;

typedef struct {
    PlanValueKind kind;
    double parts[3];
} PlanValue;

/* A piece of the source. */
typedef struct {
    const char *chars;
    int length;
} PlanText;

typedef struct {
    char name[MAX_PLAN_NAME + 1];
    PlanValue value;
    bool is_used;
    bool is_slider;
    bool varies;         /* from frame to frame */
    double min, max;     /* of a slider */
    PlanText type, text; /* of the statement that declares it; empty for those that are given */
} PlanName;

typedef struct {
    char kernel[MAX_PLAN_NAME + 1];
    unsigned grid[3], block[3], shared_bytes;
    PlanValue arguments[MAX_ARGUMENTS];
    int argument_count;
    int line; /* 0 if the file states no launch */
    PlanText text;
} PlannedLaunch;

typedef struct {
    PlanName names[MAX_PLAN_NAMES];
    int name_count;
    size_t buffer_bytes[MAX_BUFFERS]; /* the first is the pixels */
    int buffer_count;
    PlannedLaunch launches[MAX_LAUNCHES];
    int launch_count;
} LaunchPlan;

/* The plan points into the source. */
bool launch_plan_read(LaunchPlan *plan, const char *source, const FrameInputs *inputs,
                      Error *error);

/* Whether a statement reads this name, such as `time`. */
bool launch_plan_uses(const LaunchPlan *plan, const char *name);

#endif
