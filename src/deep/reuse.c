#include "deep/reuse.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    MIN_DEPTH = 2500, /* in octaves. A shallower orbit costs little more than its perturbation. */
    FIRST_CAPACITY = 1 << 12,
    MAX_KEPT_POINTS = 1 << 21,
    /* How far the error must be below both the point and the spread. That is 48 bits below their
     * last place, so it is very unlikely to tip the rounding. */
    SURE_BITS = 101,
};

struct KeptOrbits {
    KeptOrbit critical, other;
};

KeptOrbits *kept_orbits_open(void)
{
    KeptOrbits *kept = xmalloc(sizeof *kept);
    *kept = (KeptOrbits){0};
    for (int index = 0; index < 2; index++) {
        KeptOrbit *orbit = index ? &kept->other : &kept->critical;
        point_init(&orbit->start);
        point_init(&orbit->c);
    }
    return kept;
}

void kept_orbits_close(KeptOrbits *kept)
{
    for (int index = 0; kept && index < 2; index++) {
        KeptOrbit *orbit = index ? &kept->other : &kept->critical;
        point_destroy(&orbit->start);
        point_destroy(&orbit->c);
        free(orbit->points);
    }
    free(kept);
}

bool reuse_applies(const TraceSpec *spec)
{
    return spec->kept && spec->radius_exponent <= -MIN_DEPTH;
}

static KeptOrbit *place_for(const TraceSpec *spec)
{
    return spec->start ? &spec->kept->other : &spec->kept->critical;
}

KeptOrbit *kept_orbit_begin(const TraceSpec *spec)
{
    KeptOrbit *orbit = place_for(spec);
    if (spec->start)
        point_copy(&orbit->start, spec->start);
    point_copy(&orbit->c, trace_constant(spec));
    orbit->radius_exponent = spec->radius_exponent;
    free(orbit->points);
    orbit->points = NULL;
    orbit->count = orbit->capacity = 0;
    return orbit;
}

bool kept_orbit_append(KeptOrbit *orbit, const KeptPoint *point)
{
    if (orbit->count == orbit->capacity) {
        int capacity = int_max(2 * orbit->capacity, FIRST_CAPACITY);
        KeptPoint *points = capacity > MAX_KEPT_POINTS
                                ? NULL
                                : realloc(orbit->points, (size_t)capacity * sizeof *points);
        if (!points)
            return false;
        orbit->points = points;
        orbit->capacity = capacity;
    }
    orbit->points[orbit->count++] = *point;
    return true;
}

/* Errors are taken to be independent, so their squares add. */
static inline void add_error(PerturbedOrbit *orbit, int size)
{
    int exponent = int_max(orbit->error_exponent, 2 * size);
    double sum = orbit->error * scalar_power_of_two(orbit->error_exponent - exponent) +
                 scalar_power_of_two(2 * size - exponent);
    int shift = norm_exponent(sum);
    orbit->error = sum * scalar_power_of_two(-shift);
    orbit->error_exponent = exponent + shift;
}

/* Forms the point from the kept one and delta, and rebases as a pixel does. */
static inline bool arrive(PerturbedOrbit *orbit, int least_exponent)
{
    const MiddlingPoint *z = &orbit->followed->points[orbit->index].z;
    bool at_end = orbit->index == orbit->followed->count - 1;
    int larger = int_max(middling_size(z), middling_size(&orbit->delta));
    MiddlingPoint sum;
    if (middling_size(&orbit->delta) > middling_size(z) - MIDDLING_BITS) {
        middling_add(&sum, z, &orbit->delta);
        z = &sum;
    }
    LeadingPoint leading = middling_leading(z);
    orbit->z = leading_round(&leading, least_exponent);
    if (at_end || z->exponent < orbit->delta.exponent) {
        orbit->delta = *z;
        orbit->followed = orbit->critical;
        orbit->offset = orbit->critical_offset;
        orbit->index = 0;
        add_error(orbit, larger - MIDDLING_BITS);
    }
    return orbit->error_exponent < 2 * (int_max(orbit->z.exponent, least_exponent) - SURE_BITS);
}

bool perturbed_orbit_begin(PerturbedOrbit *orbit, const TraceSpec *spec, int least_exponent)
{
    const KeptOrbit *kept = place_for(spec), *critical = &spec->kept->critical;
    if (kept->count < 1 || spec->radius_exponent < kept->radius_exponent - REUSE_BITS)
        return false;
    const Point *c = trace_constant(spec);
    *orbit = (PerturbedOrbit){
        .followed = kept,
        .critical = critical,
        .delta = middling_of_difference(spec->start ? spec->start : &kept->start, &kept->start),
        .offset = middling_of_difference(c, &kept->c),
        .error_exponent = FLOATEXP_ZERO,
    };
    orbit->critical_offset = spec->start ? middling_of_difference(c, &critical->c) : orbit->offset;
    if (int_max(middling_size(&orbit->delta), middling_size(&orbit->offset)) >
        spec->radius_exponent + REUSE_BITS)
        return false;
    add_error(orbit, int_max(middling_size(&orbit->delta) - MIDDLING_BITS, kept->points[0].error));
    return arrive(orbit, least_exponent);
}

bool perturbed_orbit_step(PerturbedOrbit *orbit, int least_exponent)
{
    if (orbit->index + 1 >= orbit->followed->count)
        return false;
    const KeptPoint *from = &orbit->followed->points[orbit->index++];
    int delta = middling_size(&orbit->delta);
    int largest_term =
        int_max(delta + int_max(middling_size(&from->z), delta), middling_size(&orbit->offset));
    Complex z = orbit->z.mantissa;
    orbit->error *= z.re * z.re + z.im * z.im;
    orbit->error_exponent += 2 * (orbit->z.exponent + 1);
    add_error(orbit, int_max(largest_term - MIDDLING_BITS, from[1].error));
    middling_perturbed_step(&orbit->delta, &from->z, &orbit->offset);
    return arrive(orbit, least_exponent);
}
