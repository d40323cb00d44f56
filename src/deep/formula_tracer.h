/* The state with which a formula's reference orbits are traced. Sizes are given as log2. */
#ifndef DEEP_FORMULA_TRACER_H
#define DEEP_FORMULA_TRACER_H

#include "base/util.h"
#include "deep/formula_points.h"
#include "deep/reference_step.h"
#include "deep/start.h"
#include "deep/trace.h"

enum {
    BIT_STEP = 64,
    REACH_MARGIN = 3, /* for the views nearby that a reference serves */
    NEAR_CRITICAL = REBASE_NORM_EXPONENT / 2 + 1,
    MAX_SIBLINGS = 256,
    NOTHING = FLOATEXP_ZERO / 2, /* below the size of any number but 0 */
};

typedef struct {
    LongState state;
    int phase;
    i64 n;
    Factor spread[2]; /* of z and of w, across the view's radius */
    uint64_t flips;   /* the branches whose other side it takes */
    uint64_t decided; /* those that depend on c alone, and that already have a sibling */
    uint64_t
        near; /* for a sibling: the branches whose sides are tried in turn at its first point */
    int sibling_of;
    const CriticalPoint *from; /* whose orbit it is, or NULL */
} Job;

typedef struct {
    Reference *reference;
    Progress *progress;
    Dynamics dynamics;
    FormulaTraits traits;
    double radius, floor, tolerance;
    uint64_t lasting; /* the branches that depend on c alone */
    ReferenceStep step;
    LongState state, next; /* the first has c */
    long bits, c_bits;
    RealExp *uniforms;
    double min_spread;
    bool lingers; /* the last step was too short to tell from convergence */
    CriticalSet critical;
    FormulaPoints points;
    Job siblings[MAX_SIBLINGS];
    int sibling_count, siblings_done;
} Tracer;

static inline double size_of(const Factor *pair)
{
    return real_max(factor_stretch(true, pair[0]), factor_stretch(true, pair[1]));
}

static inline double size_of_z(const Tracer *tracer)
{
    return floatexp_log2(long_state_value(&tracer->state, LONG_Z));
}

static inline long bits_for(const Tracer *tracer, double spread, double size)
{
    double below = -clamp(spread > NOTHING ? spread : 0, tracer->floor, 0);
    double above = fmax(clamp(size, 0, BIT_STEP), fmin(size - fmax(spread, 0), -tracer->floor));
    return ((long)(below + above) + TRACE_GUARD_BITS + BIT_STEP - 1) / BIT_STEP * BIT_STEP;
}

#endif
