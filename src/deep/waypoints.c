#include "deep/waypoints.h"

#include <limits.h>
#include <math.h>

/* The relative error that a computed point may have. It is far below BLA's. */
static const double TOLERANCE = 0x1p-36;

/* A point has an exponent of 0 wherever a plain float holds it. */
static bool store_number(Reference *reference, ComplexExp z)
{
    OrbitPoint64 *point = array_extend(&reference->points, sizeof *point, 1);
    OrbitInfo *info = array_extend(&reference->info, sizeof *info, 1);
    if (!point || !info)
        return false;
    int exponent = z.exponent < NATIVE_FLOOR ? z.exponent : 0;
    Complex mantissa = floatexp_in_units(z, exponent);
    *point = (OrbitPoint64){mantissa.re, mantissa.im};
    *info = (OrbitInfo){exponent, 1};
    return true;
}

static bool store(Waypoints *waypoints, const TracedPoint *point, Error *error)
{
    Reference *reference = waypoints->reference;
    if (reference->points.count == MAX_STORED_POINTS)
        return reference_too_long(reference, error);
    BlaIndex *index = array_extend(&reference->bla_index, sizeof *index, 1);
    if (!index || !store_number(reference, point->z))
        return reference_too_long(reference, error);
    bool tiny = point->z.exponent < NATIVE_FLOOR;
    *index = (BlaIndex){tiny ? UINT_MAX : reference_threshold(64, 2 * NATIVE_FLOOR), 0};
    return true;
}

static void leave_out(Reference *reference)
{
    int last = reference->points.count - 1;
    ((OrbitInfo *)reference->info.items)[last].gap++;
    ((BlaIndex *)reference->bla_index.items)[last].threshold = UINT_MAX;
}

/* The error after a step from a point of this modulus. It is a bound, not the host's own result,
 * so that it holds on every device. */
static double error_after_step(double modulus, double error, double c_modulus)
{
    return 2 * modulus * (error + 0x1p-53 * modulus) + 0x1p-52 * c_modulus;
}

bool waypoints_add(Waypoints *waypoints, const TracedPoint *points, int count, bool compress,
                   Error *error)
{
    for (int index = 0; index < count; index++) {
        Complex z = floatexp_in_units(points[index].z, 0);
        double modulus = compress ? sqrt(complex_norm(z)) : 0;
        if (compress && index > 0 && index < count - 1 && waypoints->error < TOLERANCE * modulus &&
            points[index].z.exponent >= NATIVE_FLOOR) {
            leave_out(waypoints->reference);
        } else {
            if (!store(waypoints, &points[index], error))
                return false;
            waypoints->error = 0x1p-53 * modulus;
        }
        if (compress)
            waypoints->error = error_after_step(modulus, waypoints->error, waypoints->c_modulus);
    }
    return true;
}
