/* One step of a formula's reference orbit: the next state in long arithmetic, what a kernel loads
 * to take the same step, and how that step treats small differences. */
#ifndef DEEP_REFERENCE_STEP_H
#define DEEP_REFERENCE_STEP_H

#include "deep/long_tape.h"
#include "deep/segment.h"

enum {
    CREASE_MARGIN = 2, /* octaves by which a branch counts as nearer than it is */
};

typedef struct {
    const Dynamics *dynamics;
    LongTape runs[MAX_LINES];
    double *plain_point, *plain_values;
    RealExp *values;

    /* Of the last step: */
    const ReferenceLine *line;
    const LongTape *run;
    RealExp *point;       /* the kernel's numbers come first */
    RealExp *linear;      /* see formula/linearise.h */
    bool finite;          /* all of those are */
    Factor a[2][2], b[2]; /* as in a Segment */
} ReferenceStep;

/* The program must have its perturbed forms. */
void reference_step_init(ReferenceStep *step, const Dynamics *dynamics);
void reference_step_destroy(ReferenceStep *step);

void reference_step_run(ReferenceStep *step, const LongState *state, int phase, long bits,
                        uint64_t flips);

/* These give sizes as log2. The first is that of the derivative by the state, and the second
 * estimates the distance to a critical point from it. */
double reference_step_stretch(const ReferenceStep *step);
double reference_step_critical_distance(const ReferenceStep *step);

/* The branches whose other side a pixel may take, if it is so far off in the state and in c. */
uint64_t reference_step_branches_near(const ReferenceStep *step, double spread, double c_spread);

/* The step as a BLA, for a delta of at most 2^max_radius. All pixels here take the reference's side
 * of the `decided` branches. */
void reference_step_segment(const ReferenceStep *step, double max_radius, uint64_t decided,
                            Segment *segment);

/* What a kernel's step makes of this difference in z alone. */
ComplexExp reference_step_perturb(ReferenceStep *step, const RealExp *uniforms, ComplexExp delta);

#endif
