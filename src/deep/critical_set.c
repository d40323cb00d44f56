#include "deep/critical_set.h"

#include "deep/critical.h"
#include "deep/critical_exact.h"

enum {
    /* Searches that fail take long, and an orbit may ask for one at every step. */
    MAX_IDLE_FAILURES = 8,
    MAX_FAILURES = 64,
};

static int add_point(CriticalSet *set, const LongState *state, int phase, double degree)
{
    CriticalPoint *point = &set->points[set->count];
    *point = (CriticalPoint){.plain = floatexp_plain(long_state_value(state, LONG_Z)),
                             .phase = phase,
                             .flips = set->orbit.flips,
                             .degree = degree,
                             .spread = INFINITY,
                             .start = -1};
    long_state_init(&point->state);
    long_state_copy(&point->state, state);
    return set->count++;
}

void critical_set_init(CriticalSet *set, const Dynamics *dynamics)
{
    const ParsedFormula *parsed = &dynamics->program->parsed;
    set->count = set->failures = 0;
    long_orbit_init(&set->orbit, dynamics, true);
    for (int phase = 0; dynamics->program->traits.centred && phase < parsed->phases; phase++)
        add_point(set, &set->orbit.state, phase,
                  parsed->graph.nodes[parsed->lines[line_of_phase(parsed, phase)].z].degree);
}

void critical_set_destroy(CriticalSet *set)
{
    for (int index = 0; index < set->count; index++)
        long_state_destroy(&set->points[index].state);
    long_orbit_destroy(&set->orbit);
}

static int nearest_known(const CriticalSet *set, const LongState *state, int phase, uint64_t flips,
                         double reach)
{
    Complex z = floatexp_plain(long_state_value(state, LONG_Z));
    int nearest = NO_CRITICAL_POINT;
    for (int index = 0; index < set->count; index++) {
        const CriticalPoint *point = &set->points[index];
        if (point->phase != phase || point->flips != flips || squared_distance(z, point->plain) > 1)
            continue;
        double apart = floatexp_log2(long_state_apart(state, &point->state)) - log2(point->degree);
        if (apart <= reach) {
            reach = apart;
            nearest = index;
        }
    }
    return nearest;
}

static void take_c(CriticalSet *set, const LongState *state)
{
    for (int number = LONG_C; number < VARIABLE_NUMBERS; number++) {
        mpfr_set_prec(set->orbit.state.numbers[number], mpfr_get_prec(state->numbers[number]));
        mpfr_set(set->orbit.state.numbers[number], state->numbers[number], MPFR_RNDN);
    }
    long_orbit_forget_c(&set->orbit);
}

/* From the z of the set's own orbit. */
static int polish_and_add(CriticalSet *set, int phase, long bits)
{
    double degree = critical_point_polish(&set->orbit, phase, bits);
    int known = nearest_known(set, &set->orbit.state, phase, set->orbit.flips, (double)-bits / 4);
    set->failures += degree == 0 || known != NO_CRITICAL_POINT;
    return degree == 0                  ? NO_CRITICAL_POINT
           : known != NO_CRITICAL_POINT ? known
                                        : add_point(set, &set->orbit.state, phase, degree);
}

int critical_set_find(CriticalSet *set, const LongState *state, int phase, uint64_t flips,
                      double distance, bool reached, long bits)
{
    int known = nearest_known(set, state, phase, flips, fmax(distance + 3, (double)-bits / 4));
    if (known != NO_CRITICAL_POINT || set->count >= MAX_CRITICAL_SET / (reached ? 1 : 2) ||
        set->failures >= (reached ? MAX_FAILURES : MAX_IDLE_FAILURES))
        return known;
    take_c(set, state);
    long_state_copy(&set->orbit.state, state);
    set->orbit.flips = flips;
    return polish_and_add(set, phase, bits);
}

/* From how the derivative grows beside it. */
static double rough_degree(const Map *map, Complex z, Complex c)
{
    double norms[2];
    for (int probe = 0; probe < 2; probe++) {
        Complex beside = complex_scale_add(complex_make(0.75, 0.5), 0x1p-6 * (1 + probe), z);
        norms[probe] = complex_norm(
            map_step(map, (MapState){beside, .derivatives = {{1, 0}}}, (Dual){.value = c})
                .derivatives[0]);
    }
    return 1 + round(log2(norms[1] / norms[0]) / 2);
}

int critical_set_find_flattest(CriticalSet *set, const LongState *state, double min_degree,
                               long bits)
{
    Map map;
    map_open(&map, set->orbit.dynamics->program);
    Complex c = floatexp_plain(long_state_value(state, LONG_C));
    Complex found[MAX_CRITICAL_POINTS];
    const Complex *flattest = NULL;
    for (int index = critical_points_find(&map, c, complex_zero(), found) - 1; index >= 0;
         index--) {
        double degree = rough_degree(&map, found[index], c);
        if (degree >= min_degree) {
            min_degree = degree;
            flattest = &found[index];
        }
    }
    map_close(&map);
    if (!flattest)
        return NO_CRITICAL_POINT;
    long_orbit_set_plain(&set->orbit, *flattest, c);
    take_c(set, state);
    return polish_and_add(set, 0, bits);
}
