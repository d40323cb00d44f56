/* An orbit is followed together with its spread D: how far from it, to first order, the pixels of
 * the view have moved. The spread says how many bits the next step needs, and when the orbit may
 * end: once |Z| <= D, pixels lose nothing by rebasing. So one period of a periodic orbit is enough.
 */
#include "deep/trace.h"

#include "base/util.h"
#include "deep/relay.h"
#include "deep/stepper.h"

#include <math.h>

enum {
    /* Below the spread. Points are rounded no finer than 53 bits below it, so the errors of two
     * engines are very unlikely to tip one differently. */
    GUARD_BITS = 112,
    ATTRACTION_BITS = 64, /* a derivative that has shrunk this much marks an attracting cycle */
    QUICK_BITS = 8192,    /* with more, the sink's time does not matter */
};

/* Sizes are given as log2. */
typedef struct {
    const TraceSpec *spec;
    int formula;
    bool reuses;
    union {
        Stepper stepper;
        PerturbedOrbit perturbed; /* if it reuses */
    };
    long guard_bits;
    Progress *progress;
    i64 n;
    ComplexExp spread;
    ComplexExp added; /* to the spread at each step, in the Mandelbrot plane */
    double last_spread;
    double stretch;           /* |dZ / dZ at the start|^2 is this, */
    int stretch_exponent;     /* times 2 to this */
    double nearest;           /* the least |Z| */
    double nearest_lately[2]; /* since the last power of two among the steps, and the one before */
    i64 attracted_at;         /* 0 until the orbit has settled on a cycle */
} Trace;

/* This file runs once for each of many millions of steps. So it calls nothing in libm, as fmin, fma
 * and floor would on a plain x86-64. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* Within 1 of the spread, or of 0 if that is less. */
static inline int least_exponent(const Trace *trace)
{
    return int_min((int)trace->last_spread, 0);
}

static inline void track_spread(Trace *trace, const TracedPoint *point, double size)
{
    if (!trace->spec->start && point->z.exponent == FLOATEXP_ZERO) {
        trace->spread = floatexp_make(1, 0, trace->spec->radius_exponent);
    } else {
        ComplexExp factor = floatexp_power_derivative(built_in_degree(trace->formula), point->z);
        Complex a = factor.mantissa, d = trace->spread.mantissa;
        Complex product = complex_make(a.re * d.re - a.im * d.im, a.re * d.im + a.im * d.re);
        int exponent = factor.exponent + trace->spread.exponent;
        if (step_mirrors(trace->formula, point->fold))
            product.im = -product.im;
        if (exponent > trace->added.exponent + 2 * DBL_MANT_DIG) {
            trace->spread = floatexp_from(product, exponent);
        } else {
            ComplexExp sum = floatexp_add(floatexp_of(product, exponent), trace->added);
            trace->spread = floatexp_normal(sum);
        }
        double stretch = trace->stretch * (a.re * a.re + a.im * a.im);
        int shift = norm_exponent(stretch);
        trace->stretch = stretch * scalar_power_of_two(-shift);
        trace->stretch_exponent =
            int_min(int_max(trace->stretch_exponent + shift + 2 * factor.exponent, FLOATEXP_ZERO),
                    -FLOATEXP_ZERO);
        trace->nearest = lesser(trace->nearest, size);
    }
    trace->last_spread = -lesser(-floatexp_log2(trace->spread), -trace->added.exponent);
}

/* An orbit that has settled on a cycle ends where the cycle is nearest to 0. Rounding there is
 * small beside the cycle's own scale. */
static inline bool ends_on_cycle(Trace *trace, double size)
{
    double *lately = trace->nearest_lately;
    if (trace->attracted_at > 0)
        return size <= lesser(lately[0], lately[1]) + 1 || trace->n >= 2 * trace->attracted_at;
    if ((trace->n & (trace->n - 1)) == 0) {
        lately[1] = trace->n > 1 ? lately[0] : INFINITY;
        lately[0] = INFINITY;
    }
    lately[0] = lesser(lately[0], size);
    int degree = built_in_degree(trace->formula);
    if (trace->stretch_exponent < 2 * (degree * trace->nearest - ATTRACTION_BITS))
        trace->attracted_at = trace->n;
    return false;
}

