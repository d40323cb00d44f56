#include "io/flight.h"

#include <math.h>

static void frame_whole_set(View *start, const Scene *scene)
{
    const double set_width = 1.3; /* in heights of its home view */
    view_copy(start, &scene->view);
    view_go_home(start);
    start->rotate = scene->view.rotate;
    Offset target = view_offset_of(start, &scene->view.center);
    double heights = fmax(1 + 2 * fabs(target.y),
                          (set_width + 2 * fabs(target.x)) * scene->height / scene->width);
    point_copy(&start->center, &scene->view.center);
    view_set_depth(start, fmin(view_depth(start) - log2(heights), view_depth(&scene->view) - 1));
}

/* The depth at which the two centres are about half a height apart. */
static double depth_of_both(const View *a, const View *b)
{
    Point apart;
    point_init(&apart);
    point_add(&apart, &a->center, -1, &b->center);
    double depth = 1 - fmax(decimal_log2(&apart.re), decimal_log2(&apart.im));
    point_clear(&apart);
    return depth;
}

static void place_summit(Flight *flight)
{
    const double octaves_in_sight = 2;
    double depth = depth_of_both(&flight->start, &flight->end);
    if (depth > fmin(view_depth(&flight->start), view_depth(&flight->end)) - octaves_in_sight)
        return;
    View far;
    view_init(&far);
    view_copy(&far, &flight->end);
    view_set_depth(&far, depth);
    view_set_depth(&flight->summit, depth);
    view_between(&flight->summit, &flight->summit, &far, 0.5);
    view_clear(&far);
    double octaves = flight_octaves(flight);
    double out = view_depth(&flight->start) - view_depth(&flight->summit);
    flight->summit_share = octaves > 0 ? fmax(fmin(out / octaves, 0.999), 0.001) : 0.5;
}

void flight_init(Flight *flight, const View *from, const Scene *scene)
{
    view_init(&flight->start);
    view_init(&flight->summit);
    view_init(&flight->end);
    if (from)
        view_copy(&flight->start, from);
    else
        frame_whole_set(&flight->start, scene);
    view_copy(&flight->summit, &flight->start);
    view_copy(&flight->end, &scene->view);
    flight->summit_share = 0;
    place_summit(flight);
}

void flight_clear(Flight *flight)
{
    view_clear(&flight->start);
    view_clear(&flight->summit);
    view_clear(&flight->end);
}

double flight_octaves(const Flight *flight)
{
    double summit = view_depth(&flight->summit);
    return fabs(view_depth(&flight->start) - summit) + fabs(view_depth(&flight->end) - summit);
}

/* Near 0, a Julia set moves by the square root of the change in c. So c travels as the centre of a
 * view of twice the depth would, and has settled long before the picture could show a jump. */
static void morph_constant(View *view, const View *from, const View *to, double share)
{
    View ends[2];
    for (int end = 0; end < 2; end++) {
        const View *own = end ? to : from;
        view_init(&ends[end]);
        ends[end].julia = false;
        point_copy(&ends[end].center, &own->c);
        view_set_depth(&ends[end],
                       fmax(built_in_degree(own->formula.code) * view_depth(own), view_depth(own)));
    }
    view_between(&ends[0], &ends[0], &ends[1], share);
    point_copy(&view->c, &ends[0].center);
    view_clear(&ends[0]);
    view_clear(&ends[1]);
}

void flight_view(const Flight *flight, double share, View *view)
{
    bool outward = share < flight->summit_share;
    const View *from = outward ? &flight->start : &flight->summit;
    const View *to = outward ? &flight->summit : &flight->end;
    double along = outward ? share / flight->summit_share
                           : (share - flight->summit_share) / (1 - flight->summit_share);
    view_between(view, from, to, along);
    if (!view_same_set(from, to))
        morph_constant(view, from, to, along);
}

const View *flight_deep_end(const Flight *flight, double share)
{
    if (share < flight->summit_share)
        return &flight->start;
    return view_depth(&flight->summit) > view_depth(&flight->end) ? &flight->summit : &flight->end;
}
