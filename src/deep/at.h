/* Finds the approximation transformations (AT) of a critical orbit of z^2 + c, as it streams by:
 * one for each minibrot that the orbit's periods belong to. kernels/iterate/at.h uses them. */
#ifndef DEEP_AT_H
#define DEEP_AT_H

#include "deep/bla.h"

typedef struct {
    Reference *reference;
    double nearest; /* log2 of |Z| where an AT was last looked for */
    /* If not 0, the newest AT serves the whole view, and the orbit may end at this step. */
    i64 last_step;
    i64 implied_steps;   /* that the orbit would otherwise have */
    ComplexExp returned; /* Z after one period of that AT */
} AtFinder;

AtFinder at_finder(Reference *reference);

/* Takes Z at each cut in turn, once the run that ends there is in the table. */
bool at_visit_cut(AtFinder *finder, const BlaBuilder *table, ComplexExp z, bool last, Error *error);

/* Takes Z at last_step. */
void at_end_orbit(AtFinder *finder, ComplexExp z);

#endif
