/* An orbit is followed together with its spread D: how far from it, to first order, the pixels of
 * the view have moved. The spread says how many bits the next step needs, and when the orbit may
 * end: once |Z| <= D, pixels lose nothing by rebasing. So one period of a periodic orbit is enough.
 */
#include "deep/trace.h"

#include "base/util.h"
#include "deep/sink_buffer.h"
#include "deep/stepper.h"

#include <stdlib.h>

enum {
    SIZE_POINT = 20,
    LOOSE_OCTAVES = 400, /* that a mantissa may be from 1 */
    QUICK_BITS = 8192,   /* with more, the sink's time does not matter */
};

/* log2 of a magnitude, in fixed point. This file runs for each of many millions of steps, which
 * take only a few hundred cycles. So it works in integers where it can, and normalises seldom. */
typedef i64 Size;

static const Size OCTAVE = 1 << SIZE_POINT;

typedef struct {
    const TraceSpec *spec;
    bool reuses;
    union {
        Stepper stepper;
        PerturbedOrbit perturbed; /* if it reuses */
    };
    long guard_bits;
    Progress *progress;
    i64 n;
    ComplexExp spread;
    int added; /* 2^this is added to the spread at each step, in the Mandelbrot plane */
    Size last_spread;
    double stretch;         /* |dZ / dZ at the start|^2 is this, */
    i64 stretch_exponent;   /* times 4 to this */
    Size nearest;           /* the least |Z| */
    Size nearest_lately[2]; /* since the last power of two among the steps, and the one before */
    i64 attracted_at;       /* 0 until the orbit has settled on a cycle */
    int escape_exponent;    /* no point with a lower exponent escapes */
} Trace;

/* Without fma, which is a call on a plain x86-64. */
static inline double norm_of(Complex z)
{
    return z.re * z.re + z.im * z.im;
}

/* Of sqrt(norm) 2^exponent, to within 0.05: a double's bits are nearly its logarithm. */
static inline Size size_of(double norm, i64 exponent)
{
    i64 bits = (i64)scalar_to_bits(norm) - (i64)scalar_to_bits(1);
    return exponent * OCTAVE + (bits >> (DBL_MANT_DIG - SIZE_POINT));
}

static inline int least_exponent(const Trace *trace)
{
    return (int)(i64_min(trace->last_spread, 0) >> SIZE_POINT);
}

static inline void multiply_spread(Trace *trace, ComplexExp factor)
{
    Complex a = factor.mantissa, d = trace->spread.mantissa;
    ComplexExp spread = floatexp_make(a.re * d.re - a.im * d.im, a.re * d.im + a.im * d.re,
                                      factor.exponent + trace->spread.exponent);
    if (trace->added > spread.exponent + LOOSE_OCTAVES)
        spread = floatexp_of(floatexp_in_units(spread, trace->added), trace->added);
    spread.mantissa.re += scalar_power_of_two(trace->added - spread.exponent);
    if (abs(norm_exponent(norm_of(spread.mantissa))) > 2 * LOOSE_OCTAVES ||
        spread.exponent < FLOATEXP_ZERO / 2)
        spread = floatexp_normal(spread);
    trace->spread = spread;
}

static inline void multiply_stretch(Trace *trace, ComplexExp factor)
{
    trace->stretch *= norm_of(factor.mantissa);
    trace->stretch_exponent += factor.exponent;
    if (norm_exponent(trace->stretch) > 2 * LOOSE_OCTAVES) {
        trace->stretch *= scalar_power_of_two(-2 * LOOSE_OCTAVES);
        trace->stretch_exponent += LOOSE_OCTAVES;
    }
}

static inline void track_spread(Trace *trace, const TracedPoint *point, Size size)
{
    if (point->z.exponent == FLOATEXP_ZERO && !trace->spec->start) {
        trace->spread = floatexp_make(1, 0, trace->spec->radius_exponent);
    } else {
        ComplexExp factor =
            floatexp_of(complex_add(point->z.mantissa, point->z.mantissa), point->z.exponent);
        multiply_spread(trace, factor);
        multiply_stretch(trace, factor);
        trace->nearest = i64_min(trace->nearest, size);
    }
    Size spread = size_of(norm_of(trace->spread.mantissa), trace->spread.exponent);
    trace->last_spread = i64_max(spread, trace->added * OCTAVE);
}

/* An orbit that has settled on a cycle ends where the cycle is nearest to 0. Rounding there is
 * small beside the cycle's own scale. */
static inline bool ends_on_cycle(Trace *trace, Size size)
{
    const Size far = INT64_MAX / 2;
    Size *lately = trace->nearest_lately;
    if (trace->attracted_at > 0)
        return size <= i64_min(lately[0], lately[1]) + OCTAVE ||
               trace->n >= 2 * trace->attracted_at;
    if ((trace->n & (trace->n - 1)) == 0) {
        lately[1] = trace->n > 1 ? lately[0] : far;
        lately[0] = far;
    }
    lately[0] = i64_min(lately[0], size);
    if (size_of(trace->stretch, trace->stretch_exponent) <
        2 * trace->nearest - ATTRACTION_BITS * OCTAVE)
        trace->attracted_at = trace->n;
    return false;
}

