#include "video/camera_path.h"

#include <math.h>

/* The depth at which the two centres are about half a height apart. */
static double depth_of_both(const View *a, const View *b)
{
    Point apart;
    point_init(&apart);
    point_add(&apart, &a->center, -1, &b->center);
    double depth = 1 - fmax(decimal_log2(&apart.re), decimal_log2(&apart.im));
    point_destroy(&apart);
    return depth;
}

static void find_summit(CameraPath *path)
{
    const double octaves_in_sight = 2;
    double depth = depth_of_both(&path->start, &path->end);
    if (depth > fmin(view_depth(&path->start), view_depth(&path->end)) - octaves_in_sight)
        return;
    View far;
    view_init(&far);
    view_copy(&far, &path->end);
    view_set_depth(&far, depth);
    view_set_depth(&path->summit, depth);
    view_between(&path->summit, &path->summit, &far, 0.5);
    view_destroy(&far);
    double octaves = camera_path_octaves(path);
    double out = view_depth(&path->start) - view_depth(&path->summit);
    path->summit_fraction = octaves > 0 ? fmax(fmin(out / octaves, 0.999), 0.001) : 0.5;
}

void camera_path_init(CameraPath *path, const View *from, const View *to, PathKind c_path)
{
    view_init(&path->start);
    view_init(&path->summit);
    view_init(&path->end);
    view_copy(&path->start, from);
    path->c_path = c_path_choose(c_path, from, to);
    view_copy(&path->summit, &path->start);
    view_copy(&path->end, to);
    path->summit_fraction = 0;
    find_summit(path);
}

void camera_path_destroy(CameraPath *path)
{
    view_destroy(&path->start);
    view_destroy(&path->summit);
    view_destroy(&path->end);
}

double camera_path_octaves(const CameraPath *path)
{
    double summit = view_depth(&path->summit);
    return fabs(view_depth(&path->start) - summit) + fabs(view_depth(&path->end) - summit);
}

/* Near 0, a Julia set moves by the square root of the change in c. So c travels as the centre of a
 * view of twice the depth would, and has settled long before the picture could show a jump. */
static void morph_constant(Point *between, const View *from, const Point *first, const View *to,
                           const Point *last, double fraction)
{
    View ends[2];
    for (int end = 0; end < 2; end++) {
        const View *own = end ? to : from;
        view_init(&ends[end]);
        ends[end].julia = false;
        point_copy(&ends[end].center, end ? last : first);
        view_set_depth(&ends[end],
                       fmax((own->formula.centred ? own->formula.degree : 2) * view_depth(own),
                            view_depth(own)));
    }
    view_between(&ends[0], &ends[0], &ends[1], fraction);
    point_copy(between, &ends[0].center);
    view_destroy(&ends[0]);
    view_destroy(&ends[1]);
}

static void morph_set(View *view, const View *from, const View *to, double along)
{
    morph_constant(&view->c, from, &from->c, to, &to->c, along);
    /* A Julia set depends on a parameter as it does on c. */
    for (int index = 0; index < view->parameter_count; index++)
        morph_constant(&view->parameters[index].value, from, &from->parameters[index].value, to,
                       &to->parameters[index].value, along);
}

void camera_path_view(const CameraPath *path, double fraction, View *view)
{
    bool outward = fraction < path->summit_fraction;
    const View *from = outward ? &path->start : &path->summit;
    const View *to = outward ? &path->summit : &path->end;
    double along = outward ? fraction / path->summit_fraction
                           : (fraction - path->summit_fraction) / (1 - path->summit_fraction);
    view_between(view, from, to, along);
    double turn = path->end.rotate - path->start.rotate;
    if (fabs(turn) >= 360 && fraction < 1)
        view->rotate = path->start.rotate + turn * fraction;
    if (view->julia && !view_same_set(from, to))
        morph_set(view, from, to, along);
    c_path_apply(path->c_path, &path->start, &path->end, fraction, view);
}

bool camera_path_morphs(const CameraPath *path)
{
    return !view_same_set(&path->start, &path->end) || path->c_path > PATH_STRAIGHT;
}

const View *camera_path_deep_end(const CameraPath *path, double fraction)
{
    if (fraction < path->summit_fraction)
        return &path->start;
    return view_depth(&path->summit) > view_depth(&path->end) ? &path->summit : &path->end;
}
