#include "deep/reference_compute.h"

#include "base/system.h"
#include "deep/formula_orbits.h"
#include "deep/reference_orbit.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static OrbitPoint32 narrow_point(OrbitPoint64 point)
{
    return (OrbitPoint32){(float)point.re, (float)point.im};
}

static NumberPair narrow_pair(NumberPair pair)
{
    return (NumberPair){{.f32 = (float)pair.re.f64}, {.f32 = (float)pair.im.f64}};
}

/* In fp32, an AT's own rounding would blur the pixels that pass near 0, unless the view is as wide
 * as its minibrot. */
static void narrow_at_table(Array *table)
{
    At *entries = table->items;
    int kept = 0;
    for (int index = 0; index < table->count; index++) {
        At at = entries[index];
        at.a = narrow_pair(at.a);
        at.inverse_a = narrow_pair(at.inverse_a);
        at.b = narrow_pair(at.b);
        at.c = narrow_pair(at.c);
        if (at.min_exponent == FLOATEXP_ZERO)
            entries[kept++] = at;
    }
    table->count = kept;
}

/* To fp32, in place: each entry moves down, never onto one that is still to be read. */
static void narrow_points(const Array *points)
{
    for (int index = 0; index < points->count; index++) {
        OrbitPoint64 f64;
        memcpy(&f64, (const OrbitPoint64 *)points->items + index, sizeof f64);
        OrbitPoint32 f32 = narrow_point(f64);
        memcpy((OrbitPoint32 *)points->items + index, &f32, sizeof f32);
    }
}

static void narrow(Reference *reference)
{
    narrow_points(&reference->points);
    narrow_points(&reference->mantissas);
    for (int index = 0; index < reference->bla_index.count; index++) {
        unsigned *threshold = &((BlaIndex *)reference->bla_index.items)[index].threshold;
        int exponent = (int)(*threshold >> (DBL_MANT_DIG - 1 - 32)) - (DBL_MAX_EXP - 1);
        *threshold = *threshold == UINT_MAX ? UINT_MAX : reference_threshold(32, exponent);
    }
    for (int index = 0; index < reference->bla_table.count; index++) {
        Bla64 f64;
        memcpy(&f64, (const Bla64 *)reference->bla_table.items + index, sizeof f64);
        Bla32 f32 = {f64.range,
                     f64.length,
                     f64.a_exponent,
                     f64.b_exponent,
                     narrow_point(f64.a),
                     narrow_point(f64.b),
                     narrow_point(f64.square),
                     narrow_point(f64.cube)};
        memcpy((Bla32 *)reference->bla_table.items + index, &f32, sizeof f32);
    }
    narrow_at_table(&reference->at_table);
}

/* A pixel that rebases stops stepping in plain floats if its z is too small for them, or if an AT
 * may suit it. The first AT has the shortest period, and so takes the largest z. */
static int rebase_exponent(const Array *at_table)
{
    const At *first = at_table->items;
    return 2 * int_max(NATIVE_FLOOR, at_table->count > 0 ? first->max_exponent + 1 : NATIVE_FLOOR);
}

bool reference_compute(Reference *reference, Progress *progress, Error *error)
{
    double start = clock_now();
    Bla64 *unused = array_extend(&reference->bla_table, sizeof *unused, MAX_BLA_ENTRIES);
    if (!unused)
        return OUT_OF_MEMORY(error);
    memset(unused, 0, MAX_BLA_ENTRIES * sizeof *unused);
    if (!(reference->spec.family == FAMILY_QUADRATIC
              ? reference_orbit_compute
              : formula_orbits_compute)(reference, progress, error))
        return false;
    reference->bits = reference_takes_fp64(reference) ? 64 : 32;
    if (reference->bits == 32)
        narrow(reference);
    reference->layout.at_count = reference->at_table.count;
    reference->layout.rebase_exponent = rebase_exponent(&reference->at_table);
    reference->orbit_seconds = fmax(clock_now() - start - reference->table_seconds, 0);
    return true;
}
