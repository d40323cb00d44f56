#include "deep/start.h"

#include "base/hash.h"
#include "base/util.h"
#include "deep/critical.h"
#include "deep/critical_exact.h"
#include "scene/parse.h"

#include <complex.h>
#include <string.h>

enum {
    SEARCH_BITS = 64,
    MOVES = 4,     /* in which a critical point is followed from one c to the next */
    MAX_ROOT = 64, /* the denominator of a power of c */
};

/* The first two are the anchors', and the third checks the form. All are exact in binary. */
static const Complex TRIED_C[] = {{0.875, 0}, {1.125, 0}, {1, 0.125}};

static bool draws_from(Map *map, Complex start)
{
    const int rounds = 3;
    MapState orbits[2] = {{.value = start}, {.value = start}};
    for (int step = 0; step < rounds * map->phases; step++) {
        for (int index = 0; index < 2; index++)
            orbits[index] = map_step(map, orbits[index], (Dual){.value = {0.3 + index * 0.2, 0.4}});
        if (!(complex_norm(orbits[0].value) < 1e18))
            return false;
        if (squared_distance(orbits[0].value, orbits[1].value) > 1e-20)
            return true;
    }
    return false;
}

/* Not if 0 is a pole, or if its orbit is the same for every c. */
static bool start_at_zero_draws(const Dynamics *dynamics)
{
    Map map;
    map_open(&map, dynamics->program);
    bool draws = draws_from(&map, complex_zero());
    map_close(&map);
    return draws;
}

/* A power such as z^c jumps only for some c, so several are tried. */
static bool jumps_at_start(const Dynamics *dynamics, bool *lands_on_c)
{
    static const Complex tried[] = {{0.3, 0.4}, {-0.4, 0.3}, {1.7, -1.3}, {-1.3, -1.7}, {-3, 3}};
    Map map;
    map_open(&map, dynamics->program);
    bool jumps = false;
    *lands_on_c = true;
    for (const Complex *c = tried; c < tried + LENGTH(tried); c++) {
        MapState start = map_step(&map, (MapState){.phase = PHASE_OF_START}, (Dual){.value = *c});
        jumps |= map_jumps_at(&map, start, *c);
        *lands_on_c &= complex_equal(map_step(&map, start, (Dual){.value = *c}).value, *c);
    }
    map_close(&map);
    return jumps;
}

bool dynamics_jumps_at_start(const Dynamics *dynamics)
{
    bool lands_on_c = false;
    return !dynamics->julia && jumps_at_start(dynamics, &lands_on_c);
}

/* Leaves the point in the orbit's z too. */
static bool polish(LongOrbit *orbit, Complex *z, Complex c, long bits)
{
    long_orbit_set_plain(orbit, *z, c);
    bool found = critical_point_polish(orbit, 0, bits) > 0;
    *z = floatexp_plain(long_state_value(&orbit->state, LONG_Z));
    return found;
}

static bool follow(LongOrbit *orbit, double complex *points, Complex z)
{
    for (int index = 0; index < LENGTH(TRIED_C); index++) {
        for (int move = index ? MOVES - 1 : 0; move >= 0; move--) {
            Complex back = complex_subtract(TRIED_C[int_max(index - 1, 0)], TRIED_C[index]);
            if (!polish(orbit, &z, complex_scale_add(back, (double)move / MOVES, TRIED_C[index]),
                        SEARCH_BITS))
                return false;
        }
        points[index] = z.re + z.im * I;
    }
    return true;
}

static bool fit_form(const double complex *points, CriticalStart *start)
{
    const double tolerance = 1e-9;
    for (int anchor = 0; anchor < START_ANCHORS; anchor++) {
        start->estimates[anchor][0] = creal(points[anchor]);
        start->estimates[anchor][1] = cimag(points[anchor]);
    }
    double first = TRIED_C[0].re, second = TRIED_C[1].re;
    double complex third = TRIED_C[2].re + TRIED_C[2].im * I;
    double complex slope = (points[1] - points[0]) / (second - first);
    if (cabs(points[0] + slope * (third - first) - points[2]) < tolerance) {
        snprintf(start->expression, sizeof start->expression, "%s",
                 cabs(slope) < tolerance ? "_a" : "_a+(_b-_a)*(4*c-3.5)");
        return true;
    }
    double power = log(cabs(points[1] / points[0])) / log(second / first);
    for (int root = 1; root <= MAX_ROOT && fabs(power) < MAX_ROOT; root++) {
        double whole = round(power * root);
        if (cabs(points[0] * cpow(third / first, whole / root) - points[2]) < tolerance) {
            snprintf(start->expression, sizeof start->expression, "_a*(c/0.875)^(%d/%d)",
                     (int)whole, root);
            return true;
        }
    }
    return false;
}

