#include "viewer/saver.h"

#include "base/system.h"
#include "io/export.h"
#include "viewer/stage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct Saving {
    struct Saving *next;
    int kind;
    Scene scene;
    DeviceChoice device;
    char path[64]; /* empty until the name is ours */
} Saving;

static const struct {
    const char *activity, *extension;
} KINDS[] = {
    [SAVE_SCREENSHOT] = {"Screenshot", "png"},
};

/* Creating the file claims its name, even against another viewer. */
static bool claim_name(Saving *saving, Error *error)
{
    time_t now = time(NULL);
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, "juliascope-%Y%m%d-%H%M%S", localtime_r(&now, &local));
    for (int attempt = 1;; attempt++) {
        char path[sizeof saving->path];
        char suffix[16] = "";
        if (attempt > 1)
            snprintf(suffix, sizeof suffix, "-%d", attempt);
        snprintf(path, sizeof path, "%s%s.%s", stamp, suffix, KINDS[saving->kind].extension);
        FILE *file = fopen(path, "wx");
        if (file) {
            fclose(file);
            memcpy(saving->path, path, sizeof path);
            return true;
        }
        if (errno != EEXIST)
            return FAIL(error,
                        "cannot write %s: %s; start the viewer in a folder that you can write to",
                        path, strerror(errno));
    }
}

static bool save(void *context, Progress *progress, Error *error)
{
    Saving *saving = context;
    Device *device = claim_name(saving, error) ? device_open(saving->device, error) : NULL;
    if (!device)
        return false;
    Picture picture;
    picture_init(&picture, device);
    picture.progress = progress;
    bool good = export_scene(&(Export){.image_path = saving->path, .channel_bits = 8},
                             &saving->scene, &picture, error);
    picture_clear(&picture);
    device_close(device);
    return good;
}

void saver_add(App *app, int kind)
{
    Saving *saving = malloc(sizeof *saving);
    if (!saving) {
        Error error;
        (void)OUT_OF_MEMORY(&error);
        app_warn(app, &error);
        return;
    }
    *saving = (Saving){.kind = kind, .device = app->stage.choice};
    saving->device.kind = stage_front(&app->stage)->device->info.kind;
    scene_init(&saving->scene);
    app_target_scene(app, &saving->scene);
    Saving **last = &app->saver.queue;
    while (*last)
        last = &(*last)->next;
    *last = saving;
}

static void drop_first(Saver *saver, bool keep_file)
{
    Saving *saving = saver->queue;
    saver->queue = saving->next;
    if (!keep_file && saving->path[0])
        remove(saving->path);
    scene_clear(&saving->scene);
    free(saving);
}

static void work_on_first(App *app, double seconds)
{
    Saver *saver = &app->saver;
    Error error;
    Work work = saver->task.running || task_start(&saver->task, save, saver->queue, &error)
                    ? task_wait(&saver->task, seconds, &error)
                    : WORK_FAILED;
    if (work == WORK_DONE) {
        fprintf(stderr, "Saved %s\n", saver->queue->path);
        app_say(app, "Saved %s", saver->queue->path);
    }
    if (work == WORK_FAILED)
        app_warn(app, &error);
    if (work != WORK_BUSY)
        drop_first(saver, work == WORK_DONE);
}

bool saver_update(App *app)
{
    if (app->saver.queue)
        work_on_first(app, 0);
    return app->saver.queue != NULL;
}

const char *saver_activity(const Saver *saver)
{
    return saver->queue ? KINDS[saver->queue->kind].activity : "";
}

void saver_cancel(App *app)
{
    app_say(app, "%s cancelled", saver_activity(&app->saver));
    task_cancel(&app->saver.task);
    drop_first(&app->saver, false);
}

void saver_finish(App *app)
{
    const double report_seconds = 2;
    Saver *saver = &app->saver;
    while (saver->queue) {
        work_on_first(app, report_seconds);
        if (saver->task.running)
            fprintf(stderr, "%s: %.0f%%; Ctrl+C gives it up\n", saver_activity(saver),
                    saver->task.progress.share * 100.0);
    }
    task_close(&saver->task);
}
