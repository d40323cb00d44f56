#include "io/encoder.h"

#include "base/disk.h"
#include "base/text.h"
#include "base/util.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_WORDS = 48,
    TRIAL_SIDE = 64,
};

/* Players take an untagged film for whatever they like, and shift its colours. */
#define AS_BT709                                                                                \
    "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-color_primaries", "bt709", \
        "-color_trc", "iec61966-2-1"

/* A palette for each frame, since one for all would keep the whole film in memory. */
static const char GIF_FILTER[] =
    "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";

typedef struct {
    const char *extension;
    bool has_chroma;
    const char *words[MOST_WORDS / 2];
} Codec;

static const Codec CODECS[] = {
    {".mp4", true, {"-c:v", "libx264", "-crf", "18", "-preset", "fast", AS_BT709}},
    {".webm",
     true,
     {"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-row-mt", "1", "-cpu-used", "4", AS_BT709}},
    {".gif", false, {"-vf", GIF_FILTER}},
};

static const Codec *codec_for(const char *path)
{
    for (int place = 0; place < LENGTH(CODECS); place++) {
        if (string_ends_with(path, CODECS[place].extension))
            return &CODECS[place];
    }
    return NULL;
}

bool encoder_knows(const char *path)
{
    return codec_for(path) != NULL;
}

static const char **add_words(const char **to, const char *const *words)
{
    while (*words)
        *to++ = *words++;
    return to;
}

#define ADD_WORDS(to, ...) add_words(to, (const char *const[]){__VA_ARGS__, NULL})

/* With no `file`, the film is thrown away. */
static bool start(Process *ffmpeg, const EncoderFormat *format, const char *file, Error *error)
{
    const Codec *codec = codec_for(format->path);
    char size[32], rate[32];
    snprintf(size, sizeof size, "%dx%d", format->width, format->height);
    snprintf(rate, sizeof rate, "%.9g", format->fps);
    const char *words[MOST_WORDS] = {0};
    const char **next =
        ADD_WORDS(words, "ffmpeg", "-loglevel", "error", "-xerror", "-y", "-framerate", rate);
    next = format->from_png ? ADD_WORDS(next, "-f", "image2pipe", "-c:v", "png")
                            : ADD_WORDS(next, "-f", "rawvideo", "-pix_fmt", "rgba", "-s", size);
    next = add_words(ADD_WORDS(next, "-i", "pipe:0"), codec->words);
    /* Colour at half the resolution, which every player takes, needs even sides. */
    if (codec->has_chroma)
        next = ADD_WORDS(next, "-pix_fmt",
                         format->width % 2 || format->height % 2 ? "yuv444p" : "yuv420p");
    /* After "file:", no name can be taken for an option or an address. */
    Text target = {0};
    text_add(&target, "file:%s", file ? file : "");
    ADD_WORDS(next, "-f", file ? codec->extension + 1 : "null", file ? text_string(&target) : "-");
    bool good = process_start(ffmpeg, words, PROCESS_WRITE, error);
    text_free(&target);
    return good;
}

static bool add_cure(Error *error)
{
    Error cause = *error;
    return FAIL(
        error,
        "%s. If it cannot be mended, numbered PNGs need no ffmpeg: give a folder, as in -o frames/",
        cause.message);
}

static bool try_ffmpeg(const EncoderFormat *format, Error *error)
{
    static const unsigned char black[TRIAL_SIDE * TRIAL_SIDE * 4];
    EncoderFormat trial = {format->path, TRIAL_SIDE, TRIAL_SIDE, format->fps, false};
    Process ffmpeg;
    if (!start(&ffmpeg, &trial, NULL, error))
        return false;
    fwrite(black, 1, sizeof black, ffmpeg.pipe);
    return process_finish(&ffmpeg, error);
}

bool encoder_open(Encoder *encoder, const EncoderFormat *format, Error *error)
{
    encoder->format = *format;
    return output_open(&encoder->output, format->path, error) &&
           (try_ffmpeg(format, error) || add_cure(error));
}

static bool feed(void *context, Progress *progress, Error *error)
{
    (void)progress;
    Encoder *encoder = context;
    FILE *pipe = encoder->ffmpeg.pipe;
    return (fwrite(encoder->bytes, 1, encoder->size, pipe) == encoder->size && fflush(pipe) == 0) ||
           FAIL(error, "ffmpeg stopped taking frames: %s", strerror(errno));
}

static bool finish_feeding(Encoder *encoder, Error *error)
{
    if (!encoder->feeder.running || task_wait(&encoder->feeder, INFINITY, error) == WORK_DONE)
        return true;
    process_finish(&encoder->ffmpeg, error); /* its status says more than a broken pipe */
    return add_cure(error);
}

bool encoder_add(Encoder *encoder, const void *bytes, size_t size, Error *error)
{
    if (!finish_feeding(encoder, error))
        return false;
    /* Only now: if it got no frame, its complaint would hide the real cause. */
    const Output *output = &encoder->output;
    const char *file = output->temporary ? output->temporary : output->path;
    if (!encoder->fed && !start(&encoder->ffmpeg, &encoder->format, file, error))
        return add_cure(error);
    encoder->bytes = bytes;
    encoder->size = size;
    encoder->fed = true;
    return task_start(&encoder->feeder, feed, encoder, error);
}

static bool is_written(const Output *output)
{
    struct stat file;
    return !output->temporary || (stat(output->temporary, &file) == 0 && file.st_size > 0);
}

bool encoder_commit(Encoder *encoder, Error *error)
{
    return finish_feeding(encoder, error) &&
           ((process_finish(&encoder->ffmpeg, error) &&
             (is_written(&encoder->output) || FAIL(error, "ffmpeg wrote nothing"))) ||
            add_cure(error)) &&
           output_commit(&encoder->output, error);
}

static void stop(Encoder *encoder)
{
    Error ignored; /* the work has already failed */
    task_close(&encoder->feeder);
    if (encoder->ffmpeg.pipe)
        process_finish(&encoder->ffmpeg, &ignored);
}

/* Ctrl+C reaches ffmpeg too, which then completes its file but reports a failure. */
void encoder_salvage(Encoder *encoder, Error *error)
{
    Output *output = &encoder->output;
    Error ignored; /* the work has already failed */
    stop(encoder);
    const char *dot = output->temporary ? strrchr(output->path, '.') : NULL;
    if (!encoder->fed || !dot || !output_finish(output, &ignored) || !is_written(output))
        return;
    Text name = {0};
    text_add(&name, "%.*s-unfinished%s", (int)(dot - output->path), output->path, dot);
    if (disk_replace(output->temporary, text_string(&name)))
        error_set(error, ERROR_WORK, "interrupted; the frames so far are in %s", name.chars);
    text_free(&name);
}

void encoder_close(Encoder *encoder)
{
    stop(encoder);
    output_close(&encoder->output);
}
