/* Writes a PNG strip by strip. Each strip is compressed on all cores while the next is drawn. */
#ifndef IO_PNG_WRITER_H
#define IO_PNG_WRITER_H

#include "base/file.h"

#define PNG_SCENE_KEYWORD "Juliascope"

typedef struct {
    int width, height;
    int channel_bits;
    const char *scene; /* kept in a text chunk; may be NULL */
    int threads;
} PngFormat;

typedef struct PngWriter PngWriter;

PngWriter *png_writer_open(Output *output, const PngFormat *format, Error *error);

/* Takes RGBA, and drops the alpha. The pixels must stay as they are until the next call. */
bool png_writer_add(PngWriter *writer, const void *pixels, int rows, Error *error);

bool png_writer_finish(PngWriter *writer, Error *error);
void png_writer_close(PngWriter *writer);

#endif
