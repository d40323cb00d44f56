/* Finds the approximation transformations (AT) of a critical orbit of z^2 + c, as it streams by:
 * one for each minibrot that the orbit's periods belong to. kernels/iterate/at.h uses them. */
#ifndef DEEP_AT_H
#define DEEP_AT_H

#include "deep/bla.h"

typedef struct {
    Reference *reference;
    Segment prefix; /* from the orbit's second point to the last cut */
    double nearest; /* log2 of the least |Z| at a cut */
    /* If not 0, the newest AT serves the whole view, and the orbit may end at this step. */
    i64 last_step;
    i64 implied_steps;   /* that the orbit would otherwise have */
    ComplexExp returned; /* Z after one period of that AT */
} AtFinder;

AtFinder at_finder(Reference *reference);

/* Takes each run of the orbit in turn, with the point at its end. */
bool at_add_run(AtFinder *finder, const BlaRun *run, ComplexExp end, Error *error);

/* Takes Z at last_step. */
void at_end_orbit(AtFinder *finder, ComplexExp z);

#endif
