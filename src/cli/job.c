#include "cli/job.h"

#include "base/system.h"
#include "base/task.h"

#include <unistd.h>

enum {
    BAR_CELLS = 30,
    LINE_CELLS = 60,
};

typedef struct {
    const CliArgs *args;
    JobWork *work;
    Renderer *renderer;
} Job;

static bool do_work(void *context, Progress *progress, Error *error)
{
    const Job *job = context;
    OfflineRenderer offline = offline_renderer(job->renderer, progress);
    return job->work(job->args, &offline, error);
}

/* With spaces, since not every Windows console knows escape sequences. */
static void blank_line_from(int column)
{
    fprintf(stderr, "%*s\r", LINE_CELLS - column, "");
}

static void show_progress(double fraction, double elapsed, bool overwrite)
{
    char bar[BAR_CELLS + 1] = {0};
    for (int cell = 0; cell < BAR_CELLS; cell++)
        bar[cell] = cell < fraction * BAR_CELLS - 0.5 ? '#' : '-';
    int length = fprintf(stderr, "[%s] %3d%%", bar, (int)(fraction * 100));
    if (fraction > 0) {
        int left = (int)(elapsed * (1 - fraction) / fraction + 0.5);
        length += fprintf(stderr, ", %d:%02d left", left / 60, left % 60);
    }
    if (overwrite)
        blank_line_from(length);
    else
        fputs("\n", stderr);
}

static bool watch(Job *job, Error *error)
{
    bool terminal = isatty(STDERR_FILENO);
    double interval = terminal ? 0.5 : 5;
    double start = clock_now();
    Task task = {0};
    Work work = task_start(&task, do_work, job, error) ? WORK_BUSY : WORK_FAILED;
    while (work == WORK_BUSY && (work = task_wait(&task, interval, error)) == WORK_BUSY)
        show_progress(task.progress.fraction, clock_now() - start, terminal);
    if (terminal)
        blank_line_from(0);
    task_close(&task);
    return work == WORK_DONE;
}

bool job_run(const CliArgs *args, JobWork *work, Error *error)
{
    Job job = {args, work,
               args->renderer ? args->renderer
                              : renderer_open((RendererConfig){.device = args->device}, error)};
    if (!job.renderer)
        return false;
    interrupt_catch();
    bool ok = watch(&job, error);
    if (!args->renderer)
        renderer_close(job.renderer);
    return ok;
}
