/* Profiles the user's kernel on a scene, in a process of its own. It needs no renderer. */
#ifndef RENDER_KERNEL_PROFILE_H
#define RENDER_KERNEL_PROFILE_H

#include "device/lab/worker_link.h"
#include "scene/scene.h"

/* A profile draws the picture in one launch, and many times. */
#define MAX_PROFILED_SECONDS 0.25

/* The scene's parameters set the sliders, and `time`, `frame` and `pointer`. */
FrameInputs kernel_inputs(const Scene *scene);

/* Of a whole kernel. It points into the scene. */
bool kernel_plan(LaunchPlan *plan, const Scene *scene, Error *error);

/* Refuses one that is no slider of a whole kernel. */
bool kernel_check_parameters(const Scene *scene, Error *error);

/* Sets a parameter that kernel_inputs reads. Returns false if there is no room for it. */
bool kernel_set_input(View *view, const char *name, double re, double im);

/* A whole kernel is profiled on its first frame. `limit` is what an automatic one has come to. */
bool kernel_profile_measure(KernelProfile *profile, WorkerLink *link, const Scene *scene,
                            const DeviceInfo *device, i64 limit, unsigned wants, Error *error);
void kernel_profile_destroy(KernelProfile *profile);

/* A sentence on the lines that make doubles of floats. It adds nothing if there are none. */
void kernel_profile_describe_doubles(const KernelProfile *profile, Text *text);

/* Such as "32 registers, no spills, 1024 bytes of shared memory, 100% occupancy". */
void launch_profile_describe(const LaunchProfile *launch, Text *text);

/* The instructions of a source line, in turn; `*at` starts as the profile's PTX. Returns the length
 * of the next, at which it leaves `*at`, or 0. */
int kernel_profile_next_ptx(const char **at, int line);

/* The next line of a source, with its indentation. Returns false after the last. */
bool source_next_line(const char **rest, PlanText *line);

#endif
