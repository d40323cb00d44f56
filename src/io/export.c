#include "io/export.h"

#include "base/system.h"
#include "io/image_writer.h"
#include "io/npy.h"
#include "io/scene_json.h"
#include "render/style.h"

#include <stdlib.h>

enum {
    STRIP_PIXELS = 1 << 22,
    STRIP_PIXELS_WITH_CHANNELS = 1 << 20,
};

typedef struct {
    Output image, counts, channels;
    const ImageWriter *format;
    void *writer;
    Strip strip;
} Files;

static const ImageWriter *format_of(const char *path)
{
    if (path && (string_ends_with(path, ".jpg") || string_ends_with(path, ".jpeg")))
        return &JPEG_WRITER;
    return path && string_ends_with(path, ".exr") ? &EXR_WRITER : &PNG_WRITER;
}

bool export_is_png(const char *path)
{
    return format_of(path) == &PNG_WRITER;
}

static unsigned channels_of(const Export *job, const Scene *scene)
{
    return format_of(job->image_path)->channels |
           (job->channels_path
                ? STRIP_CHANNELS | CHANNELS_LAST | style_channels(scene, &scene->look)
                : 0);
}

bool export_check(const Export *job, const Scene *scene, Error *error)
{
    const ImageWriter *format = format_of(job->image_path);
    if (!format->open)
        return REFUSE(error, "this program was built without OpenEXR 3; give --channels OUT.npy "
                             "for the same numbers");
    if (int_max(scene->width, scene->height) > format->max_side)
        return REFUSE(error, "%s: the format holds at most %d pixels a side; write a PNG",
                      job->image_path, format->max_side);
    if (job->quality > 0 && format != &JPEG_WRITER)
        return REFUSE(error, "--quality is for a JPEG or a film; the other formats lose nothing");
    return !scene->kernel || !channels_of(job, scene) ||
           REFUSE(error, "your kernel gives only counts, and no channels; give --counts, and a PNG "
                         "or a JPEG");
}

static bool open_files(Files *files, const Export *job, unsigned channels, size_t pixels,
                       Error *error)
{
    Strip *strip = &files->strip;
    bool ok = !(job->counts_path || channels) || (strip->samples = malloc(pixels * sizeof(Sample)));
    for (int channel = 0; ok && channel < CHANNEL_COUNT; channel++)
        ok = !(channels >> channel & 1) ||
             (strip->channels[channel] = malloc(pixels * sizeof(float)));
    return (ok || OUT_OF_MEMORY(error)) &&
           (!job->counts_path || output_open(&files->counts, job->counts_path, error)) &&
           (!job->channels_path || output_open(&files->channels, job->channels_path, error)) &&
           (!job->image_path || output_open(&files->image, job->image_path, error));
}

static void close_files(Files *files)
{
    files->format->close(files->writer);
    output_close(&files->image);
    output_close(&files->counts);
    output_close(&files->channels);
    free(files->strip.samples);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        free(files->strip.channels[channel]);
}

/* Only once a strip is drawn, so that a pipe stays empty if the scene is refused. */
static bool write_headers(Files *files, const Export *job, const Scene *scene, i64 limit,
                          Error *error)
{
    if ((job->counts_path &&
         !npy_begin_counts(&files->counts, scene->width, scene->height, error)) ||
        (job->channels_path &&
         !npy_begin_channels(&files->channels, &files->strip, scene->height, error)))
        return false;
    if (!job->image_path)
        return true;
    char *json = scene_json_print(scene, job->film, error);
    ImageFormat format = {scene->width,        scene->height, scene->channel_bits, json,
                          system_processors(), scene->dpi,    job->quality,        limit};
    if (json)
        files->writer = files->format->open(&files->image, &format, error);
    free(json);
    return files->writer != NULL;
}

/* The strip is compressed while the next is drawn. */
static bool write_strip(Files *files, const Export *job, OfflineRenderer *offline, Error *error)
{
    Strip *strip = &files->strip;
    bool ok = !strip->samples || offline_read_samples(offline, strip->samples, error);
    for (int channel = 0; ok && channel < CHANNEL_COUNT; channel++)
        ok = !strip->channels[channel] ||
             offline_read_channel(offline, (Channel)channel, strip->channels[channel], error);
    return ok && (!job->counts_path || npy_add_counts(&files->counts, strip, error)) &&
           (!job->channels_path || npy_add_channels(&files->channels, strip, error)) &&
           (!job->image_path || (offline_read_pixels(offline, &strip->pixels, error) &&
                                 files->format->add(files->writer, strip, error)));
}

static bool commit_files(Files *files, Error *error)
{
    return (!files->writer || files->format->finish(files->writer, error)) &&
           output_finish(&files->image, error) && output_finish(&files->counts, error) &&
           output_finish(&files->channels, error) && output_commit(&files->image, error) &&
           output_commit(&files->counts, error) && output_commit(&files->channels, error);
}

bool export_scene(Export *job, const Scene *scene, OfflineRenderer *offline, Error *error)
{
    if (!export_check(job, scene, error))
        return false;
    double start = clock_now();
    RenderOptions options = job->options;
    options.channels = channels_of(job, scene);
    int strip_rows =
        int_min((options.channels ? STRIP_PIXELS_WITH_CHANNELS : STRIP_PIXELS) / scene->width,
                scene->height);
    Files files = {.format = format_of(job->image_path),
                   .strip = {scene->width, .escape_level = style_escape_level(scene)}};
    int bits = files.format->channel_bits ? files.format->channel_bits : scene->channel_bits;
    bool ok =
        open_files(&files, job, options.channels, (size_t)strip_rows * (size_t)scene->width, error);
    renderer_start(offline->renderer, scene, options);
    job->render_seconds = 0;
    double first_fraction = offline->first_fraction;
    double span = offline->last_fraction - first_fraction;
    for (int row = 0; ok && row < scene->height; row += strip_rows) {
        Region region = {row, int_min(strip_rows, scene->height - row), 1, 1, job->map};
        offline->first_fraction = first_fraction + span * row / scene->height;
        offline->last_fraction = first_fraction + span * (row + region.rows) / scene->height;
        double strip_start = clock_now();
        ok = offline_draw(offline, region, bits, error);
        job->render_seconds += clock_now() - strip_start;
        files.strip.rows = region.rows;
        ok = ok &&
             (row > 0 ||
              write_headers(&files, job, scene, renderer_status(offline->renderer).limit, error)) &&
             write_strip(&files, job, offline, error);
    }
    ok = ok && commit_files(&files, error);
    job->encode_seconds = clock_now() - start - job->render_seconds;
    close_files(&files);
    renderer_cancel(offline->renderer);
    return ok;
}

bool export_pixels(const char *path, const Scene *scene, const void *pixels, int width, int height,
                   Error *error)
{
    char *json = scene_json_print(scene, NULL, error);
    ImageFormat format = {width, height, 8, json, .threads = 1, .dpi = scene->dpi};
    bool ok = json && png_save(path, &format, pixels, error);
    free(json);
    return ok;
}
