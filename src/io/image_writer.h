/* Writes an image strip by strip, in memory that does not grow with its height. */
#ifndef IO_IMAGE_WRITER_H
#define IO_IMAGE_WRITER_H

#include "base/file.h"
#include "io/strip.h"

enum {
    MAX_QUALITY = 100,
};

typedef struct {
    int width, height;
    int channel_bits;
    const char *scene; /* as JSON, to be kept in the file; may be NULL */
    int threads;
    int dpi;     /* 0 states none */
    int quality; /* of a JPEG; 0 for the usual */
    i64 limit;
} ImageFormat;

/* A strip's pixels must stay as they are until the next call. Only `close` takes NULL. */
typedef struct {
    int channel_bits;  /* that it takes; 0 for the scene's */
    unsigned channels; /* that it reads of a strip, whose samples it then reads too */
    int max_side;
    void *(*open)(Output *output, const ImageFormat *format, Error *error);
    bool (*add)(void *writer, const Strip *strip, Error *error);
    bool (*finish)(void *writer, Error *error);
    void (*close)(void *writer);
} ImageWriter;

extern const ImageWriter PNG_WRITER, JPEG_WRITER, EXR_WRITER;

/* All of that, for RGBA pixels that are ready. */
bool png_save(const char *path, const ImageFormat *format, const void *pixels, Error *error);

#define PNG_SCENE_KEYWORD "Juliascope"

#endif
