#include "viewer/thumbnails.h"

#include "base/memory.h"
#include "render/offline.h"
#include "scene/presets.h"
#include "scene/scene_args.h"
#include "viewer/scene_line.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIXEL_BYTES = 4,
    SAMPLES = 4,
    QUICK_LIMIT = 300,
};

/* It has an inside, filaments and open space, so that every look shows. */
static const char VIEW_OF_LOOKS[] = "--mandelbrot --center=-0.12,0.89 --zoom=11";

static void drop(Thumbnail *thumbnail)
{
    glDeleteTextures(1, &thumbnail->texture);
    free(thumbnail->text);
    *thumbnail = (Thumbnail){0};
}

void thumbnails_close(Thumbnails *thumbnails)
{
    task_close(&thumbnails->task);
    renderer_close(thumbnails->renderer);
    free(thumbnails->pixels);
    for (int index = 0; index < MAX_THUMBNAILS; index++)
        drop(&thumbnails->entries[index]);
    *thumbnails = (Thumbnails){0};
}

void thumbnails_begin_frame(Thumbnails *thumbnails)
{
    thumbnails->frame++;
}

GLuint thumbnails_get(Thumbnails *thumbnails, ThumbnailKind kind, const char *text, Box box)
{
    int width = int_min(int_max((int)box.width, 1), MAX_THUMBNAIL_SIDE);
    int height = int_min(int_max((int)box.height, 1), MAX_THUMBNAIL_SIDE);
    Thumbnail *oldest = NULL;
    for (Thumbnail *entry = thumbnails->entries; entry < thumbnails->entries + MAX_THUMBNAILS;
         entry++) {
        if (entry->text && entry->kind == kind && entry->width == width &&
            strcmp(entry->text, text) == 0) {
            entry->last_frame = thumbnails->frame;
            return entry->texture;
        }
        if (entry != thumbnails->drawing && (!oldest || entry->last_frame < oldest->last_frame))
            oldest = entry;
    }
    if (oldest && oldest->last_frame != thumbnails->frame) {
        drop(oldest);
        *oldest = (Thumbnail){kind, xstrdup(text), width, height, .last_frame = thumbnails->frame};
    }
    return 0;
}

static bool reserve_pixels(Thumbnails *thumbnails, int width, int height, Error *error)
{
    free(thumbnails->pixels);
    thumbnails->pixels = malloc((size_t)width * (size_t)height * PIXEL_BYTES);
    thumbnails->width = width;
    thumbnails->height = height;
    return thumbnails->pixels || OUT_OF_MEMORY(error);
}

static bool read_file(Thumbnails *thumbnails, const char *path, Error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool ok = png_image_begin_read_from_file(&image, path) && image.width <= MAX_THUMBNAIL_SIDE &&
              image.height <= MAX_THUMBNAIL_SIDE &&
              reserve_pixels(thumbnails, (int)image.width, (int)image.height, error);
    image.format = PNG_FORMAT_RGBA;
    ok = ok && png_image_finish_read(&image, NULL, thumbnails->pixels, 0, NULL);
    png_image_free(&image);
    return ok || FAIL(error, "%s is no thumbnail", path);
}

static bool load_scene(Scene *scene, const Thumbnail *thumbnail, Error *error)
{
    scene->iterations = QUICK_LIMIT;
    switch (thumbnail->kind) {
    case THUMBNAIL_FORMULA:
        return scene_open_formula(scene, thumbnail->text, error);
    case THUMBNAIL_LOOK:
        return scene_args_apply(scene, VIEW_OF_LOOKS, error) &&
               look_load(&scene->look, thumbnail->text, false, error);
    case THUMBNAIL_GALLERY:
        return preset_load(GALLERY, thumbnail->text, scene, error);
    default:
        return scene_args_apply(scene, thumbnail->text, error);
    }
}

static bool draw(void *context, Progress *progress, Error *error)
{
    Thumbnails *thumbnails = context;
    const Thumbnail *thumbnail = thumbnails->drawing;
    if (thumbnail->kind == THUMBNAIL_FILE)
        return read_file(thumbnails, thumbnail->text, error);
    if (!thumbnails->renderer)
        thumbnails->renderer =
            renderer_open((RendererConfig){{DEVICE_CPU, .threads = 1}, .quiet = true}, error);
    Scene scene;
    scene_init(&scene);
    scene.width = thumbnail->width;
    scene.height = thumbnail->height;
    scene.samples = SAMPLES;
    OfflineRenderer offline = offline_renderer(thumbnails->renderer, progress);
    const void *pixels = NULL;
    bool ok = thumbnails->renderer && load_scene(&scene, thumbnail, error);
    if (ok)
        renderer_start(offline.renderer, &scene, (RenderOptions){0});
    ok = ok && offline_draw(&offline, region_whole(&scene, 1), 8, error) &&
         offline_read_pixels(&offline, &pixels, error) &&
         reserve_pixels(thumbnails, scene.width, scene.height, error);
    if (ok)
        memcpy(thumbnails->pixels, pixels,
               (size_t)scene.width * (size_t)scene.height * PIXEL_BYTES);
    scene_destroy(&scene);
    return ok;
}

/* One that fails stays blank: the main picture tells what is wrong with such a scene. */
static void collect(Thumbnails *thumbnails, Tick *tick)
{
    Error ignored;
    Work work = task_wait(&thumbnails->task, 0, &ignored);
    if (work == WORK_BUSY)
        return;
    if (work == WORK_DONE) {
        thumbnails->drawing->texture = gl_texture();
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, thumbnails->width, thumbnails->height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, thumbnails->pixels);
        tick->dirty = true;
    }
    thumbnails->drawing = NULL;
}

void thumbnails_update(Thumbnails *thumbnails, Tick *tick)
{
    if (thumbnails->drawing)
        collect(thumbnails, tick);
    for (Thumbnail *entry = thumbnails->entries;
         !thumbnails->drawing && !tick->moving && entry < thumbnails->entries + MAX_THUMBNAILS;
         entry++) {
        if (!entry->text || entry->tried || entry->last_frame != thumbnails->frame)
            continue;
        Error ignored;
        entry->tried = true;
        thumbnails->drawing = entry;
        if (!task_start(&thumbnails->task, draw, thumbnails, &ignored))
            thumbnails->drawing = NULL;
    }
    tick->busy |= thumbnails->drawing != NULL;
}
