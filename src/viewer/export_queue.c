#include "viewer/export_queue.h"

#include "base/disk.h"
#include "base/folder.h"
#include "base/log.h"
#include "base/system.h"
#include "io/export.h"
#include "io/scene_file.h"
#include "video/encoder.h"
#include "video/film.h"
#include "viewer/file_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    POSTER_SCALE = 4, /* of the window */
};

typedef struct QueuedExport {
    struct QueuedExport *next;
    ExportKind kind;
    Scene scene;
    Timeline timeline; /* of a film */
    DeviceChoice device;
    ExportSettings settings;
    Text path;    /* empty until it has a name */
    bool claimed; /* an empty file holds the name */
} QueuedExport;

static const struct {
    const char *activity, *extension;
} KINDS[] = {
    [SAVE_SCREENSHOT] = {"Screenshot", "png"},
    [SAVE_SCENE] = {"Scene", "json"},
    [SAVE_POSTER] = {"Poster", "png"},
    [SAVE_FILM] = {"Film", "mp4"},
};

bool export_settings_set_folder(ExportSettings *settings, const char *path, Error *error)
{
    if (*path && !folder_exists(path))
        return REFUSE(error, "there is no folder %s", path);
    if (strlen(path) + sizeof "/" > sizeof settings->folder)
        return REFUSE(error, "the path is too long; keep to %d bytes",
                      (int)(sizeof settings->folder - sizeof "/"));
    snprintf(settings->folder, sizeof settings->folder, "%s%s", path,
             *disk_last_part(path) ? "/" : "");
    return true;
}

void export_queue_init(ExportQueue *queue, ExportSettings settings, Notice *notice)
{
    *queue = (ExportQueue){.notice = notice, .settings = settings, .storyboard.notice = notice};
}

static const char *choose_extension(ExportKind kind)
{
    return kind == SAVE_FILM && !encoder_can_make(".mp4") && encoder_can_make(".webm")
               ? "webm"
               : KINDS[kind].extension;
}

static bool claim_name(QueuedExport *job, Error *error)
{
    if (job->path.length == 0)
        job->claimed = claim_dated_name(&job->path, job->settings.folder, "juliascope-",
                                        choose_extension(job->kind), error);
    return job->path.length > 0;
}

static bool draw_export(const QueuedExport *job, OfflineRenderer *offline, Error *error)
{
    Export image = {.image_path = job->path.chars};
    if (job->kind != SAVE_FILM)
        return export_check(&image, &job->scene, error) &&
               export_scene(&image, &job->scene, offline, error);
    Film film = {
        .film_path = job->path.chars, .timeline = &job->timeline, .fps = job->settings.fps};
    return film_check(&film, &job->scene, error) && film_make(&film, &job->scene, offline, error);
}

static bool save(void *context, Progress *progress, Error *error)
{
    QueuedExport *job = context;
    RendererConfig config = {job->device, .always_fall_back = !job->scene.kernel, .quiet = true};
    Renderer *renderer = claim_name(job, error) ? renderer_open(config, error) : NULL;
    if (!renderer)
        return false;
    interrupt_catch();
    OfflineRenderer offline = offline_renderer(renderer, progress);
    bool ok = draw_export(job, &offline, error);
    renderer_close(renderer);
    return ok;
}

void export_queue_size(const ExportQueue *queue, ExportKind kind, Scene *scene)
{
    scene->width = queue->window_width;
    if (kind == SAVE_POSTER && queue->settings.poster_width)
        scene_resize(scene, queue->settings.poster_width, queue->settings.poster_height);
    else if (kind == SAVE_POSTER)
        scene_resize(scene, POSTER_SCALE * scene->width, POSTER_SCALE * scene->height);
}

static void conclude(ExportQueue *queue, QueuedExport *job, bool saved)
{
    Error error;
    if (saved) {
        fprintf(stderr, "Saved %s\n", job->path.chars);
        notice_say(queue->notice, "Saved %s", job->path.chars);
        if ((job->kind == SAVE_SCENE ||
             (job->kind != SAVE_FILM && export_is_png(job->path.chars))) &&
            !recent_files_add(job->path.chars, &error))
            log_message(LOG_INFO, "it is not among the recent files: %s", error.message);
    } else if (job->claimed) {
        remove(job->path.chars);
    }
    text_free(&job->path);
    scene_destroy(&job->scene);
    timeline_destroy(&job->timeline);
    free(job);
}

static bool write_scene(QueuedExport *job, Error *error)
{
    return claim_name(job, error) &&
           scene_file_save(&job->scene, job->scene.iterations, job->path.chars, error);
}

static bool write_frame(QueuedExport *job, const CachedFrame *frame, Error *error)
{
    job->scene.width = frame->columns;
    job->scene.height = frame->rows;
    unsigned char *pixels = cached_frame_read(frame, error);
    bool saved =
        pixels && claim_name(job, error) &&
        export_pixels(job->path.chars, &job->scene, pixels, frame->columns, frame->rows, error);
    free(pixels);
    return saved;
}

double export_queue_film_seconds(const ExportQueue *queue)
{
    const Timeline *keys = &queue->storyboard.timeline;
    return keys->count > 1 ? timeline_seconds(keys) : queue->settings.seconds;
}

