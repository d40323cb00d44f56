#include "video/film.h"

#include "base/system.h"
#include "base/util.h"
#include "io/export.h"
#include "video/encoder.h"
#include "video/sequence.h"
#include "video/zoom_map.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_GIF_FPS = 50, /* browsers slow a faster one down */
    CHUNK_BYTES = 1 << 20,
};

static const double PREPASS_FRACTION = 0.02; /* of the progress bar */

static int frame_count(const Film *film)
{
    return (int)fmin(round(timeline_seconds(film->timeline) * film->fps), MAX_FRAMES + 1);
}

const char *const METHOD_NAMES[] = {"auto", "frames", "map", NULL};

/* A numbered PNG reopens as the very same pixels only if it was drawn by itself. */
static bool settle_method(Film *film, Error *error)
{
    Error why;
    bool suits = zoom_map_suits(film->timeline, &why);
    if (film->method == METHOD_AUTO)
        film->method = film->shutter > 0 || (suits && !film->frames_name &&
                                             zoom_map_pays(film->timeline, frame_count(film)))
                           ? METHOD_MAP
                           : METHOD_FRAMES;
    if (film->method == METHOD_FRAMES)
        return film->shutter == 0 || REFUSE(error, "--shutter needs --method map");
    return suits || REFUSE(error, "%s; give --method frames, and no --shutter", why.message);
}

bool film_check(Film *film, const Scene *scene, Error *error)
{
    int frames = frame_count(film);
    if (frames < 1 || frames > MAX_FRAMES)
        return REFUSE(error, "the film's seconds times --fps must come to between 1 and %d frames",
                      MAX_FRAMES);
    if (!timeline_check(film->timeline, error) || !settle_method(film, error))
        return false;
    if (!film->film_path)
        return (!film->codec && !film->quality) ||
               REFUSE(error, "--codec and --quality are for a film file, such as -o zoom.mp4");
    if (!encoder_check_codec(film->film_path, film->codec, error))
        return false;
    if (film->shards > 1)
        return REFUSE(error, "--shard makes numbered PNGs; give a folder, as in -o frames/");
    if (int_max(scene->width, scene->height) > MAX_FILM_SIDE)
        return REFUSE(error, "a film file is at most %d a side; give a smaller --size",
                      MAX_FILM_SIDE);
    return !string_ends_with(film->film_path, ".gif") || film->fps <= MAX_GIF_FPS ||
           REFUSE(error, "--fps: a GIF plays at most %d frames a second", MAX_GIF_FPS);
}

typedef struct {
    Film *film;
    OfflineRenderer *offline;
    Frames frames;
    ZoomMap map;
    Sequence sequence;
    Encoder encoder;
    int *due; /* the frames to draw */
    int due_count;
    char (*chunks)[CHUNK_BYTES]; /* two, of a PNG file: one is piped while the other is read */
    bool is_drawing; /* a failure then leaves the encoder sound, with the frames so far */
} FilmJob;

/* A shard takes a run of a map's frames, since those share its strips. */
static bool is_in_shard(const FilmJob *job, int frame)
{
    const Film *film = job->film;
    int shards = int_max(film->shards, 1);
    int shard = film->method == METHOD_MAP ? (int)((i64)frame * shards / job->frames.frame_count)
                                           : frame % shards;
    return shard == (film->shard + shards - 1) % shards;
}

/* Once the colours are known, a frame that has others is due too. */
static bool list_due_frames(FilmJob *job, bool knows_colours, Error *error)
{
    Film *film = job->film;
    film->kept = job->due_count = 0;
    for (int frame = 0; frame < job->frames.frame_count; frame++) {
        bool has = false;
        if (interrupt_requested())
            return FAIL(error, "interrupted");
        if (!is_in_shard(job, frame))
            continue;
        if (film->frames_name) {
            sequence_turn_to(&job->sequence, &job->frames, frame);
            if (knows_colours)
                frames_colour(&job->frames);
            if (!sequence_has_frame(&job->sequence, knows_colours ? &job->frames.frame.look : NULL,
                                    &has, error))
                return false;
        }
        if (has)
            film->kept++;
        else
            job->due[job->due_count++] = frame;
    }
    return true;
}

static bool prepare_frame(FilmJob *job, int frame, Export *image, Error *error)
{
    OfflineRenderer *offline = job->offline;
    if (job->film->method == METHOD_MAP) {
        OfflineRenderer parts = {offline->renderer, offline->progress, offline->first_fraction,
                                 offline->first_fraction};
        return zoom_map_prepare(&job->map, frame, &parts, &image->options, &image->map, error);
    }
    frames_turn_to(&job->frames, frame);
    return frames_grade(&job->frames, offline, error);
}

static bool is_spoilt(const FilmJob *job)
{
    return job->film->method == METHOD_MAP && zoom_map_is_lost(&job->map, job->offline);
}

static bool save_frame(FilmJob *job, int frame, Error *error)
{
    sequence_turn_to(&job->sequence, &job->frames, frame);
    Export image = {.image_path = text_string(&job->sequence.path), .film = job->sequence.label};
    bool ok = true;
    do {
        ok = prepare_frame(job, frame, &image, error) &&
             export_scene(&image, &job->frames.frame, job->offline, error);
        job->film->encode_seconds += image.encode_seconds;
    } while (ok && is_spoilt(job) && remove(image.image_path) == 0);
    return ok;
}

