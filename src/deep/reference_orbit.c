#include "deep/reference_orbit.h"

#include "deep/trace.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIXEL_OCTAVES = 17, /* from a view's radius to a pixel of the largest image */
    FIRST_CAPACITY = 4096,
};

typedef struct {
    Reference *reference;
    int capacity;
    ComplexExp *folds; /* one for each point, if the formula folds */
    Progress *progress;
    Error *error;
} Builder;

/* Sizes are given as log2. */
typedef struct {
    Builder *builder;
    bool escaped;
    double min_spread, last_spread;
} Trace;

static int formula_code(const Builder *builder)
{
    return builder->reference->spec.view.formula.code;
}

static bool resize(Builder *builder, ComplexExp **points, int count)
{
    void *resized =
        count > MAX_ORBIT_POINTS ? NULL : realloc(*points, (size_t)count * sizeof **points);
    if (!resized)
        return FAIL(builder->error,
                    "the reference orbit is too long for memory (over %d steps); lower the "
                    "limit, or centre the view on a minibrot",
                    builder->reference->point_count);
    *points = resized;
    return true;
}

static bool resize_points(Builder *builder, int count)
{
    ComplexExp *points = builder->reference->points;
    bool ok = resize(builder, &points, count);
    builder->reference->points = points;
    return ok;
}

/* With an exponent of 0 wherever a plain float holds it. */
static ComplexExp point_of(ComplexExp z)
{
    return z.exponent < NATIVE_FLOOR ? z : floatexp_of(floatexp_in_units(z, 0), 0);
}

static bool append(Builder *builder, ComplexExp z, ComplexExp fold)
{
    Reference *reference = builder->reference;
    bool folds = built_in_folds(formula_code(builder));
    if (reference->point_count == builder->capacity) {
        builder->capacity = builder->capacity ? 2 * builder->capacity : FIRST_CAPACITY;
        if (!resize_points(builder, builder->capacity) ||
            (folds && !resize(builder, &builder->folds, builder->capacity)))
            return false;
    }
    if (builder->folds)
        builder->folds[reference->point_count] = point_of(fold);
    ((ComplexExp *)reference->points)[reference->point_count++] = point_of(z);
    return true;
}

static SinkReply take_points(void *context, const TracedPoint *points, int count, Error *error)
{
    Trace *trace = context;
    trace->builder->error = error;
    for (int index = 0; index < count; index++) {
        if (!append(trace->builder, points[index].z, points[index].fold))
            return SINK_FAILED;
        trace->last_spread = points[index].spread;
        trace->min_spread = fmin(trace->min_spread, trace->last_spread);
    }
    return SINK_WANTS_MORE;
}

/* Appends the orbit of `start`, or of 0 if it is NULL, for pixels within 2^radius_exponent. */
static bool append_orbit(Builder *builder, Trace *trace, const Point *start, int radius_exponent)
{
    const ReferenceSpec *own = &builder->reference->spec;
    TraceSpec spec = {.view = &own->view,
                      .start = start,
                      .radius_exponent = radius_exponent,
                      .limit = own->limit == AUTOMATIC ? MAX_AUTOMATIC_ORBIT : own->limit,
                      .escape_radius = own->escape_radius};
    Error *error = builder->error;
    *trace = (Trace){.builder = builder, .min_spread = radius_exponent};
    TraceEnd end = trace_orbit(&spec, take_points, trace, builder->progress, error);
    builder->error = error;
    trace->escaped = end == TRACE_ESCAPED;
    builder->reference->unfinished |= end == TRACE_AT_LIMIT;
    return end != TRACE_FAILED;
}

static void reverse(ComplexExp *points, int count)
{
    for (int low = 0, high = count - 1; low < high; low++, high--) {
        ComplexExp kept = points[low];
        points[low] = points[high];
        points[high] = kept;
    }
}

/* Brings the last `moved` of the points to the front. */
static void rotate(ComplexExp *points, int count, int moved)
{
    reverse(points, count);
    reverse(points, moved);
    reverse(points + moved, count - moved);
}

/* The pixels beside 0 leave it closer together than the view's edges do, by the degree-th power of
 * their ratio. The critical orbit must go on until a float's mantissa can tell those apart too. */
static int critical_spread(const Builder *builder, const Trace *centre)
{
    int degree = built_in_degree(formula_code(builder));
    double beside_zero = degree * (fmin(centre->last_spread, 0) - PIXEL_OCTAVES) + FLT_MANT_DIG;
    return (int)floor(fmin(centre->min_spread, beside_zero));
}

/* The centre's orbit is traced first, since it tells how closely pixels will pass by 0. */
static bool trace_julia(Builder *builder)
{
    Reference *reference = builder->reference;
    Trace trace;
    if (!append_orbit(builder, &trace, &reference->spec.view.center,
                      reference->spec.radius_exponent))
        return false;
    int centre_points = reference->point_count;
    if (!append_orbit(builder, &trace, NULL, critical_spread(builder, &trace)))
        return false;
    reference->critical_escapes = trace.escaped;
    reference->orbit_start = reference->point_count - centre_points;
    reference->critical_end = reference->orbit_start - 1;
    /* The kernel rebases to the front. */
    rotate(reference->points, reference->point_count, reference->orbit_start);
    if (builder->folds)
        rotate(builder->folds, reference->point_count, reference->orbit_start);
    return true;
}

static bool append_folds(Builder *builder)
{
    Reference *reference = builder->reference;
    int count = reference->point_count;
    if (!resize_points(builder, 2 * count))
        return false;
    memcpy((ComplexExp *)reference->points + count, builder->folds,
           (size_t)count * sizeof *builder->folds);
    reference->point_count *= 2;
    return true;
}

bool reference_orbit_compute(Reference *reference, Progress *progress, Error *error)
{
    Builder builder = {.reference = reference, .progress = progress, .error = error};
    Trace trace;
    bool julia = reference->spec.view.julia;
    bool ok = julia ? trace_julia(&builder)
                    : append_orbit(&builder, &trace, NULL, reference->spec.radius_exponent);
    reference->orbit_end = reference->point_count - 1;
    if (!julia)
        reference->critical_end = reference->orbit_end;
    ok = ok && (!builder.folds || append_folds(&builder));
    free(builder.folds);
    return ok;
}