/* With no key scenes it is a flight to the scene, which it then holds for a part of its length. */
static void plan_film(QueuedExport *job, const Timeline *keys)
{
    const double max_hold = 2, held_part = 0.15;
    Move move = move_usual();
    move.hold = fmin(held_part * job->settings.seconds, max_hold);
    move.seconds = job->settings.seconds - move.hold;
    if (keys->count > 1)
        timeline_copy(&job->timeline, keys);
    else
        timeline_of_flight(&job->timeline, NULL, &job->scene, move);
}

/* NULL if there is no memory, which has then been told. */
static QueuedExport *new_job(ExportQueue *queue, ExportKind kind, const Scene *scene,
                             DeviceChoice device)
{
    QueuedExport *job = malloc(sizeof *job);
    if (!job) {
        Error error;
        (void)OUT_OF_MEMORY(&error);
        notice_warn(queue->notice, &error);
        return NULL;
    }
    *job = (QueuedExport){.kind = kind, .device = device, .settings = queue->settings};
    scene_init(&job->scene);
    scene_copy(&job->scene, scene);
    if (device.kind == DEVICE_CPU && kind != SAVE_SCENE) /* it shows the formula in its place */
        scene_set_kernel(&job->scene, NULL);
    return job;
}

/* What needs no drawing is saved at once: a scene, or a screenshot that is given its frame. */
static void submit(ExportQueue *queue, QueuedExport *job, const CachedFrame *frame)
{
    if (job->kind == SAVE_SCENE || frame) {
        Error error;
        bool saved = frame ? write_frame(job, frame, &error) : write_scene(job, &error);
        if (!saved)
            notice_warn(queue->notice, &error);
        conclude(queue, job, saved);
        return;
    }
    QueuedExport **last = &queue->first;
    while (*last)
        last = &(*last)->next;
    *last = job;
}

void export_queue_add(ExportQueue *queue, ExportKind kind, const Scene *scene, DeviceChoice device,
                      const char *path)
{
    QueuedExport *job = new_job(queue, kind, scene, device);
    if (!job)
        return;
    if (path)
        text_add(&job->path, "%s", path);
    if (kind == SAVE_FILM)
        plan_film(job, &queue->storyboard.timeline);
    bool is_png_screenshot = kind == SAVE_SCREENSHOT && (!path || export_is_png(path));
    submit(queue, job, is_png_screenshot ? queue->unrepeatable : NULL);
}

static void deepen(View *view, double octaves)
{
    if (octaves > 0)
        view_set_depth(view, view_depth(view) + octaves);
}

void export_queue_add_crop(ExportQueue *queue, ExportKind kind, const Scene *scene,
                           DeviceChoice device, double octaves)
{
    QueuedExport *job = new_job(queue, kind, scene, device);
    if (!job)
        return;
    const Timeline *keys = &queue->storyboard.timeline;
    deepen(&job->scene.view, octaves);
    if (kind == SAVE_FILM)
        plan_film(job, keys);
    for (int key = 0; keys->count > 1 && key < job->timeline.count; key++)
        deepen(&job->timeline.keys[key].scene.view, octaves);
    submit(queue, job, NULL);
}

static void drop_first(ExportQueue *queue, bool saved)
{
    QueuedExport *job = queue->first;
    queue->first = job->next;
    conclude(queue, job, saved);
}

static void work_on_first(ExportQueue *queue, double seconds)
{
    Error error;
    Work work = queue->task.running || task_start(&queue->task, save, queue->first, &error)
                    ? task_wait(&queue->task, seconds, &error)
                    : WORK_FAILED;
    if (work == WORK_FAILED)
        notice_warn(queue->notice, &error);
    if (work != WORK_BUSY)
        drop_first(queue, work == WORK_DONE);
}

void export_queue_update(ExportQueue *queue, Tick *tick)
{
    if (queue->first)
        work_on_first(queue, 0);
    tick->busy |= queue->first != NULL;
}

static QueuedExport *const *link_to(const ExportQueue *queue, int index)
{
    QueuedExport *const *link = &queue->first;
    for (; *link && index > 0; index--)
        link = &(*link)->next;
    return link;
}

bool export_queue_describe(const ExportQueue *queue, int index, char *text, size_t size)
{
    const QueuedExport *job = *link_to(queue, index);
    if (job)
        snprintf(text, size, "%s %dx%d", KINDS[job->kind].activity, job->scene.width,
                 job->scene.height);
    return job != NULL;
}

void export_queue_cancel(ExportQueue *queue, int index)
{
    QueuedExport **link = (QueuedExport **)link_to(queue, index);
    QueuedExport *job = *link;
    if (!job)
        return;
    notice_say(queue->notice, "%s cancelled", KINDS[job->kind].activity);
    if (index == 0)
        task_cancel(&queue->task);
    *link = job->next;
    conclude(queue, job, false);
}

void export_queue_finish(ExportQueue *queue)
{
    const double report_seconds = 2;
    storyboard_finish(&queue->storyboard);
    while (queue->first) {
        work_on_first(queue, report_seconds);
        if (queue->task.running && queue->first)
            fprintf(stderr, "%s: %.0f%%; Ctrl+C gives it up\n", KINDS[queue->first->kind].activity,
                    queue->task.progress.fraction * 100.0);
    }
    task_close(&queue->task);
}
