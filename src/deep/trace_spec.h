/* Which orbit of z^2 + c is to be traced, and where its points go. */
#ifndef DEEP_TRACE_SPEC_H
#define DEEP_TRACE_SPEC_H

#include "deep/engine.h"
#include "deep/floatexp.h"
#include "deep/kept_orbits.h"
#include "scene/view.h"

typedef struct {
    const View *view;    /* gives c: its centre, unless it is a Julia set */
    const Point *start;  /* NULL for the critical point, 0 */
    int radius_exponent; /* the pixels that will follow the orbit start within 2^this of it */
    i64 limit;
    double escape_radius;
    /* The points do not depend on the fields below, which may all be zero. */
    int threads;               /* the most that may work at once; 0 for all processors */
    const OrbitEngine *engine; /* is offered each batch of z^2 + c before the CPU */
    unsigned barred_engines;   /* a bit for each CpuEngineKind that must not be used */
    KeptOrbits *kept;
} TraceSpec;

static inline const Point *trace_constant(const TraceSpec *spec)
{
    return spec->view->julia ? &spec->view->c : &spec->view->center;
}

typedef struct {
    ComplexExp z;  /* in normal form */
    double spread; /* log2 of how far from Z, to first order, those pixels have moved */
} TracedPoint;

typedef enum {
    SINK_WANTS_MORE,
    SINK_HAS_ENOUGH,
    SINK_FAILED,
} SinkReply;

/* Takes the next points. Calls come in order and one at a time, but maybe on another thread. */
typedef SinkReply TraceSink(void *context, const TracedPoint *points, int count, Error *error);

#endif
