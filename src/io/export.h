/* A scene to files, in strips, so that memory does not grow with the image. */
#ifndef IO_EXPORT_H
#define IO_EXPORT_H

#include "render/offline.h"

typedef struct {
    /* Any may be NULL. The image is a PNG, unless its name ends as a JPEG's or an EXR's does. */
    const char *image_path, *counts_path, *channels_path;
    int quality;      /* of a JPEG; 0 for the usual */
    const char *film; /* that the image is a frame of; may be NULL */
    RenderOptions options;
    MapRegion map;                         /* that it is painted from, if any */
    double render_seconds, encode_seconds; /* results; the second is the wait for compression */
} Export;

bool export_is_png(const char *path);

/* Refuses what cannot be made. */
bool export_check(const Export *job, const Scene *scene, Error *error);

/* No file is replaced unless all are complete. */
bool export_scene(Export *job, const Scene *scene, OfflineRenderer *offline, Error *error);

/* Writes RGBA pixels that are ready as a PNG that carries the scene, whatever its size. */
bool export_pixels(const char *path, const Scene *scene, const void *pixels, int width, int height,
                   Error *error);

#endif
