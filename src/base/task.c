#include "base/task.h"

#include "base/system.h"

static void run(void *context, int item, const atomic_bool *cancelled)
{
    (void)item;
    Task *task = context;
    task->progress.cancelled = cancelled;
    task->succeeded = task->work(task->context, &task->progress, &task->error);
}

bool task_start(Task *task, TaskWork *work, void *context, Error *error)
{
    if (!task->thread)
        task->thread = pool_open(1, error);
    if (!task->thread)
        return false;
    task->work = work;
    task->context = context;
    task->running = true;
    task->start = clock_now();
    progress_report(&task->progress, 0);
    pool_start(task->thread, run, task, 1);
    return true;
}

Work task_wait(Task *task, double seconds, Error *error)
{
    if (!pool_wait(task->thread, seconds))
        return WORK_BUSY;
    task->running = false;
    if (!task->succeeded)
        *error = task->error;
    return task->succeeded ? WORK_DONE : WORK_FAILED;
}

double task_seconds(const Task *task)
{
    return clock_now() - task->start;
}

void task_cancel(Task *task)
{
    if (task->running)
        pool_cancel(task->thread);
    task->running = false;
}

void task_close(Task *task)
{
    pool_close(task->thread);
    task->thread = NULL;
    task->running = false;
}
