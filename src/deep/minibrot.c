/* A nucleus of period n is a root of z_n(c) - z_0(c). From a point c, Newton's step estimates how
 * far the nearest one is. Each n that brings it nearer than any before is a candidate. The size and
 * the skew are estimated as Claude Heiland-Allen does. */
#include "deep/minibrot.h"

#include "base/util.h"
#include "deep/nucleus_orbit.h"
#include "deep/start.h"

#include <math.h>

enum {
    MAX_PERIOD = 20000000,
    MAX_FORMULA_PERIOD = 1000000,
    MAX_STARTS = 100,
    NEAR_STARTS = 6,
    MAX_CANDIDATES = 40, /* from each start */
    MAX_NEWTON_STEPS = 64,
    GUARD_BITS = 96,
    SETTLED_OCTAVES = 36, /* the last step, below the minibrot's size */
    SHAPE_OCTAVES = 10,   /* below that size, the step from which its shape is judged */
    MIN_DESCENT = 2,      /* octaves: a larger minibrot is the one already on the screen */
};

static const double NEAR_ENOUGH = 0.08; /* heights from the pointer */

typedef struct {
    Offset near;
    double fraction;
    View *best;
    double best_away;
    int best_period; /* 0 until one is found */
    Dynamics dynamics;
    Progress *progress;
    CriticalForm form;
    int period;
    /* Of the orbit at that period, from the latest estimate of the nucleus: */
    ComplexExp from_start;
    Factor by_c, by_z;
    double nearest; /* log2 of the least Newton step at a lower period */
} Search;

static double newton_distance(ComplexExp from_start, Factor by_c)
{
    return by_c.mirrored.exponent == FLOATEXP_ZERO
               ? floatexp_log2(from_start) - floatexp_log2(by_c.straight)
               : floatexp_log2(factor_apply(factor_inverse(by_c), from_start));
}

/* Returns false if the orbit escapes first. */
static bool follow_period(Search *search, const Point *c, double depth)
{
    NucleusOrbit orbit;
    nucleus_orbit_begin(&orbit, &search->dynamics, &search->form, c,
                        (long)fmax(depth, 0) + GUARD_BITS);
    search->nearest = INFINITY;
    bool inside = true;
    while (inside && orbit.n < search->period) {
        if (nucleus_orbit_in_phase(&orbit))
            search->nearest = fmin(search->nearest, newton_distance(orbit.from_start, orbit.by_c));
        inside = nucleus_orbit_step(&orbit) && !progress_cancelled(search->progress);
    }
    search->from_start = orbit.from_start;
    search->by_c = orbit.by_c;
    search->by_z = orbit.by_z;
    nucleus_orbit_end(&orbit);
    return inside;
}

/* log2 of the zoom by which the minibrot is smaller than the set of z^degree + c. */
static double minibrot_depth(const Search *search)
{
    double gain = factor_scale(search->by_z) + floatexp_log2(search->form.coefficient);
    return gain / (search->form.degree - 1) + factor_scale(search->by_c);
}

static void move_part(Decimal *part, double mantissa, int exponent, long last_place)
{
    MPFR_DECL_INIT(amount, 64);
    mpfr_set_d(amount, mantissa, MPFR_RNDN);
    mpfr_mul_2si(amount, amount, exponent, MPFR_RNDN);
    Decimal step;
    decimal_init(&step);
    decimal_from_mpfr(&step, amount, last_place);
    decimal_add(part, part, 1, &step);
    decimal_destroy(&step);
}

static void move_point(Point *point, ComplexExp by, double depth)
{
    long last_place = -(long)((depth + 2 * SETTLED_OCTAVES) / log2(10));
    move_part(&point->re, by.mantissa.re, by.exponent, last_place);
    move_part(&point->im, by.mantissa.im, by.exponent, last_place);
}

/* after before^-1, less 1 */
static Factor relative_change(Factor before, Factor after)
{
    return factor_compose(true, after, factor_inverse(before), factor_of(floatexp_make(-1, 0, 0)));
}

/* Across a minibrot the derivatives hardly change, but across a disc on the side of a larger part
 * they change by as much as they are. */
