#include "deep/blank_julia.h"

#include "base/util.h"
#include "deep/map.h"
#include "deep/start.h"

enum {
    MAX_STEPS = 20000,
    MAX_WORK = 1 << 22, /* for each orbit, in steps of z^2 + c: the user waits for it */
};

static bool orbit_ends(const Map *map, const Dynamics *dynamics, Complex point, double radius)
{
    double tolerance = view_tolerance(dynamics->view, 64);
    Dual c = {.value = dynamics->julia ? complex_of_point(&dynamics->view->c) : point};
    MapState z = dynamics->julia ? (MapState){.value = point}
                                 : map_step(map, (MapState){.phase = PHASE_OF_START}, c);
    for (int steps = int_min(MAX_STEPS, MAX_WORK / map_cost(map)); steps > 0; steps--) {
        Complex before = z.value;
        z = map_step(map, z, c);
        if (!(complex_norm(z.value) <= radius * radius) ||
            squared_distance(z.value, before) < tolerance * tolerance)
            return true;
    }
    return false;
}

void view_avoid_blank_julia(View *view, double escape_radius)
{
    static const Offset probes[] = {{0.81, 0.43}, {-0.37, 0.29}, {0.13, -0.21}, {-0.71, -0.47}};
    Dynamics dynamics;
    Error ignored; /* drawing the view reports it */
    if (!view->julia || view_is_quadratic(view) || !dynamics_open(&dynamics, view, &ignored))
        return;
    Map map;
    map_open(&map, dynamics.program);
    Point point;
    point_init(&point);
    bool blank = true;
    for (int index = 0; blank && index < LENGTH(probes); index++) {
        view_point_at(view, probes[index], &point);
        blank = !orbit_ends(&map, &dynamics, complex_of_point(&point), escape_radius);
    }
    point_destroy(&point);
    map_close(&map);
    dynamics_close(&dynamics);
    if (!blank)
        return;
    view->julia = false;
    view_go_home(view);
}
