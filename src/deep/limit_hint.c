/* Beside a parabolic parameter, such as 0.25 or -0.75, orbits crawl between two fixed points that
 * nearly coincide (the gate, in parabolic implosion), and the counts have a gap: a pixel leaves
 * within a few steps, or after thousands. A critical orbit always takes such a gate (Fatou), so it
 * tells how wide the gap is. */
#include "deep/limit_hint.h"

#include "deep/critical.h"

#include <math.h>

enum {
    MAX_CRITICAL_STEPS = 1 << 22, /* of z^2 + c */
    GATE_PASSES = 4,              /* that the prepass should see */
};

LimitHint limit_hint_of_escape(const Formula *formula, i64 count)
{
    /* The theorem needs a single critical point, and a formula that does not fold. */
    return (LimitHint){count * GATE_PASSES, formula->unicritical};
}

/* The tolerance is looser than the one that found the cycle, or an orbit that spirals in would
 * seem to have a longer period. */
static int least_period(const Map *map, MapState z, Dual c, int multiple)
{
    Complex start = z.value;
    for (int period = 1; period < multiple; period++) {
        z = map_step(map, z, c);
        if (squared_distance(z.value, start) < 0x1p-48)
            return period;
    }
    return multiple;
}

/* An orbit that is neutral, as on the edge of a Siegel disc, tells nothing. */
static LimitHint limit_hint_of_orbit(const Scene *scene, const Map *map, Complex start,
                                     int max_steps)
{
    const double chaotic_norm = 0x1p80; /* of the derivative; the orbit is then mostly rounding */
    Dual c = {.value = complex_of_point(&scene->view.c)};
    MapState z = map_step(map, (MapState){.value = start}, c);
    z.derivatives[0] = complex_make(0.8, 0.6);
    CycleSearch search = {0};
    for (int n = 1; n < max_steps; n++) {
        if (!(complex_norm(z.value) <= scene->escape_radius * scene->escape_radius))
            return limit_hint_of_escape(&scene->view.formula, n);
        int multiple = cycle_search_step(&search, z.value, n, 0x1p-48);
        if (multiple > 0)
            return (LimitHint){(i64)GATE_PASSES * least_period(map, z, c, multiple), false};
        double growth = complex_norm(z.derivatives[0]);
        if (growth > chaotic_norm && complex_norm(z.value) < 16)
            return (LimitHint){n / 2, false};
        if (growth < 0x1p-400) /* subnormal numbers are slow */
            z.derivatives[0] = z.w.derivatives[0] = complex_zero();
        z = map_step(map, z, c);
    }
    return (LimitHint){0};
}

LimitHint limit_hint_of_set(const Scene *scene, const Dynamics *dynamics)
{
    if (dynamics->program ? !dynamics->julia : !scene->view.julia)
        return (LimitHint){0};
    Map map;
    map_open(&map, dynamics->program);
    Complex points[MAX_CRITICAL_POINTS];
    int count =
        critical_points_find(&map, complex_of_point(&scene->view.c), complex_zero(), points);
    LimitHint limit_hint = {0};
    for (int index = 0; index < count; index++) {
        int max_steps = MAX_CRITICAL_STEPS / map_cost(&map) / count;
        limit_hint =
            limit_hint_join(limit_hint, limit_hint_of_orbit(scene, &map, points[index], max_steps));
    }
    map_close(&map);
    return limit_hint;
}