static bool is_cardioid(const Search *search, const Point *nucleus)
{
    double depth = minibrot_depth(search);
    Point beside;
    point_init(&beside);
    point_copy(&beside, nucleus);
    int exponent = (int)floor(factor_scale(search->by_c) - depth) - SHAPE_OCTAVES;
    move_point(&beside,
               factor_apply(factor_inverse(search->by_c), floatexp_make(1, 0.25, exponent)), depth);
    Search there = *search;
    bool inside = follow_period(&there, &beside, depth + SETTLED_OCTAVES);
    point_destroy(&beside);
    Factor of_z = relative_change(search->by_z, there.by_z);
    Factor of_c = relative_change(search->by_c, there.by_c);
    ComplexExp bend = floatexp_add(floatexp_scale(of_c.straight, 0.5),
                                   floatexp_scale(of_z.straight, 1 / (search->form.degree - 1)));
    return inside && floatexp_log2(bend) - exponent + factor_scale(search->by_c) - depth < -1;
}

/* The derivative has only a double's digits, so each step gains about 40 bits. */
static bool find_nucleus(Search *search, View *view)
{
    double start = view_depth(view);
    double depth = start;
    double previous = INFINITY;
    for (int stalls = 0; stalls < MAX_NEWTON_STEPS && depth < MAX_ZOOM_POWER * log2(10);) {
        if (!follow_period(search, &view->center, depth + SETTLED_OCTAVES))
            return false;
        double distance = newton_distance(search->from_start, search->by_c);
        if (!(search->nearest >= distance + 1) || distance > 8 - start)
            return false; /* it is heading for a lower period, or far away */
        bool precise = minibrot_depth(search) < depth + SETTLED_OCTAVES;
        depth = minibrot_depth(search);
        if (precise && distance < -depth - SETTLED_OCTAVES)
            return is_cardioid(search, &view->center);
        ComplexExp step = factor_apply(factor_inverse(search->by_c), search->from_start);
        move_point(&view->center, floatexp_scale(step, -1), fmax(depth, start));
        stalls += distance > previous - 8;
        previous = distance;
        progress_report(search->progress,
                        clamp((-distance - start) / (depth + SETTLED_OCTAVES - start), 0, 1));
    }
    return false;
}

/* The inverse of by_c takes the copy to the plane. It lengthens most the direction in which its two
 * terms agree. */
static void undo_skew(View *view, Factor by_c)
{
    Factor to_plane = factor_inverse(by_c);
    Complex straight = floatexp_in_units(
        to_plane.straight, int_max(to_plane.straight.exponent, to_plane.mirrored.exponent));
    Complex mirrored = floatexp_in_units(
        to_plane.mirrored, int_max(to_plane.straight.exponent, to_plane.mirrored.exponent));
    double a = sqrt(complex_norm(straight)), b = sqrt(complex_norm(mirrored));
    double stretch = round(fmin(sqrt((a + b) / fabs(a - b)), MAX_STRETCH) * 1e4) / 1e4;
    double axis = (atan2(straight.im, straight.re) + atan2(mirrored.im, mirrored.re)) * 90 / PI;
    view->stretch = stretch;
    view->stretch_angle = stretch == 1 ? 0 : round((axis - view->rotate) * 1e9) / 1e9;
}

/* Framed as the whole set is at home, with room for what surrounds it. A square's copy lies mostly
 * to one side of its nucleus. */
static void frame(const Search *search, View *view)
{
    undo_skew(view, search->by_c);
    view_set_depth(view, minibrot_depth(search) - 0.5);
    if (search->form.degree != 2)
        return;
    Factor gain = factor_product(search->by_z, factor_of(search->form.coefficient));
    Complex tail = factor_apply(factor_inverse(search->by_c),
                                factor_apply(factor_inverse(gain), floatexp_one()))
                       .mantissa;
    Offset away = matrix_apply(view_to_screen(view), (Offset){tail.re, tail.im});
    double heights = -0.1 / hypot(away.x, away.y);
    view_point_at(view, (Offset){away.x * heights, away.y * heights}, &view->center);
}

