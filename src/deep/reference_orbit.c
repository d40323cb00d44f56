/* As an orbit is traced, it is cut into runs, and each is stored and entered in the tables. So the
 * whole orbit is never held. */
#include "deep/reference_orbit.h"

#include "base/system.h"
#include "deep/at.h"
#include "deep/map.h"
#include "deep/trace.h"
#include "deep/waypoints.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    /* The most points to a run; the least is half. A compressed orbit has longer runs, which grow
     * with it, so that its table stays small. */
    PLAIN_RUN = 32,
    FIRST_COMPRESSED_RUN = 128,
    LAST_COMPRESSED_RUN = 1024,
    WINDOW = 2 * LAST_COMPRESSED_RUN,
};

/* Sizes are given as log2. */
typedef struct {
    Reference *reference;
    Waypoints waypoints;
    BlaBuilder bla;
    AtFinder at;
    bool finds_at;
    bool ended_by_at;
    i64 cut_step; /* of points[first] */
    int first, end;
    TracedPoint points[WINDOW]; /* from the last cut on */
    double sizes[WINDOW];
    double min_spread, last_spread;
} OrbitBuilder;

static int max_run(const OrbitBuilder *builder)
{
    i64 times_plain = builder->cut_step / builder->reference->spec.plain_steps;
    if (times_plain == 0)
        return PLAIN_RUN;
    return (int)fmin((double)times_plain * FIRST_COMPRESSED_RUN, LAST_COMPRESSED_RUN);
}

/* `candidates` are the points, from the last cut on, at which the next may be. */
static bool take_run(OrbitBuilder *builder, int candidates, int max, Error *error)
{
    Reference *reference = builder->reference;
    const TracedPoint *points = builder->points + builder->first;
    int steps = bla_next_cut(builder->sizes + builder->first, candidates, max / 2, max);
    BlaRun run = {builder->sizes[builder->first], segment_empty(), segment_empty(),
                  reference->points.count, 0};
    if (builder->cut_step > 0) /* no BLA takes an orbit's first step */
        segment_add_steps(&run.cut, &reference->spec, points, 1);
    bool compress = max > PLAIN_RUN && reference->spec.bits != 32;
    if (!waypoints_add(&builder->waypoints, points + 1, steps, compress, error))
        return false;
    run.end = reference->points.count - 1;
    segment_add_steps(&run.segment, &reference->spec, points + 1, steps - 1);
    builder->first += steps;
    builder->cut_step += steps;
    return bla_add_run(&builder->bla, &run, error) &&
           (!builder->finds_at ||
            at_visit_cut(&builder->at, &builder->bla, points[steps].z, steps == candidates, error));
}

static void push(OrbitBuilder *builder, const TracedPoint *point)
{
    if (builder->end == WINDOW) {
        size_t kept = (size_t)(builder->end - builder->first);
        memmove(builder->points, builder->points + builder->first, kept * sizeof *builder->points);
        memmove(builder->sizes, builder->sizes + builder->first, kept * sizeof *builder->sizes);
        builder->first = 0;
        builder->end = (int)kept;
    }
    builder->sizes[builder->end] = floatexp_log2(point->z);
    builder->points[builder->end++] = *point;
    builder->last_spread = point->spread;
    if (point->spread < builder->min_spread)
        builder->min_spread = point->spread;
}

/* The orbit's last point is no candidate, since no step starts there. */
static int candidates_for_cut(const OrbitBuilder *builder)
{
    return builder->end - builder->first - 1;
}

static SinkReply add_points(OrbitBuilder *builder, const TracedPoint *points, int count,
                            Error *error)
{
    if (builder->end == 0 && !waypoints_add(&builder->waypoints, points, 1, false, error))
        return SINK_FAILED;
    int max = max_run(builder);
    for (int index = 0; index < count; index++) {
        push(builder, &points[index]);
        i64 step = builder->cut_step + candidates_for_cut(builder);
        if (step > 0 && step == builder->at.last_step) {
            at_end_orbit(&builder->at, points[index].z);
            builder->ended_by_at = true;
            return SINK_HAS_ENOUGH;
        }
        if (candidates_for_cut(builder) > max) {
            if (!take_run(builder, candidates_for_cut(builder), max, error))
                return SINK_FAILED;
            max = max_run(builder);
        }
    }
    return SINK_WANTS_MORE;
}

