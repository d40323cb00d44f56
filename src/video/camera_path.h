/* The way that a film's view takes. The zoom changes at a constant ratio. Between views that are
 * out of each other's sight, it goes out to a view of both and in again. */
#ifndef VIDEO_CAMERA_PATH_H
#define VIDEO_CAMERA_PATH_H

#include "video/c_path.h"

typedef struct {
    View start, summit, end; /* the summit is the widest view, where out turns to in */
    double summit_fraction;  /* 0 if the flight is straight, and the summit is its start */
    PathKind c_path;
} CameraPath;

/* It turns the shorter way, unless the views are a whole turn or more apart. */
void camera_path_init(CameraPath *path, const View *from, const View *to, PathKind c_path);
void camera_path_destroy(CameraPath *path);

/* Doublings of the zoom, out and in together. */
double camera_path_octaves(const CameraPath *path);

void camera_path_view(const CameraPath *path, double fraction, View *view);

/* Whether the set itself changes on the way. */
bool camera_path_morphs(const CameraPath *path);

/* The deeper end of the way out or the way in, whichever the fraction lies on. */
const View *camera_path_deep_end(const CameraPath *path, double fraction);

#endif
