#include "video/encoder.h"

#include "base/disk.h"
#include "base/log.h"
#include "base/text.h"
#include "base/util.h"
#include "io/image_writer.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_WORDS = 64,
    TRIAL_SIDE = 64,
    USUAL_QUALITY = 80,
};

/* Colour at half the resolution, which every player takes, needs even sides. So an odd one gets a
 * copy of its last row or column. */
#define EVEN_FILTER "format=gbrp,pad=%d:%d,fillborders=right=%d:bottom=%d:mode=smear,"

/* Players take an untagged film for whatever they like, and shift its colours. The tags are set in
 * a filter, since ffmpeg 9 drops the options for them. */
static const char BT709_FILTER[] =
    "scale=out_color_matrix=bt709,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";

/* A palette for each frame, since one for all would keep the whole film in memory. */
static const char GIF_FILTER[] =
    "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";

enum {
    CODEC_AUTO,
    CODEC_H264,
    CODEC_HEVC,
    CODEC_VP9,
    CODEC_AV1,
};

const char *const CODEC_NAMES[] = {"auto", "h264", "hevc", "vp9", "av1", NULL};

/* One of ffmpeg's encoders. */
typedef struct Codec {
    int kind;
    const char *name;
    const char
        *quality_option; /* NULL for one that cannot aim at a quality, but only at a bit rate */
    double usual_level;  /* of that option, which is 0 at the best; or bits to a pixel */
    const char *words[MAX_WORDS / 4];
} Codec;

/* Those of one kind are neighbours, with the best first. */
static const Codec CODECS[] = {
    {CODEC_H264, "h264_nvenc", "-cq", 19, {"-preset", "p6", "-rc", "vbr", "-b:v", "0"}},
    {CODEC_H264, "libx264", "-crf", 18, {"-preset", "fast"}},
    {CODEC_H264, "libopenh264", NULL, 0.5, {NULL}},
    {CODEC_HEVC,
     "hevc_nvenc",
     "-cq",
     21,
     {"-preset", "p6", "-rc", "vbr", "-b:v", "0", "-tag:v", "hvc1"}},
    {CODEC_HEVC,
     "libx265",
     "-crf",
     20,
     {"-preset", "fast", "-tag:v", "hvc1", "-x265-params", "log-level=error"}},
    {CODEC_VP9, "libvpx-vp9", "-crf", 24, {"-b:v", "0", "-row-mt", "1", "-cpu-used", "4"}},
    {CODEC_AV1, "av1_nvenc", "-cq", 26, {"-preset", "p6", "-rc", "vbr", "-b:v", "0"}},
    {CODEC_AV1, "libaom-av1", "-crf", 26, {"-b:v", "0", "-row-mt", "1", "-cpu-used", "6"}},
    {CODEC_AUTO, "gif", NULL, 0, {NULL}},
};

typedef struct {
    const char *extension;
    int usual_codec;
    unsigned codecs; /* a bit for each kind */
} Container;

static const Container CONTAINERS[] = {
    {".mp4", CODEC_H264, ~0U},
    {".webm", CODEC_VP9, 1U << CODEC_AUTO | 1U << CODEC_VP9 | 1U << CODEC_AV1},
    {".gif", CODEC_AUTO, 1U << CODEC_AUTO},
};

static const Container *container_for(const char *path)
{
    for (int index = 0; index < LENGTH(CONTAINERS); index++) {
        if (string_ends_with(path_is_standard_output(path) ? ".mp4" : path,
                             CONTAINERS[index].extension))
            return &CONTAINERS[index];
    }
    return NULL;
}

bool encoder_knows(const char *path)
{
    return container_for(path) != NULL;
}

bool encoder_check_codec(const char *path, int codec, Error *error)
{
    const Container *container = container_for(path);
    return !container || container->codecs >> codec & 1 ||
           REFUSE(error, "--codec: a %s file cannot hold %s; end the name in .mp4",
                  container->extension, CODEC_NAMES[codec]);
}

