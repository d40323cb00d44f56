/* The ways that a Julia set's constant can take in a film, beside the straight one. */
#ifndef VIDEO_C_PATH_H
#define VIDEO_C_PATH_H

#include "scene/view.h"

typedef enum {
    PATH_AUTO,
    PATH_STRAIGHT,
    PATH_EDGE,  /* along the Mandelbrot set's main cardioid, just outside it */
    PATH_LOOP,  /* once round 0 */
    PATH_SPACE, /* once round the small circle of the viewer's Space key */
} PathKind;

/* They end with NULL. */
extern const char *const PATH_NAMES[];

/* PATH_AUTO is the edge where the straight way would cross the cardioid, and else straight. */
PathKind c_path_choose(PathKind kind, const View *from, const View *to);

/* Moves c, which is on the straight way, to this one. */
void c_path_apply(PathKind kind, const View *from, const View *to, double fraction, View *view);

/* Where the small circle takes c at this angle, in heights of the matching parameter view. */
Offset c_path_wobble(double radians);

#endif
