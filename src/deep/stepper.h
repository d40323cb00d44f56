/* Takes the steps of an orbit in long arithmetic, each with the engine that is then the fastest,
 * and rounds its points so that they do not depend on the engine. */
#ifndef DEEP_STEPPER_H
#define DEEP_STEPPER_H

#include "deep/engines/cpu_engine.h"
#include "deep/fixed_point.h"
#include "deep/reuse.h"

/* The steps that an engine has taken ahead. */
typedef struct {
    FixedPoint start;
    LeadingPoint *points;
    MiddlingPoint *middling_points; /* NULL unless the orbit is being kept */
    int error;                      /* log2 of that which each step made */
    int next, count;
    long bits; /* a step that needs more must be taken again */
    long spare_bits;
    bool continues;
} Lookahead;

typedef struct {
    ComplexExp z; /* in normal form */

    FixedOrbit orbit;
    Workspace *active; /* holds the long z; while it is NULL, the orbit does */
    EngineSet engines;

    const OrbitEngine *offered;
    i64 steps_to_offer;
    Lookahead ahead;
    KeptOrbit *kept;
    FixedPoint upper; /* z's first bits, on their way there */
} Stepper;

/* The start is converted and rounded as if by a step. The points are also appended to `kept`,
 * unless it is NULL. */
void stepper_begin(Stepper *stepper, const TraceSpec *spec, KeptOrbit *kept, long bits,
                   int least_exponent, const Progress *progress);
void stepper_end(Stepper *stepper);

/* Takes a step that is right to `bits` bits, and rounds as leading_round does. Returns false if the
 * work is cancelled. */
bool stepper_step(Stepper *stepper, long bits, int least_exponent);

#endif
