/* Traces one orbit in long arithmetic, and streams its rounded points to a sink. It keeps none. */
#ifndef DEEP_TRACE_H
#define DEEP_TRACE_H

#include "base/progress.h"
#include "deep/trace_spec.h"

typedef enum {
    TRACE_FAILED,
    TRACE_ESCAPED,
    TRACE_CLOSED, /* pixels lose nothing by rebasing at the last point, or the sink had enough */
    TRACE_AT_LIMIT,
} TraceEnd;

TraceEnd trace_orbit(const TraceSpec *spec, TraceSink *sink, void *context, Progress *progress,
                     Error *error);

#endif