/* Keeps the minibrot if it is the nearest so far. */
static void try_period(Search *search, const View *view, const Point *start)
{
    const double max_heights_away = 2;
    View found;
    view_init(&found);
    view_copy(&found, view);
    point_copy(&found.center, start);
    bool ok = find_nucleus(search, &found);
    Offset at = view_offset_of(view, &found.center);
    double descent = ok ? minibrot_depth(search) - view_depth(view) : 0;
    double away = hypot(at.x - search->near.x, at.y - search->near.y);
    if (descent > MIN_DESCENT && hypot(at.x, at.y) < max_heights_away && away < search->best_away) {
        if (search->fraction < 1)
            view_set_depth(&found, view_depth(view) + search->fraction * (descent - 0.5));
        else
            frame(search, &found);
        view_copy(search->best, &found);
        search->best_away = away;
        search->best_period = search->period;
    }
    view_destroy(&found);
}

static void search_from(Search *search, const View *view, Offset offset)
{
    double nearest = 1 - view_depth(view) + log2(view_elongation(view));
    Point start;
    point_init(&start);
    view_point_at(view, offset, &start);
    search->form = critical_form_at(&search->dynamics, &start);
    NucleusOrbit orbit;
    nucleus_orbit_begin(&orbit, &search->dynamics, &search->form, &start,
                        (long)fmax(2 * view_depth(view), 0) + GUARD_BITS);
    int max_period = search->dynamics.program ? MAX_FORMULA_PERIOD : MAX_PERIOD;
    for (int tried = 0; search->best_away > NEAR_ENOUGH && search->form.degree > 1 &&
                        tried < MAX_CANDIDATES && orbit.n < max_period &&
                        factor_stretch(true, orbit.by_z) > (double)-orbit.bits &&
                        !progress_cancelled(search->progress);) {
        double distance = nucleus_orbit_in_phase(&orbit)
                              ? newton_distance(orbit.from_start, orbit.by_c)
                              : INFINITY;
        if (distance < nearest && orbit.n > 1 && orbit.n != search->best_period) {
            search->period = orbit.n;
            try_period(search, view, &start);
            tried++;
        }
        nearest = fmin(nearest, distance);
        if (!nucleus_orbit_step(&orbit))
            break;
    }
    nucleus_orbit_end(&orbit);
    point_destroy(&start);
}

/* A start inside the set, or far from it, may find nothing; so the starts spiral outwards. The
 * lowest period may lie far off, as a view's central minibrot does, and then a few more are tried.
 */
static bool search_around(Search *search, const View *view, Error *error)
{
    const double golden_angle = PI * (3 - sqrt(5));
    if (search->dynamics.program && search->dynamics.program->traits.has_w)
        return REFUSE(
            error, "a formula with a second variable has no critical point, and so no minibrots");
    for (int start = 0; start < (search->best_period ? NEAR_STARTS : MAX_STARTS) &&
                        search->best_away > NEAR_ENOUGH && !progress_cancelled(search->progress);
         start++) {
        double reach = 0.6 * start / MAX_STARTS;
        search_from(search, view,
                    (Offset){search->near.x + reach * cos(start * golden_angle),
                             search->near.y + reach * sin(start * golden_angle)});
    }
    if (search->best_period)
        return true;
    return search->form.degree > 1
               ? FAIL(error, "no smaller copy was found here; bring the edge of the set into view")
               : REFUSE(
                     error,
                     "minibrots need orbits that start at a critical point; try --start critical");
}

bool minibrot_find(View *view, Offset near, double fraction, int *period, Progress *progress,
                   Error *error)
{
    if (view->julia)
        return REFUSE(error, "minibrots lie in the parameter plane, and this is a Julia set");
    View best;
    view_init(&best);
    Search search = {.progress = progress,
                     .near = near,
                     .fraction = fraction,
                     .best = &best,
                     .best_away = INFINITY};
    bool ok = (view_is_quadratic(view) || dynamics_open(&search.dynamics, view, error)) &&
              search_around(&search, view, error);
    if (ok)
        view_copy(view, &best);
    view_destroy(&best);
    *period = search.best_period;
    dynamics_close(&search.dynamics);
    return ok;
}
