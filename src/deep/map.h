/* A formula on the host in fp64, with its derivative: for the few orbits that decide how a view is
 * drawn. */
#ifndef DEEP_MAP_H
#define DEEP_MAP_H

#include "deep/dynamics.h"
#include "deep/floatexp.h"

typedef struct {
    const Program *program; /* NULL for z^2 + c */
    int phases;
    double *values, *factors; /* room to run any of its tapes */
} Map;

/* A number, and how it changes in two directions. */
typedef struct {
    Complex value;
    Complex derivatives[2];
} Dual;

/* The same for z, with the rest of an orbit's state. */
typedef struct {
    Complex value;
    Complex derivatives[2];
    Dual w;
    int phase;
} MapState;

/* The program must outlive the map. */
void map_open(Map *map, const Program *program);
void map_close(Map *map);

MapState map_formula_step(const Map *map, const MapState *z, const Dual *c);

/* Inline, so that a derivative which the caller ignores costs z^2 + c nothing. */
static inline MapState map_step(const Map *map, MapState z, Dual c)
{
    if (map->program)
        return map_formula_step(
            map, &(MapState){z.value, {z.derivatives[0], z.derivatives[1]}, z.w, z.phase},
            &(Dual){c.value, {c.derivatives[0], c.derivatives[1]}});
    for (int index = 0; index < 2; index++)
        z.derivatives[index] =
            quadratic_derivative(z.value, z.derivatives[index], c.derivatives[index]);
    z.value = quadratic_step(z.value, c.value);
    return z;
}

/* Whether the step takes the logarithm or the angle of 0, and what the kernels make of that is not
 * the step's limit there. 0^x is 0, for one, even where x is negative. */
bool map_jumps_at(const Map *map, MapState z, Complex c);

/* One random sample of the step's rounding error, for a unit roundoff of 1. Constants are rounded
 * alike at every step, so their part in it does not depend on the seed, which is advanced. */
Complex map_rounding(const Map *map, const MapState *z, Complex c, uint64_t *seed);

/* Roughly the time of a step, in steps of z^2 + c. */
int map_cost(const Map *map);

static inline Complex complex_of_point(const Point *point)
{
    return complex_make(decimal_to_double(&point->re), decimal_to_double(&point->im));
}

/* |a - b|^2 */
static inline double squared_distance(Complex a, Complex b)
{
    return complex_norm(complex_scale_add(b, -1, a));
}

/* Brent's method, for an orbit that closes in on a cycle. Zero is its start. */
typedef struct {
    Complex saved;
    int saved_at;
} CycleSearch;

/* Takes z for n = 1, 2, 3 and so on. Returns a multiple of the period once z has come back to
 * within the tolerance, and 0 until then. */
static inline int cycle_search_step(CycleSearch *search, Complex z, int n, double tolerance)
{
    if (search->saved_at > 0 && squared_distance(z, search->saved) < tolerance * tolerance)
        return n - search->saved_at;
    if (n >= 2 * search->saved_at)
        *search = (CycleSearch){z, n};
    return 0;
}

#endif
