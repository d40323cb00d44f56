#include "viewer/minibrot_search.h"

#include "deep/minibrot.h"

void minibrot_search_init(MinibrotSearch *search, Notice *notice)
{
    *search = (MinibrotSearch){.notice = notice};
    view_init(&search->view);
}

void minibrot_search_destroy(MinibrotSearch *search)
{
    task_close(&search->task);
    view_destroy(&search->view);
}

static bool find(void *context, Progress *progress, Error *error)
{
    MinibrotSearch *search = context;
    return minibrot_find(&search->view, search->near, search->fraction, &search->period, progress,
                         error);
}

void minibrot_search_start(MinibrotSearch *search, const View *view, Offset near, double fraction)
{
    if (view->julia) {
        notice_say(search->notice, "Minibrots lie in the parameter plane: press j first");
        return;
    }
    task_cancel(&search->task);
    view_copy(&search->view, view);
    search->near = near;
    search->fraction = fraction;
    Error error;
    if (!task_start(&search->task, find, search, &error))
        notice_warn(search->notice, &error);
}

void minibrot_search_update(MinibrotSearch *search, LiveScene *live, Tick *tick)
{
    if (!search->task.running)
        return;
    Error error;
    Work work = task_wait(&search->task, 0, &error);
    if (work == WORK_FAILED)
        notice_warn(search->notice, &error);
    if (work == WORK_DONE) {
        live_scene_edit(live)->iterations = AUTOMATIC;
        camera_go(&live->camera, &search->view); /* in the same step of undo */
        notice_say(search->notice, "%s minibrot of period %d",
                   search->fraction < 1 ? "On the way to a" : "A", search->period);
    }
    tick->busy |= work == WORK_BUSY;
}

void minibrot_search_cancel(MinibrotSearch *search)
{
    task_cancel(&search->task);
}
