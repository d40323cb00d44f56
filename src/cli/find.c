#include "cli/find.h"

#include "base/log.h"
#include "base/system.h"
#include "base/task.h"
#include "cli/render.h"
#include "deep/minibrot.h"
#include "scene/scene_args.h"

typedef struct {
    CliArgs *args;
    int period;
} Search;

static bool find(void *context, Progress *progress, Error *error)
{
    Search *search = context;
    return minibrot_find(&search->args->scene.view, (Offset){0}, search->args->fraction,
                         &search->period, progress, error);
}

bool command_find(CliArgs *args, Error *error)
{
    const double poll_seconds = 0.05;
    Search search = {.args = args};
    Task task = {0};
    Work work = task_start(&task, find, &search, error) ? WORK_BUSY : WORK_FAILED;
    while (work == WORK_BUSY && !interrupt_requested())
        work = task_wait(&task, poll_seconds, error);
    task_close(&task);
    if (work != WORK_DONE)
        return work == WORK_BUSY && FAIL(error, "interrupted");
    args->scene.iterations = AUTOMATIC;
    log_message(LOG_INFO, "a minibrot of period %d", search.period);
    if (args->saved_scene)
        return command_render(args, error);
    Text words = {0};
    scene_args_print(&words, &args->scene);
    printf("%s\n", words.chars);
    text_free(&words);
    return true;
}