static inline bool escapes(ComplexExp z, double radius)
{
    Complex plain = floatexp_in_units(z, 0);
    return plain.re * plain.re + plain.im * plain.im > radius * radius;
}

/* Writes the present point, and takes a step. Returns false if the orbit ends there instead, or if
 * the step cannot be taken. */
static inline bool next_point(Trace *trace, TracedPoint *point, TraceEnd *end)
{
    const TraceSpec *spec = trace->spec;
    point->z = trace->reuses ? trace->perturbed.z : trace->stepper.z;
    point->fold = trace->reuses ? floatexp_zero() : trace->stepper.fold;
    point->spread = trace->last_spread;
    double size = floatexp_log2(point->z);
    if (escapes(point->z, spec->escape_radius)) {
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

/* Passes over the points that the relay already has. Returns TRACE_FAILED if it was stopped before
 * its end. */
static TraceEnd follow(Trace *trace, Relay *relay)
{
    const TraceSpec *spec = trace->spec;
    TraceEnd end = TRACE_FAILED;
    for (bool goes_on = true; goes_on;) {
        TracedPoint *points = relay->points;
        int count = 0, capacity = relay->capacity;
        bool known = trace->n < relay->delivered;
        if (known)
            capacity = SINK_POINTS;
        while (goes_on && count < capacity)
            goes_on = next_point(trace, &points[count++], &end);
        if ((!goes_on && end == TRACE_FAILED) || progress_cancelled(trace->progress))
            return TRACE_FAILED;
        bool quick = trace->reuses || trace->last_spread > -QUICK_BITS;
        if (!known && relay_send(relay, count, quick) != SINK_WANTS_MORE)
            return TRACE_FAILED;
        progress_report(trace->progress, clamp(1 - trace->last_spread / spec->radius_exponent,
                                               (double)trace->n / (double)spec->limit, 1));
    }
    return end;
}

static Trace trace_at_start(const TraceSpec *spec, Progress *progress)
{
    ComplexExp radius = floatexp_make(1, 0, spec->radius_exponent);
    return (Trace){
        .spec = spec,
        .formula = spec->view->formula.code,
        .progress = progress,
        .spread = radius,
        .stretch = 1,
        .added = spec->view->julia ? floatexp_zero() : radius,
        .last_spread = spec->radius_exponent,
    };
}

static TraceEnd follow_kept_orbit(const TraceSpec *spec, Relay *relay, Progress *progress)
{
    Trace trace = trace_at_start(spec, progress);
    trace.reuses = true;
    if (!reuse_applies(spec) ||
        !perturbed_orbit_begin(&trace.perturbed, spec, least_exponent(&trace)))
        return TRACE_FAILED;
    return follow(&trace, relay);
}

static TraceEnd follow_in_full(const TraceSpec *spec, Relay *relay, Progress *progress)
{
    Trace trace = trace_at_start(spec, progress);
    KeptOrbit *kept = reuse_applies(spec) ? kept_orbit_begin(spec) : NULL;
    trace.guard_bits = GUARD_BITS + (kept ? REUSE_BITS : 0);
    int least = least_exponent(&trace);
    stepper_begin(&trace.stepper, spec, kept, trace.guard_bits - least, least, progress);
    TraceEnd end = follow(&trace, relay);
    stepper_end(&trace.stepper);
    return end;
}

TraceEnd trace_orbit(const TraceSpec *spec, TraceSink *sink, void *context, Progress *progress,
                     Error *error)
{
    Relay relay;
    relay_begin(&relay, sink, context, spec->threads, error);
    TraceEnd end = follow_kept_orbit(spec, &relay, progress);
    if (end == TRACE_FAILED && !progress_cancelled(progress) &&
        relay_wait(&relay) == SINK_WANTS_MORE)
        end = follow_in_full(spec, &relay, progress);
    SinkReply reply = relay_wait(&relay);
    relay_end(&relay);
    if (reply != SINK_WANTS_MORE)
        return reply == SINK_FAILED ? TRACE_FAILED : TRACE_CLOSED;
    if (end == TRACE_FAILED)
        (void)FAIL(error, "interrupted");
    return end;
}
