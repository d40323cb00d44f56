/* Where the user is looking. Input changes the target at once, and the shown view glides to it. */
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include "scene/view.h"

typedef struct {
    View target, shown;
    double lag; /* seconds in which the glide covers most of its way */
    /* A flight follows the clock from its origin, instead of gliding. */
    View origin;
    double flight_seconds, flown_seconds;
    /* A gesture works from the view at its start, so that undoing it by hand is exact. */
    View anchor;
    Point held; /* the point that the gesture keeps under the pointer */
    Offset held_at;
    int notches;
    bool zooming;
} Camera;

void camera_init(Camera *camera, const View *view);
void camera_destroy(Camera *camera);

/* Two notches double the zoom. The point at `about` stays where it is. */
void camera_zoom(Camera *camera, Offset about, int notches);

/* Whether the last change was a zoom about this point, which a further notch would continue. */
bool camera_is_zooming_about(const Camera *camera, Offset about);

void camera_zoom_to_box(Camera *camera, Offset corner, Offset opposite, double aspect);

void camera_grab(Camera *camera, Offset at);
void camera_drag(Camera *camera, Offset to);
void camera_pan(Camera *camera, Offset by);
void camera_rotate(Camera *camera, double degrees);

/* Multiplies the stretch by 2^octaves, and turns its axis anticlockwise. */
void camera_stretch(Camera *camera, double octaves, double degrees);
void camera_set_stretch(Camera *camera, double stretch, double angle);

/* Flies if one view lies within the other, and jumps if not. */
void camera_go(Camera *camera, const View *view);

/* Puts `point` at this offset and the view at this depth, with a slow glide that rounds the turns.
 */
void camera_steer(Camera *camera, const Point *point, Offset at, double depth);

/* These take effect at once, with no glide. */
void camera_jump(Camera *camera, const View *view);
void camera_set_constant(Camera *camera, const Point *c);
void camera_set_parameter(Camera *camera, const char *name, const Point *value);

/* Stops a flight where it now is. */
void camera_halt(Camera *camera);

void camera_advance(Camera *camera, double seconds);
bool camera_is_moving(const Camera *camera);

#endif
