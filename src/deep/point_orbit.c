#include "deep/point_orbit.h"

#include "deep/fixed_point.h"
#include "formula/graph.h"

#include <math.h>

/* In bits below the view's height. */
enum {
    WORKING_BITS = 96,
    SETTLED_BITS = 48,
    SAME_POINT_BITS =
        24,             /* looser, or an orbit that spirals in would seem to have a longer period */
    MIN_SEARCH = 20000, /* steps in which to look for a cycle, however low the limit */
};

/* A built-in formula is followed in fixed point, and a typed one in fp64. */
typedef struct {
    bool typed;
    long depth;
    FixedOrbit fixed;
    Tape tape;
    double z[TAPE_OUTPUTS], c[TAPE_OUTPUTS];
    Complex mark;
} Path;

static void path_begin(Path *path, const View *view, const Point *point)
{
    const Point *c = view->julia ? &view->c : point;
    int code = view->formula.code;
    *path = (Path){
        .typed = code == FORMULA_TYPED,
        .z = {view->julia ? decimal_to_double(&point->re) : 0,
              view->julia ? decimal_to_double(&point->im) : 0},
        .c = {decimal_to_double(&c->re), decimal_to_double(&c->im)},
    };
    if (path->typed) {
        formula_tape(&view->formula, false, &path->tape);
        return;
    }
    path->depth = (long)fmax(view_depth(view), 0) * (view->julia ? built_in_degree(code) : 1);
    fixed_begin(&path->fixed, code, view->julia ? point : NULL, c, path->depth + WORKING_BITS);
}

static void path_step(Path *path)
{
    if (path->typed)
        tape_run(&path->tape, path->z, path->c, NULL);
    else
        fixed_step(&path->fixed, path->depth + WORKING_BITS);
}

static Complex path_value(const Path *path)
{
    return path->typed ? complex_make(path->z[0], path->z[1])
                       : floatexp_in_units(fixed_value(&path->fixed), 0);
}

static void path_mark(Path *path)
{
    if (path->typed)
        path->mark = path_value(path);
    else
        fixed_mark(&path->fixed);
}

static bool path_is_at_mark(Path *path, int bits)
{
    ComplexExp apart = path->typed
                           ? floatexp_from(complex_scale_add(path->mark, -1, path_value(path)), 0)
                           : fixed_from_mark(&path->fixed);
    return apart.exponent < -path->depth - bits;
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

bool point_orbit_compute(PointOrbit *orbit, const Progress *progress)
{
    Path path;
    path_begin(&path, &orbit->view, &orbit->point);
    orbit->count = -1;
    orbit->period = orbit->kept = 0;
    i64 marked_at = 0;
    for (i64 n = 0; n <= i64_max(orbit->limit, MIN_SEARCH) && !progress_cancelled(progress); n++) {
        Complex z = path_value(&path);
        double norm = complex_norm(z);
        if (orbit->kept < POINT_ORBIT_POINTS && isfinite(norm))
            orbit->orbit[orbit->kept++] = (Offset){z.re, z.im};
        if (!(norm <= orbit->escape_radius * orbit->escape_radius)) {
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
    if (!path.typed)
        fixed_end(&path.fixed);
    return !progress_cancelled(progress);
}