/* Nearer to 0 comes first, and then further right, and up. */
static double rank_of(Complex z)
{
    return sqrt(complex_norm(z)) - 1e-4 * z.re - 1e-6 * z.im;
}

static bool search(const Dynamics *dynamics, CriticalStart *start)
{
    Map map;
    map_open(&map, dynamics->program);
    LongOrbit orbit;
    long_orbit_init(&orbit, dynamics, true);
    Complex found[MAX_CRITICAL_POINTS];
    int count = critical_points_find(&map, TRIED_C[0], complex_zero(), found);
    double best = INFINITY;
    for (Complex *z = found; z < found + count; z++) {
        double complex points[LENGTH(TRIED_C)];
        CriticalStart fitted;
        if (polish(&orbit, z, TRIED_C[0], SEARCH_BITS) && rank_of(*z) < best &&
            draws_from(&map, *z) && follow(&orbit, points, *z) && fit_form(points, &fitted)) {
            best = rank_of(*z);
            *start = fitted;
        }
    }
    long_orbit_destroy(&orbit);
    map_close(&map);
    return isfinite(best);
}

static void exact_anchor(const Dynamics *dynamics, int anchor, int part, mpfr_t value)
{
    Dynamics plain = {.view = dynamics->view};
    Error none; /* it has been opened so before */
    dynamics_compile(&plain, "0", false, &none);
    LongOrbit orbit;
    long_orbit_init(&orbit, &plain, true);
    const double *estimate = dynamics->critical.estimates[anchor];
    polish(&orbit, &(Complex){estimate[0], estimate[1]}, TRIED_C[anchor], mpfr_get_prec(value));
    mpfr_set(value, orbit.state.numbers[LONG_Z + part], MPFR_RNDN);
    long_orbit_destroy(&orbit);
    dynamics_close(&plain);
}

/* The one nearest to 0 whose orbit depends on c. It must be a constant, a power of c, or linear in
 * c. The search takes milliseconds, and each frame asks again. */
static bool start_find_critical(const Dynamics *dynamics, CriticalStart *start)
{
    static _Thread_local struct {
        uint64_t key;
        bool found;
        CriticalStart start;
    } last;
    const Program *program = dynamics->program;
    uint64_t key = hash_bytes(program_hash(program, false, false), program->uniforms,
                              (size_t)program->uniform_count * sizeof *program->uniforms);
    if (key != last.key)
        last.found = search(dynamics, &last.start);
    last.key = key;
    *start = last.start;
    start->anchor = exact_anchor;
    return last.found;
}

bool dynamics_open(Dynamics *dynamics, const View *view, Error *error)
{
    *dynamics = (Dynamics){.view = view};
    if (!dynamics_compile(dynamics, "0", false, error))
        return false;
    if (view->julia) {
        dynamics->julia = !dynamics->program->parsed.uses_pixel;
        return dynamics->julia || dynamics_compile(dynamics, "pixel", true, error);
    }
    char given[MAX_START_BYTES + 1];
    snprintf(given, sizeof given, "%s", view->start[0] ? view->start : dynamics->named.start);
    bool critical = parse_is_word(given, "critical");
    if (given[0] && !critical)
        return dynamics_compile(dynamics, given, false, error);
    bool lands_on_c = false;
    bool jumps = jumps_at_start(dynamics, &lands_on_c);
    if (!jumps && (!critical || dynamics->program->traits.centred) && start_at_zero_draws(dynamics))
        return true;
    /* From c, such a formula has the same orbits as from 0. */
    bool skips_jump = jumps && lands_on_c && !critical;
    if (!skips_jump && start_find_critical(dynamics, &dynamics->critical))
        return dynamics_compile(dynamics, dynamics->critical.expression, false, error);
    if (!critical)
        return dynamics_compile(dynamics, "c", false, error);
    dynamics_close(dynamics);
    return REFUSE(error,
                  "--start critical: no critical point was found that is a constant, a power "
                  "of c or linear in c; give the start as an expression");
}

bool dynamics_check(const View *view, Error *error)
{
    Dynamics dynamics = {0};
    bool ok = view_is_quadratic(view) || dynamics_open(&dynamics, view, error);
    dynamics_close(&dynamics);
    return ok;
}