static bool pipe_frame(FilmJob *job, int frame, Error *error)
{
    OfflineRenderer *offline = job->offline;
    const Scene *scene = &job->frames.frame;
    const void *pixels = NULL;
    job->is_drawing = true;
    do {
        Export image = {0};
        if (!prepare_frame(job, frame, &image, error))
            return false;
        renderer_start(offline->renderer, scene, image.options);
        if (!offline_draw(offline, (Region){0, scene->height, 1, 1, image.map}, 8, error) ||
            !offline_read_pixels(offline, &pixels, error))
            return false;
    } while (is_spoilt(job));
    job->is_drawing = false;
    double start = clock_now();
    bool ok =
        encoder_add(&job->encoder, pixels, (size_t)scene->width * (size_t)scene->height * 4, error);
    job->film->encode_seconds += clock_now() - start;
    return ok;
}

static bool draw_frames(FilmJob *job, Error *error)
{
    OfflineRenderer *offline = job->offline;
    if (job->due_count == 0)
        return true;
    offline->first_fraction = 0;
    offline->last_fraction = PREPASS_FRACTION;
    if (!frames_prepass(&job->frames, offline, error) ||
        (job->film->kept > 0 && !list_due_frames(job, true, error)))
        return false;
    double step = (1 - PREPASS_FRACTION) / job->due_count;
    for (int index = 0; index < job->due_count; index++) {
        offline->first_fraction = PREPASS_FRACTION + index * step;
        offline->last_fraction = offline->first_fraction + step;
        if (!(job->film->frames_name ? save_frame : pipe_frame)(job, job->due[index], error))
            return false;
        job->film->drawn++;
    }
    return true;
}

static bool pipe_file(FilmJob *job, const char *path, int *turn, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    bool ok = true;
    for (size_t size = CHUNK_BYTES; ok && size == CHUNK_BYTES; *turn = !*turn) {
        char *chunk = job->chunks[*turn];
        size = fread(chunk, 1, CHUNK_BYTES, file);
        ok = (!ferror(file) || FAIL(error, "cannot read %s: %s", path, strerror(errno))) &&
             encoder_add(&job->encoder, chunk, size, error);
    }
    fclose(file);
    return ok;
}

static bool join_frames(FilmJob *job, Error *error)
{
    job->chunks = malloc(2 * sizeof *job->chunks);
    if (!job->chunks)
        return OUT_OF_MEMORY(error);
    int turn = 0;
    for (int frame = 0; frame < job->frames.frame_count; frame++) {
        if (interrupt_requested())
            return FAIL(error, "interrupted");
        sequence_turn_to(&job->sequence, &job->frames, frame);
        if (!pipe_file(job, text_string(&job->sequence.path), &turn, error))
            return false;
    }
    return true;
}

static bool run(FilmJob *job, const Scene *scene, Error *error)
{
    Film *film = job->film;
    EncoderFormat format = {film->film_path,
                            scene->width,
                            scene->height,
                            film->fps,
                            film->frames_name != NULL,
                            film->codec,
                            film->quality,
                            renderer_status(job->offline->renderer).device->kind == DEVICE_CUDA};
    char method[32] = "";
    if (film->method == METHOD_MAP)
        snprintf(method, sizeof method, "map %ld", lround(film->shutter * 1e6));
    job->due = malloc((size_t)job->frames.frame_count * sizeof *job->due);
    if (!job->due)
        return OUT_OF_MEMORY(error);
    if (!frames_check(&job->frames, job->offline, error) ||
        (film->film_path && !encoder_open(&job->encoder, &format, error)) ||
        (film->frames_name &&
         !sequence_open(&job->sequence, film->frames_name, &job->frames, method, error)) ||
        !list_due_frames(job, false, error))
        return false;
    double start = clock_now();
    if (!draw_frames(job, error))
        return false;
    film->render_seconds = clock_now() - start - film->encode_seconds;
    bool ok = !film->film_path || ((!film->frames_name || join_frames(job, error)) &&
                                   encoder_commit(&job->encoder, error));
    film->encode_seconds = clock_now() - start - film->render_seconds;
    return ok;
}

bool film_make(Film *film, const Scene *scene, OfflineRenderer *offline, Error *error)
{
    FilmJob job = {.film = film, .offline = offline};
    frames_init(&job.frames, film->timeline, scene, frame_count(film));
    zoom_map_init(&job.map, &job.frames, film->shutter);
    film->drawn = film->kept = 0;
    film->render_seconds = film->encode_seconds = 0;
    bool ok = run(&job, scene, error);
    if (!ok && interrupt_requested())
        error_set(error, ERROR_WORK, "interrupted%s",
                  film->frames_name ? "; the same command goes on from the frames so far" : "");
    if (!ok && !film->frames_name &&
        (interrupt_requested() || (job.is_drawing && offline_may_go_on(offline, &(Error){0}))))
        encoder_salvage(&job.encoder, error);
    encoder_close(&job.encoder);
    sequence_close(&job.sequence);
    renderer_cancel(offline->renderer);
    free(job.chunks);
    zoom_map_destroy(&job.map);
    frames_destroy(&job.frames);
    free(job.due);
    return ok;
}
