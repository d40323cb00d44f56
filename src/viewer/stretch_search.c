#include "viewer/stretch_search.h"

#include "render/auto_stretch.h"

void stretch_search_init(StretchSearch *search, DeviceChoice device, Notice *notice)
{
    *search = (StretchSearch){.notice = notice, .device = device};
    scene_init(&search->scene);
    view_init(&search->asked);
}

void stretch_search_destroy(StretchSearch *search)
{
    task_close(&search->task);
    scene_destroy(&search->scene);
    view_destroy(&search->asked);
}

static bool find(void *context, Progress *progress, Error *error)
{
    StretchSearch *search = context;
    return auto_stretch_find(&search->scene, search->device, progress, error);
}

static void start(StretchSearch *search, const LiveScene *live)
{
    task_cancel(&search->task);
    Scene target = live_scene_target(live);
    scene_copy(&search->scene, &target);
    view_copy(&search->asked, &target.view);
    Error error;
    if (!task_start(&search->task, find, search, &error))
        notice_warn(search->notice, &error);
}

static void finish(const StretchSearch *search, LiveScene *live)
{
    const View *found = &search->scene.view;
    if (view_equal(found, &search->asked)) {
        notice_say(search->notice, "No skew was found here");
        return;
    }
    camera_set_stretch(live_scene_move(live), found->stretch, found->stretch_angle);
    notice_say(search->notice, "Stretch %g; R drops it", found->stretch);
}

void stretch_search_update(StretchSearch *search, LiveScene *live, Tick *tick)
{
    if (live->wants_auto_stretch)
        start(search, live);
    live->wants_auto_stretch = false;
    if (!search->task.running)
        return;
    if (!view_equal(&search->asked, &live->camera.target)) {
        stretch_search_cancel(search);
        notice_say(search->notice, "The view has moved; A looks for its skew again");
        return;
    }
    Error error;
    Work work = task_wait(&search->task, 0, &error);
    if (work == WORK_FAILED)
        notice_warn(search->notice, &error);
    if (work == WORK_DONE)
        finish(search, live);
    tick->busy |= work != WORK_FAILED; /* the glide follows */
}

void stretch_search_cancel(StretchSearch *search)
{
    task_cancel(&search->task);
}
