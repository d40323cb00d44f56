/* A film file, made by the ffmpeg program from what is piped to it. */
#ifndef VIDEO_ENCODER_H
#define VIDEO_ENCODER_H

#include "base/file.h"
#include "base/process.h"
#include "base/task.h"

/* The first is "auto". They end with NULL. */
extern const char *const CODEC_NAMES[];

typedef struct {
    const char *path; /* its ending chooses the format; standard output gets MP4 */
    int width, height;
    double fps;
    bool from_png; /* the frames come as PNG files, and not as RGBA */
    int codec;     /* among CODEC_NAMES */
    int quality;   /* up to MAX_QUALITY; 0 for the usual */
    bool has_cuda; /* so NVENC is tried first */
} EncoderFormat;

/* Zero is an encoder that is not open. */
typedef struct {
    EncoderFormat format;
    const struct Codec *codec;
    Output output;
    Process ffmpeg;
    Task feeder;
    const void *bytes;
    size_t size;
    bool fed;
} Encoder;

/* Whether the name ends as that of a format that can be made. */
bool encoder_knows(const char *path);

/* Refuses a codec that the format cannot hold. */
bool encoder_check_codec(const char *path, int codec, Error *error);

/* Whether the ffmpeg that is installed can make that format. */
bool encoder_can_make(const char *path);

/* Tries ffmpeg on one frame first, so that a missing program or codec shows before the work. */
bool encoder_open(Encoder *encoder, const EncoderFormat *format, Error *error);

/* Writes in the background. The bytes must stay as they are until the next call. */
bool encoder_add(Encoder *encoder, const void *bytes, size_t size, Error *error);

bool encoder_commit(Encoder *encoder, Error *error);

/* Ends a film that was interrupted, and keeps it under a new name, which is added to `error`. */
void encoder_salvage(Encoder *encoder, Error *error);
void encoder_close(Encoder *encoder);

#endif
