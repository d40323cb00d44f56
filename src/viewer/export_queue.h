/* Files made from the view, one at a time in the background, under names that no file has yet. */
#ifndef VIEWER_EXPORT_QUEUE_H
#define VIEWER_EXPORT_QUEUE_H

#include "base/task.h"
#include "device/choice.h"
#include "scene/scene.h"
#include "viewer/frame_cache.h"
#include "viewer/notice.h"
#include "viewer/storyboard.h"

typedef enum {
    SAVE_SCREENSHOT,
    SAVE_SCENE, /* at once, even while others wait */
    SAVE_POSTER,
    SAVE_FILM,
} ExportKind;

typedef struct {
    int poster_width, poster_height; /* 0 follows the window */
    double seconds, fps;             /* of a film */
    char folder[1024];               /* empty for the current one; else it ends with a slash */
} ExportSettings;

typedef struct {
    Notice *notice;
    ExportSettings settings;
    int window_width;
    /* The picture that shows, if drawing its scene again would not give it; else NULL. */
    const CachedFrame *unrepeatable;
    Storyboard storyboard; /* a film goes through its key scenes, if there are two or more */
    Task task;
    struct QueuedExport *first;
} ExportQueue;

/* An empty path is the current folder. */
bool export_settings_set_folder(ExportSettings *settings, const char *path, Error *error);

void export_queue_init(ExportQueue *queue, ExportSettings settings, Notice *notice);

/* Waits for all that was asked for, and saves changed key scenes in the user's folder. */
void export_queue_finish(ExportQueue *queue);

/* Gives the window's scene the usual size of this kind, whatever the panels take of the window. */
void export_queue_size(const ExportQueue *queue, ExportKind kind, Scene *scene);

/* Copies the scene. With no path, the file gets a new name in the settings' folder. */
void export_queue_add(ExportQueue *queue, ExportKind kind, const Scene *scene, DeviceChoice device,
                      const char *path);

/* The same, but so many octaves deeper, as are a film's key scenes. */
void export_queue_add_crop(ExportQueue *queue, ExportKind kind, const Scene *scene,
                           DeviceChoice device, double octaves);

/* Of the film that would be made now. */
double export_queue_film_seconds(const ExportQueue *queue);

void export_queue_update(ExportQueue *queue, Tick *tick);

/* Such as "Poster 5120x2880". The first is being made. Returns false past the last. */
bool export_queue_describe(const ExportQueue *queue, int index, char *text, size_t size);
void export_queue_cancel(ExportQueue *queue, int index);

#endif
