#include "deep/nucleus_orbit.h"

#include "deep/critical.h"
#include "deep/critical_exact.h"

enum {
    ESCAPED_EXPONENT = 16,
    FORM_BITS = 2048,
    FORM_OCTAVES = 24,
};

static void step_general(NucleusOrbit *orbit)
{
    LongOrbit *general = &orbit->general;
    long_orbit_step(general);
    orbit->from_start = long_state_apart(&general->state, &orbit->start);
    orbit->z_by_c = factor_compose(true, general->by_z, orbit->z_by_c, general->by_c);
    orbit->by_c =
        factor_compose(true, factor_of(floatexp_make(-1, 0, 0)), orbit->start_by_c, orbit->z_by_c);
    orbit->by_z = factor_product(general->by_z, orbit->by_z);
}

static void step_quadratic(NucleusOrbit *orbit)
{
    ComplexExp slope = floatexp_twice(orbit->from_start);
    orbit->by_z.straight = floatexp_normal(floatexp_multiply(slope, orbit->by_z.straight));
    orbit->by_c.straight = floatexp_fma(slope, orbit->by_c.straight, floatexp_one());
    fixed_step(&orbit->fixed, orbit->bits);
    orbit->from_start = fixed_value(&orbit->fixed);
}

bool nucleus_orbit_step(NucleusOrbit *orbit)
{
    (orbit->dynamics->program ? step_general : step_quadratic)(orbit);
    orbit->n++;
    return orbit->from_start.exponent < ESCAPED_EXPONENT;
}

static void start_at_critical_point(LongOrbit *orbit, const CriticalForm *form, const Point *c,
                                    long bits)
{
    long_orbit_start(orbit, c, bits);
    if (!form->precedes_start)
        return;
    mpfr_set_d(orbit->state.numbers[LONG_Z], form->estimate.re, MPFR_RNDN);
    mpfr_set_d(orbit->state.numbers[LONG_Z + 1], form->estimate.im, MPFR_RNDN);
    critical_point_polish(orbit, 0, bits);
}

void nucleus_orbit_begin(NucleusOrbit *orbit, const Dynamics *dynamics, const CriticalForm *form,
                         const Point *c, long bits)
{
    const Factor zero = factor_of(floatexp_zero());
    *orbit = (NucleusOrbit){dynamics, .bits = bits, .from_start = floatexp_zero(), .by_c = zero,
                            .by_z = zero};
    if (dynamics->program) {
        long_orbit_init(&orbit->general, dynamics, true);
        start_at_critical_point(&orbit->general, form, c, bits);
        long_state_init(&orbit->start);
        long_state_copy(&orbit->start, &orbit->general.state);
        orbit->z_by_c = orbit->start_by_c = orbit->general.by_c;
    } else {
        fixed_begin(&orbit->fixed, NULL, c, bits);
    }
    nucleus_orbit_step(orbit);
    orbit->by_z = factor_of(floatexp_one());
}

void nucleus_orbit_end(NucleusOrbit *orbit)
{
    if (orbit->dynamics->program) {
        long_state_destroy(&orbit->start);
        long_orbit_destroy(&orbit->general);
    } else {
        fixed_end(&orbit->fixed);
    }
}

/* From the first step at two small distances from the start. */
static void measure_form(const Dynamics *dynamics, const Point *c, CriticalForm *form)
{
    LongOrbit orbit;
    long_orbit_init(&orbit, dynamics, true);
    LongState value;
    long_state_init(&value);
    ComplexExp moved[3];
    for (int probe = 0; probe < 3; probe++) {
        start_at_critical_point(&orbit, form, c, FORM_BITS);
        if (probe > 0)
            long_state_add(&orbit.state, LONG_Z, floatexp_make(1, 0, -probe * FORM_OCTAVES),
                           FORM_BITS);
        long_orbit_step(&orbit);
        if (probe == 0)
            long_state_copy(&value, &orbit.state);
        moved[probe] = long_state_apart(&orbit.state, &value);
    }
    long_state_destroy(&value);
    long_orbit_destroy(&orbit);
    double degree =
        round((floatexp_log2(moved[1]) - floatexp_log2(moved[2])) / FORM_OCTAVES * 4) / 4;
    form->degree = degree > 1 && degree < FORM_BITS / (2.0 * FORM_OCTAVES) ? degree : 1;
    form->coefficient =
        floatexp_of(moved[1].mantissa, moved[1].exponent + (int)(form->degree * FORM_OCTAVES));
}

/* Whether, within a few steps, the orbit of one point comes to the start or to where that goes. */
static bool joins(const Map *map, Complex point, MapState start, Dual c)
{
    const int steps = 2 * map->phases;
    MapState orbit = {.value = point};
    for (int step = 0; step < steps; step++) {
        orbit = map_step(map, orbit, c);
        if (squared_distance(orbit.value, start.value) < 0x1p-60 ||
            squared_distance(orbit.value, map_step(map, start, c).value) < 0x1p-60)
            return true;
    }
    return false;
}

CriticalForm critical_form_at(const Dynamics *dynamics, const Point *c)
{
    CriticalForm form = {2, .coefficient = floatexp_one()};
    if (dynamics->program)
        measure_form(dynamics, c, &form);
    if (form.degree > 1)
        return form;
    Map map;
    map_open(&map, dynamics->program);
    Dual plain = {.value = complex_of_point(c)};
    MapState start = map_step(&map, (MapState){.phase = PHASE_OF_START}, plain);
    Complex points[MAX_CRITICAL_POINTS];
    int count = critical_points_find(&map, plain.value, start.value, points);
    for (int index = 0; index < count && form.degree == 1; index++) {
        form.precedes_start = true;
        form.estimate = points[index];
        if (joins(&map, points[index], start, plain))
            measure_form(dynamics, c, &form);
    }
    map_close(&map);
    return form;
}
