/* A scene to files, in strips, so that memory does not grow with the image. */
#ifndef IO_EXPORT_H
#define IO_EXPORT_H

#include "render/picture.h"

typedef struct {
    const char *image_path, *counts_path; /* either may be NULL */
    int channel_bits;
    Method method;
    double render_seconds, encode_seconds; /* results; the second is the wait for compression */
} Export;

/* No file is replaced unless all are complete. */
bool export_scene(Export *job, const Scene *scene, Picture *picture, Error *error);

#endif
