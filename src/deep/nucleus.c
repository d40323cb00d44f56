/* A centre of period n is a root of z_n(c). From a point c, Newton's step z_n / z_n' estimates how
 * far the nearest one is. Each n that brings it nearer than any before is a candidate. */
#include "deep/nucleus.h"

#include "base/util.h"
#include "deep/fixed.h"

#include <math.h>

enum {
    MOST_PERIOD = 20000000,
    MOST_STARTS = 100,
    MOST_CANDIDATES = 40, /* from each */
    MOST_NEWTON_STEPS = 64,
    GUARD_BITS = 96,
    SETTLED_OCTAVES = 36, /* the last step, below the copy's size */
    LEAST_DESCENT = 2,    /* octaves: a larger copy is the one already on the screen */
};

/* The orbit of 0, with its first two derivatives by c and by z_1. */
typedef struct {
    FixedOrbit fixed;
    long bits;
    int n;
    Wide z, by_c, by_cc, by_z, by_zc;
    double nearest; /* log2 of the least Newton step before this one */
} Walk;

static Wide wide_divide(Wide a, Wide b)
{
    b = wide_normal(b);
    Complex inverse =
        complex_scale(complex_conjugate(b.mantissa), 1 / fmax(complex_norm(b.mantissa), 1));
    return wide_normal(wide_multiply(a, (Wide){inverse, -b.exponent}));
}

static double newton_distance(const Walk *walk)
{
    return wide_log2(walk->z) - wide_log2(walk->by_c);
}

static void walk_begin(Walk *walk, const Point *c, double depth)
{
    *walk = (Walk){.bits = (long)fmax(depth, 0) + GUARD_BITS, .n = 1, .nearest = INFINITY};
    fixed_begin(&walk->fixed, FORMULA_QUADRATIC, NULL, c, walk->bits);
    fixed_step(&walk->fixed, walk->bits);
    walk->z = fixed_value(&walk->fixed);
    walk->by_c = walk->by_z = wide_make(1, 0, 0);
    walk->by_cc = walk->by_zc = wide_zero();
}

/* Returns false once the orbit has escaped. */
static bool walk_step(Walk *walk)
{
    walk->nearest = fmin(walk->nearest, newton_distance(walk));
    Wide z = wide_twice(walk->z);
    Wide slope = wide_twice(walk->by_c);
    walk->by_zc = wide_fma(z, walk->by_zc, wide_multiply(slope, walk->by_z));
    walk->by_cc = wide_fma(z, walk->by_cc, wide_multiply(slope, walk->by_c));
    walk->by_z = wide_normal(wide_multiply(z, walk->by_z));
    walk->by_c = wide_fma(z, walk->by_c, wide_make(1, 0, 0));
    fixed_step(&walk->fixed, walk->bits);
    walk->z = fixed_value(&walk->fixed);
    walk->n++;
    return walk->z.exponent < 16;
}

/* The copy is the whole set times this. */
static Wide copy_scale(const Walk *walk)
{
    return wide_divide(wide_make(1, 0, 0), wide_multiply(walk->by_z, walk->by_c));
}

/* A measure of a component's shape that is near 0 for a cardioid, and near 1 for a disc. */
static bool is_cardioid(const Walk *walk)
{
    Wide bend = wide_add(wide_divide(walk->by_cc, wide_twice(walk->by_c)),
                         wide_divide(walk->by_zc, walk->by_z));
    return wide_log2(wide_multiply(bend, copy_scale(walk))) < -1;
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
    decimal_clear(&step);
}

/* The derivative has only a double's digits, so each step gains about 40 bits. */
static bool converge(View *view, int period, Wide *scale, Progress *progress)
{
    double start = view_depth(view);
    double depth = start;
    double previous = INFINITY;
    for (int stalls = 0; stalls < MOST_NEWTON_STEPS && depth < MOST_ZOOM_POWER * log2(10);) {
        Walk walk;
        walk_begin(&walk, &view->center, depth + SETTLED_OCTAVES);
        while (walk.n < period && !progress_cancelled(progress) && walk_step(&walk)) {
        }
        fixed_end(&walk.fixed);
        if (walk.n < period || walk.nearest < newton_distance(&walk) + 1)
            return false; /* it escaped, or is heading for a lower period */
        *scale = copy_scale(&walk);
        double distance = newton_distance(&walk);
        bool precise = -wide_log2(*scale) < depth + SETTLED_OCTAVES;
        depth = -wide_log2(*scale);
        if (precise && distance < -depth - SETTLED_OCTAVES)
            return is_cardioid(&walk);
        Wide step = wide_divide(walk.z, walk.by_c);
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
    const double most_heights_away = 2;
    View found;
    view_init(&found);
    view_copy(&found, view);
    point_copy(&found.center, start);
    Wide scale = wide_zero();
    bool good = converge(&found, period, &scale, progress);
    Offset away = view_offset_of(view, &found.center);
    good = good && -wide_log2(scale) > view_depth(view) + LEAST_DESCENT &&
           hypot(away.x, away.y) < most_heights_away;
    if (good) {
        /* Framed as the whole set is at home, with room for what surrounds it. */
        view_set_depth(&found, -wide_log2(scale) - 0.5);
        Offset turn = view_turn(&found);
        Offset tail = offset_multiply((Offset){scale.mantissa.re, scale.mantissa.im},
                                      (Offset){turn.x, -turn.y});
        double heights = -0.1 / hypot(tail.x, tail.y);
        view_point_at(&found, (Offset){tail.x * heights, tail.y * heights}, &found.center);
        view_copy(view, &found);
    }
    view_clear(&found);
    return good;
}

static bool search_from(View *view, Offset offset, int *period, Progress *progress)
{
    double radius = 1 - view_depth(view);
    Point start;
    point_init(&start);
    view_point_at(view, offset, &start);
    Walk walk;
    walk_begin(&walk, &start, 2 * view_depth(view));
    bool found = false;
    for (int tried = 0; !found && tried < MOST_CANDIDATES && walk.n < MOST_PERIOD &&
                        walk.by_z.exponent > -walk.bits && !progress_cancelled(progress) &&
                        walk_step(&walk);) {
        if (newton_distance(&walk) < fmin(radius, walk.nearest)) {
            found = try_period(view, &start, walk.n, progress);
            tried++;
        }
    }
    *period = walk.n;
    fixed_end(&walk.fixed);
    point_clear(&start);
    return found;
}

/* A start inside the set, or far from it, may find nothing; so the starts spiral outwards. */
bool nucleus_find(View *view, int *period, Progress *progress, Error *error)
{
    const double golden_angle = PI * (3 - sqrt(5));
    if (view->formula.code != FORMULA_QUADRATIC)
        return REFUSE(error, "the search for small copies knows only z^2+c");
    for (int start = 0; start < MOST_STARTS && !progress_cancelled(progress); start++) {
        double reach = 0.6 * start / MOST_STARTS;
        Offset offset = {reach * cos(start * golden_angle), reach * sin(start * golden_angle)};
        if (search_from(view, offset, period, progress))
            return true;
    }
    return FAIL(error, "no smaller copy was found here; bring the edge of the set into view");
}
