#include "viewer/camera.h"

#include "base/util.h"

#include <math.h>

static const double GLIDE_LAG = 0.07;
static const double DRAG_LAG = 0.015;
static const double STEERING_LAG = 0.3;
static const double OCTAVES_PER_NOTCH = 0.5;
static const double CLOSE_ENOUGH = 2e-4; /* heights and octaves */

static void for_each_view(Camera *camera, void (*act)(View *view))
{
    act(&camera->target);
    act(&camera->shown);
    act(&camera->origin);
    act(&camera->anchor);
}

void camera_init(Camera *camera, const View *view)
{
    *camera = (Camera){0};
    for_each_view(camera, view_init);
    point_init(&camera->held);
    view_copy(&camera->target, view);
    view_copy(&camera->shown, view);
}

void camera_destroy(Camera *camera)
{
    for_each_view(camera, view_destroy);
    point_destroy(&camera->held);
}

void camera_halt(Camera *camera)
{
    if (camera->flight_seconds > 0)
        view_copy(&camera->target, &camera->shown);
    camera->flight_seconds = 0;
}

static void begin_gesture(Camera *camera, Offset at, double lag)
{
    camera_halt(camera);
    camera->zooming = false;
    view_copy(&camera->anchor, &camera->target);
    view_point_at(&camera->anchor, at, &camera->held);
    camera->held_at = at;
    camera->lag = lag;
}

static void move_held_to(Camera *camera, Offset at)
{
    view_place(&camera->target, &camera->held, at);
    if (!point_in_range(&camera->target.center))
        point_copy(&camera->target.center, &camera->anchor.center);
}

bool camera_is_zooming_about(const Camera *camera, Offset about)
{
    return camera->zooming && about.x == camera->held_at.x && about.y == camera->held_at.y;
}

void camera_zoom(Camera *camera, Offset about, int notches)
{
    if (!camera_is_zooming_about(camera, about)) {
        begin_gesture(camera, about, GLIDE_LAG);
        camera->notches = 0;
    }
    camera->zooming = true;
    double before = view_depth(&camera->target);
    view_set_depth(&camera->target,
                   view_depth(&camera->anchor) + (camera->notches + notches) * OCTAVES_PER_NOTCH);
    /* Notches past a limit are not counted, so that turning back works at once. */
    if (view_depth(&camera->target) != before)
        camera->notches += notches;
    if (camera->notches == 0)
        view_copy(&camera->target, &camera->anchor);
    else
        move_held_to(camera, about);
}

void camera_zoom_to_box(Camera *camera, Offset corner, Offset opposite, double aspect)
{
    double heights = fmax(fabs(corner.x - opposite.x) / aspect, fabs(corner.y - opposite.y));
    begin_gesture(camera, (Offset){(corner.x + opposite.x) / 2, (corner.y + opposite.y) / 2},
                  GLIDE_LAG);
    view_set_depth(&camera->target, view_depth(&camera->anchor) - log2(heights));
    move_held_to(camera, (Offset){0, 0});
}

void camera_grab(Camera *camera, Offset at)
{
    begin_gesture(camera, at, camera->lag);
}

void camera_drag(Camera *camera, Offset to)
{
    camera->lag = DRAG_LAG;
    camera->zooming = false;
    move_held_to(camera, to);
}

/* A key acts on where a flight is bound, not on how far it has come. */
static void begin_key_move(Camera *camera, Offset at)
{
    camera->flight_seconds = 0;
    begin_gesture(camera, at, GLIDE_LAG);
}

void camera_pan(Camera *camera, Offset by)
{
    begin_key_move(camera, by);
    move_held_to(camera, (Offset){0, 0});
}

void camera_rotate(Camera *camera, double degrees)
{
    begin_key_move(camera, (Offset){0, 0});
    camera->target.rotate = remainder(camera->target.rotate + degrees, 360) + 0.0; /* never -0 */
    /* The axis turns with the picture, which so keeps its shape. */
    if (camera->target.stretch != 1)
        camera->target.stretch_angle = remainder(camera->target.stretch_angle - degrees, 180) + 0.0;
}

