/* Finds the steps of a formula's reference orbit that its pixels could not follow, so that the view
 * is refused and not drawn wrongly. Each looks at the step that the tracer has just taken. */
#ifndef DEEP_FORMULA_CHECKS_H
#define DEEP_FORMULA_CHECKS_H

#include "deep/formula_tracer.h"

bool check_lasting_branches(const Tracer *tracer, Error *error);

/* Of a critical point's orbit. `next` is the spread after the step. */
bool check_first_step(Tracer *tracer, const Job *job, const Factor *next, Error *error);

bool pole_defeats_perturbation(Tracer *tracer, const Job *job);

/* At such a pole pixels go on directly, if that tells them apart. */
bool check_direct_at_pole(Tracer *tracer, Error *error);

#endif
