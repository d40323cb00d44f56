/* Reuse of a deep orbit of z^2 + c. It is kept at middling precision, and the orbit of a view
 * nearby is traced as its perturbation, at a cost that does not depend on the depth. */
#ifndef DEEP_REUSE_H
#define DEEP_REUSE_H

#include "deep/middling.h"
#include "deep/trace_spec.h"

enum {
    /* An orbit to be kept gets this many more guard bits. It then serves views that are about as
     * many octaves deeper. */
    REUSE_BITS = 176,
};

typedef struct {
    MiddlingPoint z;
    int error; /* log2 of that which the step to z made */
} KeptPoint;

typedef struct {
    Point start, c;
    int radius_exponent;
    KeptPoint *points;
    int count, capacity;
} KeptOrbit;

/* Whether the spec has somewhere to keep its orbit, and is deep enough to gain. */
bool reuse_applies(const TraceSpec *spec);

/* Empties the place for this spec's orbit. */
KeptOrbit *kept_orbit_begin(const TraceSpec *spec);

/* Returns false once it has no more room. What it has is of use even so. */
bool kept_orbit_append(KeptOrbit *orbit, const KeptPoint *point);

typedef struct {
    ComplexExp z; /* rounded as leading_round does */
    const KeptOrbit *followed, *critical;
    int index;
    MiddlingPoint delta, offset, critical_offset;
    double error; /* its square is this times 2^error_exponent */
    int error_exponent;
} PerturbedOrbit;

/* These return false if the point might differ from that which long arithmetic gives. */
bool perturbed_orbit_begin(PerturbedOrbit *orbit, const TraceSpec *spec, int least_exponent);
bool perturbed_orbit_step(PerturbedOrbit *orbit, int least_exponent);

#endif