static SinkReply take_points(void *context, const TracedPoint *points, int count, Error *error)
{
    OrbitBuilder *builder = context;
    double start = clock_now();
    SinkReply reply = add_points(builder, points, count, error);
    builder->reference->table_seconds += clock_now() - start;
    return reply;
}

static bool finish_orbit(OrbitBuilder *builder, Error *error)
{
    while (candidates_for_cut(builder) > 0) {
        if (!take_run(builder, candidates_for_cut(builder), max_run(builder), error))
            return false;
    }
    const Array *index = &builder->reference->bla_index;
    ((BlaIndex *)index->items)[index->count - 1].threshold = UINT_MAX;
    return bla_finish(&builder->bla, error);
}

static void begin_orbit(OrbitBuilder *builder, Reference *reference, bool critical)
{
    const View *view = &reference->spec.view;
    Complex c = complex_of_point(view->julia ? &view->c : &view->center);
    memset(builder, 0, sizeof *builder);
    builder->reference = builder->bla.reference = reference;
    builder->waypoints = (Waypoints){reference, sqrt(complex_norm(c)), 0};
    builder->at = at_finder(reference);
    builder->finds_at = critical;
    builder->min_spread = INFINITY;
}

/* Appends the orbit of `start`, or of 0 if it is NULL, for pixels within 2^radius_exponent. */
static TraceEnd append_orbit(OrbitBuilder *builder, const Point *start, int radius_exponent,
                             Progress *progress, Error *error)
{
    Reference *reference = builder->reference;
    const ReferenceSpec *own = &reference->spec;
    TraceSpec spec = {
        .view = &own->view,
        .start = start,
        .threads = reference->threads,
        .kept = reference->kept,
        .radius_exponent = radius_exponent,
        .limit = reference_spec_max_steps(own),
        .escape_radius = own->escape_radius,
        .engine = reference->engine,
    };
    TraceEnd end = trace_orbit(&spec, take_points, builder, progress, error);
    reference->unfinished |= end == TRACE_AT_LIMIT;
    return end != TRACE_FAILED && finish_orbit(builder, error) ? end : TRACE_FAILED;
}

/* A Julia set's centre is traced first, since it tells how closely pixels will pass by 0. */
static bool append_orbits(OrbitBuilder *builder, Reference *reference, Progress *progress,
                          Error *error)
{
    const View *view = &reference->spec.view;
    ReferenceLayout *layout = &reference->layout;
    begin_orbit(builder, reference, !view->julia);
    if (append_orbit(builder, view->julia ? &view->center : NULL, reference->spec.radius_exponent,
                     progress, error) == TRACE_FAILED)
        return false;
    reference->centre_steps = builder->ended_by_at ? builder->at.implied_steps : builder->cut_step;
    layout->centre_end = layout->critical_end = reference->points.count - 1;
    if (!view->julia)
        return true;
    int radius_exponent = critical_orbit_spread(builder->min_spread, builder->last_spread, 2);
    begin_orbit(builder, reference, true);
    TraceEnd end = append_orbit(builder, NULL, radius_exponent, progress, error);
    reference->critical_escapes = end == TRACE_ESCAPED;
    reference->critical_steps = builder->cut_step;
    layout->critical_start = layout->centre_end + 1;
    layout->critical_end = reference->points.count - 1;
    return end != TRACE_FAILED;
}

bool reference_orbit_compute(Reference *reference, Progress *progress, Error *error)
{
    OrbitBuilder *builder = malloc(sizeof *builder);
    bool ok =
        (builder || OUT_OF_MEMORY(error)) && append_orbits(builder, reference, progress, error);
    free(builder);
    return ok;
}
