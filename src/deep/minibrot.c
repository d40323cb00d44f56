/* A nucleus of period n is a root of z_n(c). From a point c, Newton's step z_n / z_n' estimates how
 * far the nearest one is. Each n that brings it nearer than any before is a candidate. */
#include "deep/minibrot.h"

#include "base/util.h"
#include "deep/fixed_point.h"

#include <math.h>

enum {
    MAX_PERIOD = 20000000,
    MAX_STARTS = 100,
    MAX_CANDIDATES = 40, /* from each start */
    MAX_NEWTON_STEPS = 64,
    GUARD_BITS = 96,
    SETTLED_OCTAVES = 36, /* the last step, below the minibrot's size */
    MIN_DESCENT = 2,      /* octaves: a larger minibrot is the one already on the screen */
};

/* The orbit of 0, with its first two derivatives by c and by z_1. */
typedef struct {
    FixedOrbit fixed;
    long bits;
    int n;
    ComplexExp z, by_c, by_cc, by_z, by_zc;
    double nearest; /* log2 of the least Newton step before this one */
} NewtonOrbit;

static ComplexExp floatexp_divide(ComplexExp a, ComplexExp b)
{
    b = floatexp_normal(b);
    Complex inverse =
        complex_scale(complex_conjugate(b.mantissa), 1 / fmax(complex_norm(b.mantissa), 1));
    return floatexp_normal(floatexp_multiply(a, floatexp_of(inverse, -b.exponent)));
}

static double newton_distance(const NewtonOrbit *orbit)
{
    return floatexp_log2(orbit->z) - floatexp_log2(orbit->by_c);
}

static void newton_orbit_begin(NewtonOrbit *orbit, const Point *c, double depth)
{
    *orbit = (NewtonOrbit){.bits = (long)fmax(depth, 0) + GUARD_BITS, .n = 1, .nearest = INFINITY};
    fixed_begin(&orbit->fixed, FORMULA_QUADRATIC, NULL, c, orbit->bits);
    fixed_step(&orbit->fixed, orbit->bits);
    orbit->z = fixed_value(&orbit->fixed);
    orbit->by_c = orbit->by_z = floatexp_make(1, 0, 0);
    orbit->by_cc = orbit->by_zc = floatexp_zero();
}

/* Returns false once the orbit has escaped. */
static bool newton_orbit_step(NewtonOrbit *orbit)
{
    orbit->nearest = fmin(orbit->nearest, newton_distance(orbit));
    ComplexExp z = floatexp_twice(orbit->z);
    ComplexExp derivative = floatexp_twice(orbit->by_c);
    orbit->by_zc = floatexp_fma(z, orbit->by_zc, floatexp_multiply(derivative, orbit->by_z));
    orbit->by_cc = floatexp_fma(z, orbit->by_cc, floatexp_multiply(derivative, orbit->by_c));
    orbit->by_z = floatexp_normal(floatexp_multiply(z, orbit->by_z));
    orbit->by_c = floatexp_fma(z, orbit->by_c, floatexp_make(1, 0, 0));
    fixed_step(&orbit->fixed, orbit->bits);
    orbit->z = fixed_value(&orbit->fixed);
    orbit->n++;
    return orbit->z.exponent < 16;
}

/* The size estimate: the minibrot is the whole set times this. */
static ComplexExp minibrot_scale(const NewtonOrbit *orbit)
{
    return floatexp_divide(floatexp_make(1, 0, 0), floatexp_multiply(orbit->by_z, orbit->by_c));
}

/* A measure of a component's shape that is near 0 for a cardioid, and near 1 for a disc. */
static bool is_cardioid(const NewtonOrbit *orbit)
{
    ComplexExp bend = floatexp_add(floatexp_divide(orbit->by_cc, floatexp_twice(orbit->by_c)),
                                   floatexp_divide(orbit->by_zc, orbit->by_z));
    return floatexp_log2(floatexp_multiply(bend, minibrot_scale(orbit))) < -1;
}

static void subtract_part(Decimal *from, double mantissa, int exponent, long last_place)
{
    MPFR_DECL_INIT(part, 64);
    mpfr_set_d(part, mantissa, MPFR_RNDN);
    mpfr_mul_2si(part, part, exponent, MPFR_RNDN);
    Decimal step;
    decimal_init(&step);
    decimal_from_mpfr(&step, part, last_place);
    decimal_add(from, from, -1, &step);
    decimal_destroy(&step);
}

