#include "video/film.h"

#include "base/system.h"
#include "io/export.h"
#include "video/encoder.h"
#include "video/sequence.h"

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
    return (int)fmin(round(film->seconds * film->fps), MAX_FRAMES + 1);
}

bool film_check(const Film *film, const Scene *scene, Error *error)
{
    int frames = frame_count(film);
    if (frames < 1 || frames > MAX_FRAMES)
        return REFUSE(error, "--seconds times --fps must come to between 1 and %d frames",
                      MAX_FRAMES);
    if (film->from && film->from->julia != scene->view.julia)
        return REFUSE(error, "--from: no flight joins the Mandelbrot set and a Julia set; give two "
                             "scenes of one kind");
    if (film->from && !formula_equal(&film->from->formula, &scene->view.formula))
        return REFUSE(error, "--from: no flight joins two formulas; give two scenes of one");
    if (film->from && !view_same_formula_but_values(film->from, &scene->view))
        return REFUSE(error, "--from: no flight joins two formulas; give two scenes with the same "
                             "start, tolerance and names of parameters");
    if (!film->film_path)
        return true;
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
    Sequence sequence;
    Encoder encoder;
    int *due; /* the frames to draw */
    int due_count;
    char (*chunks)[CHUNK_BYTES]; /* two, of a PNG file: one is piped while the other is read */
} FilmJob;

static bool list_due_frames(FilmJob *job, Error *error)
{
    Film *film = job->film;
    int shards = int_max(film->shards, 1);
    job->due = malloc((size_t)job->frames.frame_count * sizeof *job->due);
    if (!job->due)
        return OUT_OF_MEMORY(error);
    for (int frame = (film->shard + shards - 1) % shards; frame < job->frames.frame_count;
         frame += shards) {
        bool has = false;
        if (interrupt_requested())
            return FAIL(error, "interrupted");
        if (film->frames_name) {
            sequence_turn_to(&job->sequence, &job->frames, frame);
            if (!sequence_has_frame(&job->sequence, &has, error))
                return false;
        }
        if (has)
            film->kept++;
        else
            job->due[job->due_count++] = frame;
    }
    return true;
}

static bool save_frame(FilmJob *job, int frame, Error *error)
{
    sequence_turn_to(&job->sequence, &job->frames, frame);
    Export image = {.image_path = text_string(&job->sequence.path), .film = job->sequence.label};
    bool ok = frames_grade(&job->frames, job->offline, error) &&
              export_scene(&image, &job->frames.frame, job->offline, error);
    job->film->encode_seconds += image.encode_seconds;
    return ok;
}

static bool pipe_frame(FilmJob *job, int frame, Error *error)
{
    OfflineRenderer *offline = job->offline;
    const Scene *scene = &job->frames.frame;
    size_t size = (size_t)scene->width * (size_t)scene->height * 4;
    frames_turn_to(&job->frames, frame);
    if (!frames_grade(&job->frames, offline, error))
        return false;
    renderer_start(offline->renderer, scene, (RenderOptions){0});
    const void *pixels = NULL;
    if (!offline_draw(offline, region_whole(scene, 1), 8, error) ||
        !offline_read_pixels(offline, &pixels, error))
        return false;
    double start = clock_now();
    bool ok = encoder_add(&job->encoder, pixels, size, error);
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
    if (!frames_prepass(&job->frames, offline, error))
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
    EncoderFormat format = {film->film_path, scene->width, scene->height, film->fps,
                            film->frames_name != NULL};
    if (!frames_check(&job->frames, job->offline, error) ||
        (film->film_path && !encoder_open(&job->encoder, &format, error)) ||
        (film->frames_name &&
         !sequence_open(&job->sequence, film->frames_name, &job->frames, error)) ||
        !list_due_frames(job, error))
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
    frames_init(&job.frames, film->from, scene, frame_count(film));
    film->drawn = film->kept = 0;
    film->render_seconds = film->encode_seconds = 0;
    bool ok = run(&job, scene, error);
    if (!ok && interrupt_requested()) {
        error_set(error, ERROR_WORK, "interrupted%s",
                  film->frames_name ? "; the same command goes on from the frames so far" : "");
        if (!film->frames_name)
            encoder_salvage(&job.encoder, error);
    }
    encoder_close(&job.encoder);
    sequence_close(&job.sequence);
    renderer_cancel(offline->renderer);
    free(job.chunks);
    frames_destroy(&job.frames);
    free(job.due);
    return ok;
}
