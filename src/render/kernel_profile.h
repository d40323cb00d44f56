/* Profiles the user's kernel on a scene, in a process of its own. It needs no renderer. */
#ifndef RENDER_KERNEL_PROFILE_H
#define RENDER_KERNEL_PROFILE_H

#include "device/lab/worker_link.h"
#include "render/kernel_inputs.h"

/* A profile draws the picture in one launch, and many times. */
#define MAX_PROFILED_SECONDS 0.25

/* A whole kernel is profiled on its first frame. `limit` is what an automatic one has come to. */
bool kernel_profile_measure(KernelProfile *profile, WorkerLink *link, const Scene *scene,
                            const DeviceInfo *device, i64 limit, unsigned wants, Error *error);
void kernel_profile_destroy(KernelProfile *profile);

/* A sentence on the lines that make doubles of floats. It adds nothing if there are none. */
void kernel_profile_describe_doubles(const KernelProfile *profile, Text *text);

/* Such as "32 registers, no spills, 1024 bytes shared, 100% occupancy". */
void launch_profile_describe(const LaunchProfile *launch, Text *text);

/* The instructions of a source line, in turn; `*at` starts as the profile's PTX. Returns the length
 * of the next, at which it leaves `*at`, or 0. */
int kernel_profile_next_ptx(const char **at, int line);

/* The next line of a source, with its indentation. Returns false after the last. */
bool source_next_line(const char **rest, PlanText *line);

#endif