void camera_set_stretch(Camera *camera, double stretch, double angle)
{
    begin_key_move(camera, (Offset){0, 0});
    camera->target.stretch = clamp(stretch, MIN_STRETCH, MAX_STRETCH);
    camera->target.stretch_angle = remainder(angle, 180) + 0.0;
}

void camera_stretch(Camera *camera, double octaves, double degrees)
{
    const double rounding = 1e-9; /* so that as many steps back end at exactly 1 */
    double stretch = camera->target.stretch * exp2(octaves);
    camera_set_stretch(camera, fabs(stretch - 1) < rounding ? 1 : stretch,
                       camera->target.stretch_angle + degrees);
}

/* How far the picture of one view is turned and stretched in the other, in heights at its edge. */
static double shapes_apart(const View *a, const View *b)
{
    Matrix change = matrix_multiply(view_to_screen(a), view_to_plane(b));
    change.right.x -= 1;
    change.up.y -= 1;
    return matrix_norm(change);
}

/* How far apart the centres are, in heights of the wider view. */
static double centres_apart(const View *a, const View *b)
{
    Offset apart = view_depth(a) < view_depth(b) ? view_offset_of(a, &b->center)
                                                 : view_offset_of(b, &a->center);
    return hypot(apart.x, apart.y);
}

void camera_go(Camera *camera, const View *view)
{
    const double max_heights_apart = 3;
    camera->zooming = false;
    view_copy(&camera->target, view);
    view_copy(&camera->origin, &camera->shown);
    camera->flown_seconds = 0;
    camera->flight_seconds =
        fmin(0.3 + 0.06 * fabs(view_depth(view) - view_depth(&camera->shown)), 3);
    if (!view_same_set(view, &camera->shown) ||
        centres_apart(view, &camera->shown) > max_heights_apart) {
        view_copy(&camera->shown, view);
        camera->flight_seconds = 0;
    }
}

void camera_steer(Camera *camera, const Point *point, Offset at, double depth)
{
    camera->zooming = false;
    camera->lag = STEERING_LAG;
    view_set_depth(&camera->target, depth);
    view_place(&camera->target, point, at);
}

void camera_jump(Camera *camera, const View *view)
{
    camera->zooming = false;
    camera->flight_seconds = 0;
    view_copy(&camera->target, view);
    view_copy(&camera->shown, view);
}

void camera_set_constant(Camera *camera, const Point *c)
{
    if (!point_in_range(c))
        return;
    View *views[] = {&camera->target, &camera->shown, &camera->origin, &camera->anchor};
    for (int view = 0; view < LENGTH(views); view++)
        point_copy(&views[view]->c, c);
}

void camera_set_parameter(Camera *camera, const char *name, const Point *value)
{
    View *views[] = {&camera->target, &camera->shown, &camera->origin, &camera->anchor};
    for (int view = 0; view < LENGTH(views); view++)
        view_set_parameter(views[view], name, value);
}

bool camera_is_moving(const Camera *camera)
{
    return !view_equal(&camera->shown, &camera->target);
}

void camera_advance(Camera *camera, double seconds)
{
    View *shown = &camera->shown;
    const View *target = &camera->target;
    if (camera->flight_seconds > 0) {
        camera->flown_seconds += seconds;
        double time = fmin(camera->flown_seconds / camera->flight_seconds, 1);
        view_between(shown, &camera->origin, target, time * time * (3 - 2 * time));
        if (time == 1)
            camera->flight_seconds = 0;
    } else if (camera_is_moving(camera)) {
        double rest = centres_apart(shown, target) + fabs(view_depth(target) - view_depth(shown)) +
                      shapes_apart(shown, target);
        view_between(shown, shown, target,
                     rest < CLOSE_ENOUGH ? 1 : -expm1(-seconds / camera->lag));
    }
}
