/* Keeps a profile of the user's kernel for the view at rest, and a map of it. It also gives a whole
 * kernel its time, its frame's number and the pointer. */
#ifndef VIEWER_KERNEL_LAB_H
#define VIEWER_KERNEL_LAB_H

#include "base/task.h"
#include "render/kernel_profile.h"
#include "viewer/live_scene.h"
#include "viewer/pointer.h"
#include "viewer/viewport.h"

typedef struct {
    LaunchPlan *plan; /* NULL unless the kernel is a whole one, whose plan could be read */
    uint64_t still_key;
    bool is_paused, is_animated;
    double time, last_frame; /* the second by the clock */
    int frame;

    KernelProfile profile;
    Text source;           /* that it is of */
    unsigned serial;       /* of the profile; 0 if there is none yet */
    bool is_current;       /* it is of the picture that shows */
    double seconds_before; /* of the same view with the last save; 0 if that is not known */
    /* These belong to the task while it runs. */
    Task task;
    WorkerLink link;
    Scene asked;
    DeviceInfo device;
    i64 limit;
    bool is_new_view;
    KernelProfile coming;
} KernelLab;

void kernel_lab_init(KernelLab *lab);
void kernel_lab_destroy(KernelLab *lab);

/* Comes before the picture is updated. `front` is NULL unless the kernel is running in it. */
void kernel_lab_advance(KernelLab *lab, LiveScene *live, const Viewport *front,
                        const Pointer *pointer, Tick *tick);

/* The last full frame of a kernel whose buffers may remember earlier times and pointers, which no
 * scene holds. Else NULL. `front` is as above. */
const CachedFrame *kernel_lab_unrepeatable_frame(const KernelLab *lab, const Viewport *front);

/* Its time and how that has changed, in a few words. */
void kernel_lab_describe_time(const KernelLab *lab, Text *text);

#endif
