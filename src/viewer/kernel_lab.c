#include "viewer/kernel_lab.h"

#include "base/memory.h"
#include "base/system.h"
#include "device/lab/user_source.h"
#include "scene/scene_diff.h"
#include "viewer/ui/format.h"

#include <math.h>

void kernel_lab_init(KernelLab *lab)
{
    *lab = (KernelLab){0};
    scene_init(&lab->asked);
}

void kernel_lab_destroy(KernelLab *lab)
{
    task_close(&lab->task);
    worker_link_close(&lab->link);
    kernel_profile_destroy(&lab->profile);
    kernel_profile_destroy(&lab->coming);
    scene_destroy(&lab->asked);
    text_free(&lab->source);
    free(lab->plan);
}

/* ---- The frames of a whole kernel ---- */

static void set_input(LiveScene *live, const char *name, double re, double im)
{
    View *view = &live->shown.view;
    if (kernel_set_input(view, name, re, im))
        camera_set_parameter(&live->camera, name, view_parameter(view, name));
}

static bool remembers_inputs(const LaunchPlan *plan)
{
    return plan->buffer_count > 1 &&
           (launch_plan_uses(plan, "time") || launch_plan_uses(plan, "pointer"));
}

static bool counts_frames(const LaunchPlan *plan)
{
    return launch_plan_uses(plan, "frame") || remembers_inputs(plan);
}

const CachedFrame *kernel_lab_unrepeatable_frame(const KernelLab *lab, const Viewport *front)
{
    const CachedFrame *frame = front ? &front->frames.frames[FRAME_SHARP] : NULL;
    return frame && frame->serial > 0 && lab->plan && remembers_inputs(lab->plan) ? frame : NULL;
}

/* The buffers start afresh when anything changes but the time and the pointer. */
static void follow_plan(KernelLab *lab, LiveScene *live)
{
    const Scene *scene = &live->shown;
    FrameInputs inputs = kernel_inputs(scene);
    uint64_t key = still_inputs_key(&inputs.still, scene->kernel);
    if (lab->still_key == 0) {
        lab->time = inputs.time;
        lab->frame = (int)inputs.frame;
    } else if (key != lab->still_key) {
        lab->frame = 0;
    }
    if (inputs.frame != lab->frame)
        set_input(live, "frame", lab->frame, 0);
    lab->still_key = key;
    lab->plan = lab->plan ? lab->plan : xmalloc(sizeof *lab->plan);
    Error error; /* the worker reports it */
    if (!user_source_is_whole(scene->kernel) || !kernel_plan(lab->plan, scene, &error)) {
        free(lab->plan);
        lab->plan = NULL;
    }
    lab->is_animated =
        lab->plan && (counts_frames(lab->plan) || launch_plan_uses(lab->plan, "time"));
}

static void begin_next_frame(KernelLab *lab, LiveScene *live, const Pointer *pointer)
{
    const double max_seconds = 0.1, max_count = 1e6; /* the second is that of a parameter */
    const Scene *scene = &live->shown;
    lab->time = fmod(lab->time + fmin(clock_now() - lab->last_frame, max_seconds), max_count);
    lab->last_frame = clock_now();
    if (launch_plan_uses(lab->plan, "time"))
        set_input(live, "time", lab->time, 0);
    if (counts_frames(lab->plan) && lab->frame < max_count)
        set_input(live, "frame", ++lab->frame, 0);
    if (launch_plan_uses(lab->plan, "pointer") && pointer->inside && pointer->x < scene->width)
        set_input(live, "pointer", (pointer->x + 0.5) / scene->width,
                  (pointer->y + 0.5) / scene->height);
}

/* ---- The profile ---- */

static bool measure(void *context, Progress *progress, Error *error)
{
    (void)progress;
    KernelLab *lab = context;
    return kernel_profile_measure(&lab->coming, &lab->link, &lab->asked, &lab->device, lab->limit,
                                  WANT_TIMES | WANT_LINES | WANT_MAP, error);
}