static inline bool escapes(const Trace *trace, ComplexExp z)
{
    double radius = trace->spec->escape_radius;
    return z.exponent >= trace->escape_exponent &&
           norm_of(floatexp_in_units(z, 0)) > radius * radius;
}

/* Writes the present point, and takes a step. Returns false if the orbit ends there instead, or if
 * the step cannot be taken. */
static inline bool next_point(Trace *trace, TracedPoint *point, TraceEnd *end)
{
    const TraceSpec *spec = trace->spec;
    point->z = trace->reuses ? trace->perturbed.z : trace->stepper.z;
    point->spread = (double)trace->last_spread / (double)OCTAVE;
    Size size = size_of(norm_of(point->z.mantissa), point->z.exponent);
    if (escapes(trace, point->z)) {
        *end = TRACE_ESCAPED;
    } else if ((size <= trace->last_spread && (spec->start || trace->n > 0)) ||
               ends_on_cycle(trace, size)) {
        *end = TRACE_CLOSED;
    } else if (trace->n == spec->limit) {
        *end = TRACE_AT_LIMIT;
    } else {
        track_spread(trace, point, size);
        trace->n++;
        int least = least_exponent(trace);
        return trace->reuses ? perturbed_orbit_step(&trace->perturbed, least)
                             : stepper_step(&trace->stepper, trace->guard_bits - least, least);
    }
    return false;
}

/* Traces to the end, and returns TRACE_FAILED if it was stopped before. After a reuse that gave up,
 * the sink already has the first points, which are not sent again. */
static TraceEnd follow(Trace *trace, SinkBuffer *buffer)
{
    const TraceSpec *spec = trace->spec;
    TraceEnd end = TRACE_FAILED;
    for (bool goes_on = true; goes_on;) {
        TracedPoint *points = buffer->points;
        int count = 0, capacity = buffer->capacity;
        bool known = trace->n < buffer->delivered;
        if (known)
            capacity = SINK_POINTS;
        while (goes_on && count < capacity)
            goes_on = next_point(trace, &points[count++], &end);
        if ((!goes_on && end == TRACE_FAILED) || progress_cancelled(trace->progress))
            return TRACE_FAILED;
        bool quick = trace->reuses || least_exponent(trace) > -QUICK_BITS;
        if (!known && sink_buffer_send(buffer, count, quick) != SINK_WANTS_MORE)
            return TRACE_FAILED;
        progress_report(trace->progress,
                        clamp(1 - (double)least_exponent(trace) / spec->radius_exponent,
                              (double)trace->n / (double)spec->limit, 1));
    }
    return end;
}

static Trace trace_at_start(const TraceSpec *spec, Progress *progress)
{
    return (Trace){
        .spec = spec,
        .progress = progress,
        .spread = floatexp_make(1, 0, spec->radius_exponent),
        .stretch = 1,
        .added = spec->view->julia ? FLOATEXP_ZERO : spec->radius_exponent,
        .last_spread = spec->radius_exponent * OCTAVE,
        .escape_exponent = scalar_exponent(spec->escape_radius) - 1,
    };
}

static TraceEnd follow_kept_orbit(const TraceSpec *spec, SinkBuffer *buffer, Progress *progress)
{
    Trace trace = trace_at_start(spec, progress);
    trace.reuses = true;
    if (!reuse_applies(spec) ||
        !perturbed_orbit_begin(&trace.perturbed, spec, least_exponent(&trace)))
        return TRACE_FAILED;
    return follow(&trace, buffer);
}

static TraceEnd follow_in_full(const TraceSpec *spec, SinkBuffer *buffer, Progress *progress)
{
    Trace trace = trace_at_start(spec, progress);
    KeptOrbit *kept = reuse_applies(spec) ? kept_orbit_begin(spec) : NULL;
    trace.guard_bits = TRACE_GUARD_BITS + (kept ? REUSE_BITS : 0);
    int least = least_exponent(&trace);
    stepper_begin(&trace.stepper, spec, kept, trace.guard_bits - least, least, progress);
    TraceEnd end = follow(&trace, buffer);
    stepper_end(&trace.stepper);
    return end;
}

TraceEnd trace_orbit(const TraceSpec *spec, TraceSink *sink, void *context, Progress *progress,
                     Error *error)
{
    SinkBuffer buffer;
    sink_buffer_begin(&buffer, sink, context, spec->threads, error);
    TraceEnd end = follow_kept_orbit(spec, &buffer, progress);
    if (end == TRACE_FAILED && !progress_cancelled(progress) &&
        sink_buffer_wait(&buffer) == SINK_WANTS_MORE)
        end = follow_in_full(spec, &buffer, progress);
    SinkReply reply = sink_buffer_wait(&buffer);
    sink_buffer_end(&buffer);
    if (reply != SINK_WANTS_MORE)
        return reply == SINK_FAILED ? TRACE_FAILED : TRACE_CLOSED;
    if (end == TRACE_FAILED)
        (void)FAIL(error, "interrupted");
    return end;
}