/* The derivative has only a double's digits, so each step gains about 40 bits. */
static bool find_nucleus(View *view, int period, ComplexExp *scale, Progress *progress)
{
    double start = view_depth(view);
    double depth = start;
    double previous = INFINITY;
    for (int stalls = 0; stalls < MAX_NEWTON_STEPS && depth < MAX_ZOOM_POWER * log2(10);) {
        NewtonOrbit orbit;
        newton_orbit_begin(&orbit, &view->center, depth + SETTLED_OCTAVES);
        while (orbit.n < period && !progress_cancelled(progress) && newton_orbit_step(&orbit)) {
        }
        fixed_end(&orbit.fixed);
        if (orbit.n < period || orbit.nearest < newton_distance(&orbit) + 1)
            return false; /* it escaped, or is heading for a lower period */
        *scale = minibrot_scale(&orbit);
        double distance = newton_distance(&orbit);
        bool precise = -floatexp_log2(*scale) < depth + SETTLED_OCTAVES;
        depth = -floatexp_log2(*scale);
        if (precise && distance < -depth - SETTLED_OCTAVES)
            return is_cardioid(&orbit);
        ComplexExp step = floatexp_divide(orbit.z, orbit.by_c);
        long last_place = -(long)((fmax(depth, start) + 2 * SETTLED_OCTAVES) / log2(10));
        subtract_part(&view->center.re, step.mantissa.re, step.exponent, last_place);
        subtract_part(&view->center.im, step.mantissa.im, step.exponent, last_place);
        stalls += distance > previous - 8;
        previous = distance;
        progress_report(progress,
                        clamp((-distance - start) / (depth + SETTLED_OCTAVES - start), 0, 1));
    }
    return false;
}

static bool try_period(View *view, const Point *start, int period, Progress *progress)
{
    const double max_heights_away = 2;
    View found;
    view_init(&found);
    view_copy(&found, view);
    point_copy(&found.center, start);
    ComplexExp scale = floatexp_zero();
    bool ok = find_nucleus(&found, period, &scale, progress);
    Offset away = view_offset_of(view, &found.center);
    ok = ok && -floatexp_log2(scale) > view_depth(view) + MIN_DESCENT &&
         hypot(away.x, away.y) < max_heights_away;
    if (ok) {
        /* Framed as the whole set is at home, with room for what surrounds it. */
        view_set_depth(&found, -floatexp_log2(scale) - 0.5);
        Offset tail =
            matrix_apply(view_to_screen(&found), (Offset){scale.mantissa.re, scale.mantissa.im});
        double heights = -0.1 / hypot(scale.mantissa.re, scale.mantissa.im);
        view_point_at(&found, (Offset){tail.x * heights, tail.y * heights}, &found.center);
        view_copy(view, &found);
    }
    view_destroy(&found);
    return ok;
}

static bool find_period_from(View *view, Offset offset, int *period, Progress *progress)
{
    double radius = 1 - view_depth(view);
    Point start;
    point_init(&start);
    view_point_at(view, offset, &start);
    NewtonOrbit orbit;
    newton_orbit_begin(&orbit, &start, 2 * view_depth(view));
    bool found = false;
    for (int tried = 0; !found && tried < MAX_CANDIDATES && orbit.n < MAX_PERIOD &&
                        orbit.by_z.exponent > -orbit.bits && !progress_cancelled(progress) &&
                        newton_orbit_step(&orbit);) {
        if (newton_distance(&orbit) < fmin(radius, orbit.nearest)) {
            found = try_period(view, &start, orbit.n, progress);
            tried++;
        }
    }
    *period = orbit.n;
    fixed_end(&orbit.fixed);
    point_destroy(&start);
    return found;
}

/* A start inside the set, or far from it, may find nothing; so the starts spiral outwards. */
bool minibrot_find(View *view, int *period, Progress *progress, Error *error)
{
    const double golden_angle = PI * (3 - sqrt(5));
    if (view->formula.code != FORMULA_QUADRATIC)
        return REFUSE(error, "the search for minibrots knows only z^2+c");
    for (int start = 0; start < MAX_STARTS && !progress_cancelled(progress); start++) {
        double reach = 0.6 * start / MAX_STARTS;
        Offset offset = {reach * cos(start * golden_angle), reach * sin(start * golden_angle)};
        if (find_period_from(view, offset, period, progress))
            return true;
    }
    return FAIL(error, "no smaller copy was found here; bring the edge of the set into view");
}
