#include "deep/point_orbit.h"

#include "base/util.h"
#include "deep/fixed_point.h"
#include "deep/long_orbit.h"
#include "deep/map.h"
#include "deep/start.h"

#include <math.h>

/* In bits below the view's height. */
enum {
    WORKING_BITS = 96,
    SETTLED_BITS = 48,
    SAME_POINT_BITS =
        24,             /* looser, or an orbit that spirals in would seem to have a longer period */
    MIN_SEARCH = 20000, /* steps in which to look for a cycle, however low the limit */
};

/* z^2 + c is followed in fixed point, which is faster. */
typedef struct {
    long depth;
    FixedOrbit fixed;
    Dynamics dynamics; /* closed for z^2 + c */
    LongOrbit general;
    LongState mark;
    int marked_phase;
} Path;

static bool path_begin(Path *path, const View *view, const Point *point)
{
    *path = (Path){.depth = (long)(fmax(view_depth(view), 0) *
                                   (view->julia ? fmin(view->formula.degree, 8) : 1))};
    if (view_is_quadratic(view)) {
        fixed_begin(&path->fixed, view->julia ? point : NULL, view->julia ? &view->c : point,
                    path->depth + WORKING_BITS);
        return true;
    }
    Error ignored; /* drawing the view reports it */
    if (!dynamics_open(&path->dynamics, view, &ignored))
        return false;
    long_state_init(&path->mark);
    long_orbit_init(&path->general, &path->dynamics, false);
    long_orbit_start(&path->general, point, path->depth + WORKING_BITS);
    return true;
}

static void path_end(Path *path)
{
    if (!path->dynamics.program) {
        fixed_end(&path->fixed);
        return;
    }
    long_state_destroy(&path->mark);
    long_orbit_destroy(&path->general);
    dynamics_close(&path->dynamics);
}

static void path_step(Path *path)
{
    if (path->dynamics.program)
        long_orbit_step(&path->general);
    else
        fixed_step(&path->fixed, path->depth + WORKING_BITS);
}

static Complex path_value(const Path *path)
{
    return floatexp_plain(path->dynamics.program ? long_state_value(&path->general.state, LONG_Z)
                                                 : fixed_value(&path->fixed));
}

static void path_mark(Path *path)
{
    path->marked_phase = path->general.phase;
    if (path->dynamics.program)
        long_state_copy(&path->mark, &path->general.state);
    else
        fixed_mark(&path->fixed);
}

static bool path_is_at_mark(Path *path, int bits)
{
    ComplexExp apart = path->dynamics.program ? long_state_apart(&path->general.state, &path->mark)
                                              : fixed_from_mark(&path->fixed);
    return apart.exponent < -path->depth - bits && path->marked_phase == path->general.phase;
}

static i64 least_period(Path *path, i64 multiple)
{
    path_mark(path);
    for (i64 period = 1; period < multiple; period++) {
        path_step(path);
        if (path_is_at_mark(path, SAME_POINT_BITS))
            return period;
    }
    return multiple;
}

/* Whether a short step that ends here is no convergence, as the kernels judge it. */
static bool path_is_repelled(const Path *path, Complex z)
{
    const Program *program = path->dynamics.program;
    if (!program || !program->traits.tests_attraction)
        return false;
    Dual c = {.value = floatexp_plain(long_state_value(&path->general.state, LONG_C))};
    Map map;
    map_open(&map, program);
    Complex slope = map_step(&map, (MapState){z, .derivatives = {{1, 0}}}, c).derivatives[0];
    map_close(&map);
    return complex_norm(slope) > 1;
}

bool point_orbit_compute(PointOrbit *orbit, const Progress *progress)
{
    Path path;
    orbit->count = -1;
    orbit->period = orbit->kept = 0;
    orbit->converges = false;
    if (!path_begin(&path, &orbit->view, &orbit->point))
        return false;
    double tolerance = view_tolerance(&orbit->view, 64);
    const Program *program = path.dynamics.program;
    double radius = program && program->traits.unbounded ? INFINITY : orbit->escape_radius;
    Complex before = {INFINITY, 0};
    i64 marked_at = 0;
    for (i64 n = 0; n <= i64_max(orbit->limit, MIN_SEARCH) && !progress_cancelled(progress); n++) {
        Complex z = path_value(&path);
        double norm = complex_norm(z);
        if (orbit->kept < POINT_ORBIT_POINTS && isfinite(norm))
            orbit->orbit[orbit->kept++] = (Offset){z.re, z.im};
        orbit->converges = isfinite(norm) &&
                           complex_norm(complex_subtract(z, before)) < tolerance * tolerance &&
                           !path_is_repelled(&path, z);
        before = z;
        if (!(norm <= radius * radius) || orbit->converges) {
            orbit->count = n <= orbit->limit ? n : -1;
            break;
        }
        if (marked_at > 0 && path_is_at_mark(&path, SETTLED_BITS)) {
            orbit->period = least_period(&path, n - marked_at);
            break;
        }
        if (n > 0 && (n & (n - 1)) == 0) {
            path_mark(&path);
            marked_at = n;
        }
        path_step(&path);
    }
    path_end(&path);
    return !progress_cancelled(progress);
}
