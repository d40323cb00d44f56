/* An orbit is followed together with its spread D: how far from it, to first order, the pixels of
 * the view have moved. The spread says how many bits the next step needs, and when the orbit may
 * end: once |Z| <= D, pixels lose nothing by rebasing. So one period of a periodic orbit is enough.
 */
#include "deep/trace.h"

#include "base/util.h"
#include "deep/leading.h"
#include "deep/stepper.h"

#include <math.h>

enum {
    GUARD_BITS = 112,     /* below the spread */
    ATTRACTION_BITS = 64, /* a derivative that has shrunk this much marks an attracting cycle */
    BLOCK_POINTS = 256,
};

/* Sizes are given as log2. */
typedef struct {
    const TraceSpec *spec;
    FixedOrbit fixed;
    Stepper stepper;
    const Progress *progress;
    i64 n;
    ComplexExp z;
    ComplexExp spread;
    ComplexExp added; /* to the spread at each step, in the Mandelbrot plane */
    double last_spread;
    ComplexExp stretch;       /* dZ / dZ at the start */
    double nearest;           /* the least |Z| */
    double nearest_lately[2]; /* since the last power of two among the steps, and the one before */
    i64 attracted_at;         /* 0 until the orbit has settled on a cycle */
} Trace;

static long bits_for(double spread)
{
    return (long)fmax(-spread, 0) + GUARD_BITS;
}

static void advance(Trace *trace, const TracedPoint *point, double size)
{
    int formula = trace->fixed.formula;
    if (!trace->spec->start && point->z.exponent == FLOATEXP_ZERO) {
        trace->spread = floatexp_make(1, 0, trace->spec->radius_exponent);
    } else {
        bool mirrored = step_mirrors(formula, point->fold);
        trace->spread =
            floatexp_derivative(formula, point->z, mirrored, trace->spread, trace->added);
        trace->stretch =
            floatexp_derivative(formula, point->z, mirrored, trace->stretch, floatexp_zero());
        trace->nearest = fmin(trace->nearest, size);
    }
    trace->last_spread = fmax(floatexp_log2(trace->spread), trace->added.exponent);
    long bits = bits_for(trace->last_spread);
    if (formula == FORMULA_QUADRATIC) {
        const LeadingPoint *z = stepper_step(&trace->stepper, bits, trace->progress);
        if (z)
            trace->z = leading_round(z, (int)floor(fmin(trace->last_spread, 0)));
    } else {
        fixed_step(&trace->fixed, bits);
        trace->z = fixed_value(&trace->fixed);
    }
    trace->n++;
}

/* An orbit that has settled on a cycle ends where the cycle is nearest to 0. Rounding there is
 * small beside the cycle's own scale. */
static bool ends_on_cycle(Trace *trace, double size)
{
    double *lately = trace->nearest_lately;
    if (trace->attracted_at > 0)
        return size <= fmin(lately[0], lately[1]) + 1 || trace->n >= 2 * trace->attracted_at;
    if ((trace->n & (trace->n - 1)) == 0) {
        lately[1] = trace->n > 1 ? lately[0] : INFINITY;
        lately[0] = INFINITY;
    }
    lately[0] = fmin(lately[0], size);
    int degree = built_in_degree(trace->fixed.formula);
    if (trace->stretch.exponent < degree * trace->nearest - ATTRACTION_BITS)
        trace->attracted_at = trace->n;
    return false;
}

/* Writes the present point, and takes a step. Returns false if the orbit ends there instead. */
static bool next_point(Trace *trace, TracedPoint *point, TraceEnd *end)
{
    const TraceSpec *spec = trace->spec;
    bool folds = built_in_folds(trace->fixed.formula);
    *point = (TracedPoint){trace->z, folds ? fixed_fold(&trace->fixed) : floatexp_zero(),
                           trace->last_spread};
    double size = floatexp_log2(point->z);
    if (complex_norm(floatexp_in_units(point->z, 0)) > spec->escape_radius * spec->escape_radius)
        *end = TRACE_ESCAPED;
    else if ((size <= trace->last_spread && (spec->start || trace->n > 0)) ||
             ends_on_cycle(trace, size))
        *end = TRACE_CLOSED;
    else if (trace->n == spec->limit)
        *end = TRACE_AT_LIMIT;
    else
        advance(trace, point, size);
    return *end == TRACE_FAILED;
}

static TraceEnd follow(Trace *trace, TraceSink *sink, void *context, Progress *progress,
                       Error *error)
{
    const TraceSpec *spec = trace->spec;
    TraceEnd end = TRACE_FAILED;
    for (bool goes_on = true; goes_on;) {
        TracedPoint points[BLOCK_POINTS];
        int count = 0;
        while (goes_on && count < BLOCK_POINTS) {
            if (progress_cancelled(progress)) {
                (void)FAIL(error, "interrupted");
                return TRACE_FAILED;
            }
            goes_on = next_point(trace, &points[count++], &end);
        }
        SinkReply reply = sink(context, points, count, error);
        if (reply != SINK_WANTS_MORE)
            return reply == SINK_FAILED ? TRACE_FAILED : TRACE_CLOSED;
        progress_report(progress, clamp(1 - trace->last_spread / spec->radius_exponent,
                                        (double)trace->n / (double)spec->limit, 1));
    }
    return end;
}

TraceEnd trace_orbit(const TraceSpec *spec, TraceSink *sink, void *context, Progress *progress,
                     Error *error)
{
    const View *view = spec->view;
    ComplexExp radius = floatexp_make(1, 0, spec->radius_exponent);
    Trace trace = {
        .spec = spec,
        .progress = progress,
        .spread = radius,
        .stretch = floatexp_make(1, 0, 0),
        .added = view->julia ? floatexp_zero() : radius,
        .last_spread = spec->radius_exponent,
    };
    fixed_begin(&trace.fixed, view->formula.code, spec->start,
                view->julia ? &view->c : &view->center, bits_for(spec->radius_exponent));
    trace.z = fixed_value(&trace.fixed);
    stepper_begin(&trace.stepper, &trace.fixed, spec->engine);
    TraceEnd end = follow(&trace, sink, context, progress, error);
    stepper_end(&trace.stepper);
    fixed_end(&trace.fixed);
    return end;
}