static bool is_nvenc(const Codec *codec)
{
    return string_ends_with(codec->name, "_nvenc");
}

static bool has_chroma(const Codec *codec)
{
    return codec->kind != CODEC_AUTO;
}

static const char **add_words(const char **to, const char *const *words)
{
    while (*words)
        *to++ = *words++;
    return to;
}

#define ADD_WORDS(to, ...) add_words(to, (const char *const[]){__VA_ARGS__, NULL})

static void add_filter(Text *filter, const Codec *codec, int width, int height)
{
    if (has_chroma(codec) && (width % 2 || height % 2))
        text_add(filter, EVEN_FILTER, width + width % 2, height + height % 2, width % 2,
                 height % 2);
    text_add(filter, "%s", has_chroma(codec) ? BT709_FILTER : GIF_FILTER);
}

/* The value of its quality option, or else its bit rate. */
static double level_of(const Codec *codec, const EncoderFormat *format)
{
    const double min_bit_rate = 2e5, max_bit_rate = 2e8, worst_level = 51;
    double loss = (double)(MAX_QUALITY - (format->quality ? format->quality : USUAL_QUALITY)) /
                  (MAX_QUALITY - USUAL_QUALITY);
    if (!codec->quality_option)
        return clamp(codec->usual_level * exp2(1 - loss) * format->width * format->height *
                         format->fps,
                     min_bit_rate, max_bit_rate);
    return loss <= 1 ? fmax(codec->usual_level * loss, 1)
                     : codec->usual_level + (worst_level - codec->usual_level) * (loss - 1) / 4;
}

/* With no `file`, the film is thrown away. */
static bool start(Process *ffmpeg, const Codec *codec, const EncoderFormat *format,
                  const char *file, Error *error)
{
    char size[32], level[32];
    snprintf(size, sizeof size, "%dx%d", format->width, format->height);
    Text rate = {0};
    text_add_rounded(&rate, format->fps, 9);
    snprintf(level, sizeof level, "%.0f", level_of(codec, format));
    Text filter = {0};
    add_filter(&filter, codec, format->width, format->height);
    const char *words[MAX_WORDS] = {0};
    const char **next =
        ADD_WORDS(words, "ffmpeg", "-loglevel", !file && is_nvenc(codec) ? "quiet" : "error",
                  "-xerror", "-y", "-framerate", rate.chars);
    next = format->from_png ? ADD_WORDS(next, "-f", "image2pipe", "-c:v", "png")
                            : ADD_WORDS(next, "-f", "rawvideo", "-pix_fmt", "rgba", "-s", size);
    next = ADD_WORDS(next, "-i", "pipe:0", "-vf", filter.chars, "-c:v", codec->name);
    next = add_words(next, codec->words);
    if (has_chroma(codec))
        next = ADD_WORDS(next, codec->quality_option ? codec->quality_option : "-b:v", level);
    /* After "file:", no name can be taken for an option or an address. */
    Text target = {0};
    text_add(&target, "file:%s", file ? file : "");
    bool streamed = file && path_is_standard_output(format->path);
    if (streamed) /* a pipe cannot be rewound to write the index */
        ADD_WORDS(next, "-movflags", "frag_keyframe+empty_moov", "-f", "mp4", "pipe:1");
    else
        ADD_WORDS(next, "-f", file ? container_for(format->path)->extension + 1 : "null",
                  file ? target.chars : "-");
    bool ok = process_start(ffmpeg, words, streamed ? PROCESS_FILTER : PROCESS_WRITE, error);
    text_free(&target);
    text_free(&filter);
    text_free(&rate);
    return ok;
}

static bool add_cure(Error *error)
{
    Error cause = *error;
    return FAIL(
        error,
        "%s. If it cannot be mended, numbered PNGs need no ffmpeg: give a folder, as in -o frames/",
        cause.message);
}

