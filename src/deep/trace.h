/* Traces one orbit in long arithmetic, and streams its rounded points to a sink. It keeps none. */
#ifndef DEEP_TRACE_H
#define DEEP_TRACE_H

#include "base/progress.h"
#include "deep/trace_spec.h"

enum {
    /* Below the spread. Points are rounded no finer than 53 bits below it, so the errors of two
     * engines are very unlikely to tip one differently. */
    TRACE_GUARD_BITS = 112,
    ATTRACTION_BITS = 64, /* a derivative that has shrunk this much marks an attracting cycle */
};

typedef enum {
    TRACE_FAILED,
    TRACE_ESCAPED,
    TRACE_CLOSED, /* pixels lose nothing by rebasing at the last point, or the sink had enough */
    TRACE_AT_LIMIT,
} TraceEnd;

TraceEnd trace_orbit(const TraceSpec *spec, TraceSink *sink, void *context, Progress *progress,
                     Error *error);

#endif