/* But for the kernel's text, the time, the frame and the pointer. */
static bool is_view_asked_for(const KernelLab *lab, const Scene *scene, const DeviceInfo *device)
{
    FrameInputs now = kernel_inputs(scene), asked = kernel_inputs(&lab->asked);
    return lab->asked.kernel &&
           still_inputs_key(&now.still, "") == still_inputs_key(&asked.still, "") &&
           scene->view.julia == lab->asked.view.julia &&
           scene->iterations == lab->asked.iterations &&
           scene->escape_radius == lab->asked.escape_radius &&
           scene->precision == lab->asked.precision && device->kind == lab->device.kind &&
           device->index == lab->device.index;
}

static void take_profile(KernelLab *lab, const Error *failure)
{
    lab->seconds_before = lab->is_new_view || failure ? 0 : lab->profile.summary.seconds;
    kernel_profile_destroy(&lab->profile);
    lab->profile = lab->coming;
    lab->coming = (KernelProfile){0};
    if (failure)
        snprintf(lab->profile.summary.note, sizeof lab->profile.summary.note, "No profile: %.200s",
                 failure->message);
    text_free(&lab->source);
    text_add(&lab->source, "%s", lab->asked.kernel);
    lab->serial++;
}

static void ask_for_profile(KernelLab *lab, const Scene *scene, const Viewport *front)
{
    RenderStatus status = viewport_status(front);
    lab->is_new_view = !is_view_asked_for(lab, scene, status.device);
    scene_copy(&lab->asked, scene);
    lab->device = *status.device;
    lab->limit = status.limit;
    Error error;
    if (front->kernel_seconds > MAX_PROFILED_SECONDS)
        error_set(&error, ERROR_WORK, "a frame takes too long; use a smaller window or limit");
    else if (task_start(&lab->task, measure, lab, &error))
        return;
    take_profile(lab, &error);
}

/* Nothing else runs on the card while a kernel is timed: the picture is done, and its time waits.
 */
void kernel_lab_advance(KernelLab *lab, LiveScene *live, const Viewport *front,
                        const Pointer *pointer, Tick *tick)
{
    const Scene *scene = &live->shown;
    Error error;
    Work work = lab->task.running ? task_wait(&lab->task, 0, &error) : WORK_BUSY;
    if (work != WORK_BUSY)
        take_profile(lab, work == WORK_FAILED ? &error : NULL);
    tick->dirty |= work != WORK_BUSY;
    tick->busy |= lab->task.running;
    lab->is_current = false;
    if (!scene->kernel)
        return;
    follow_plan(lab, live);
    if (!front || lab->task.running)
        return;
    RenderStatus status = viewport_status(front);
    lab->is_current = is_view_asked_for(lab, scene, status.device) &&
                      strcmp(scene->kernel, lab->asked.kernel) == 0;
    bool is_drawn =
        front->state == VIEWPORT_RESTING && !(scene_diff(scene, status.scene) & CHANGE_COUNTS);
    bool runs = lab->plan && !lab->is_paused;
    if (is_drawn && !lab->is_current && !tick->moving && status.region.column_stride == 1 &&
        status.samples >= scene->samples)
        ask_for_profile(lab, scene, front);
    else if (is_drawn && runs && (lab->is_current || tick->moving))
        begin_next_frame(lab, live, pointer);
    tick->busy |= lab->task.running || (runs && lab->is_animated) ||
                  (!lab->is_current && front->state == VIEWPORT_RESTING);
}

void kernel_lab_describe_time(const KernelLab *lab, Text *text)
{
    double seconds = lab->profile.summary.seconds;
    if (seconds > 0)
        text_add(text, "%s a frame", format_seconds(seconds).text);
    if (lab->seconds_before > 0)
        text_add(text, ", %+.0f%% since the last save", 100 * (seconds / lab->seconds_before - 1));
}