/* NVENC takes only some sizes, so it is tried with the film's own. */
static bool try_codec(const Codec *codec, const EncoderFormat *format, Error *error)
{
    static const unsigned char black[TRIAL_SIDE * 4];
    EncoderFormat trial = *format;
    trial.from_png = false;
    if (!is_nvenc(codec))
        trial.width = trial.height = TRIAL_SIDE;
    Process ffmpeg;
    if (!start(&ffmpeg, codec, &trial, NULL, error))
        return false;
    for (size_t left = (size_t)trial.width * (size_t)trial.height * 4, part = 0;
         left > 0 && !ferror(ffmpeg.pipe); left -= part) {
        part = left < sizeof black ? left : sizeof black;
        fwrite(black, 1, part, ffmpeg.pipe);
    }
    return process_finish(&ffmpeg, error);
}

static const Codec *find_working_codec(const EncoderFormat *format, Error *error)
{
    int kind = format->codec ? format->codec : container_for(format->path)->usual_codec;
    for (const Codec *codec = CODECS; codec < CODECS + LENGTH(CODECS); codec++) {
        if (codec->kind == kind && (format->has_cuda || !is_nvenc(codec)) &&
            try_codec(codec, format, error))
            return codec;
    }
    return NULL;
}

bool encoder_can_make(const char *path)
{
    Error ignored;
    return find_working_codec(&(EncoderFormat){path, .fps = 1}, &ignored) != NULL;
}

bool encoder_open(Encoder *encoder, const EncoderFormat *format, Error *error)
{
    encoder->format = *format;
    if (!output_open(&encoder->output, format->path, error))
        return false;
    encoder->codec = find_working_codec(format, error);
    if (!encoder->codec && format->codec && encoder_can_make(".gif"))
        return FAIL(error, "this ffmpeg cannot encode %s; choose another --codec",
                    CODEC_NAMES[format->codec]);
    if (!encoder->codec && container_for(format->path) == CONTAINERS && encoder_can_make(".webm"))
        return FAIL(
            error,
            "this ffmpeg cannot encode H.264; install one with libx264, or end the name in .webm");
    if (!encoder->codec)
        return add_cure(error);
    if (is_nvenc(encoder->codec) || (has_chroma(encoder->codec) && !encoder->codec->quality_option))
        log_message(LOG_INFO, "ffmpeg encodes with %s", encoder->codec->name);
    return true;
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
    if (!encoder->fed && !start(&encoder->ffmpeg, encoder->codec, &encoder->format, file, error))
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

/* An earlier run's may be the longer one. */
static bool claim_unfinished_name(Text *name, const char *path, const char *dot)
{
    for (int attempt = 1;; attempt++) {
        text_free(name);
        text_add(name, "%.*s-unfinished", (int)(dot - path), path);
        if (attempt > 1)
            text_add(name, "-%d", attempt);
        text_add(name, "%s", dot);
        if (disk_claim_name(name->chars))
            return true;
        if (errno != EEXIST)
            return false;
    }
}

/* Ctrl+C reaches ffmpeg too, which then completes its file but reports a failure. */
void encoder_salvage(Encoder *encoder, Error *error)
{
    Output *output = &encoder->output;
    Error ignored; /* the work has already failed */
    stop(encoder);
    const char *dot = output->temporary ? strrchr(disk_last_part(output->path), '.') : NULL;
    if (!encoder->fed || !dot || !output_finish(output, &ignored) || !is_written(output))
        return;
    Text name = {0};
    if (claim_unfinished_name(&name, output->path, dot)) {
        Error cause = *error;
        if (disk_replace(output->temporary, name.chars))
            error_set(error, cause.kind, "%s; the frames so far are in %s", cause.message,
                      name.chars);
        else
            remove(name.chars);
    }
    text_free(&name);
}

void encoder_close(Encoder *encoder)
{
    stop(encoder);
    output_close(&encoder->output);
}
