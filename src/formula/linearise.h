/* Derives what the host must know of a step at a point of the reference, to build its BLA and to
 * follow how far the pixels spread. */
#ifndef FORMULA_LINEARISE_H
#define FORMULA_LINEARISE_H

#include "formula/perturb.h"

/* The outputs. The variables are z, w and c, each with a real and an imaginary part. */
enum {
    /* For each of those six numbers, the derivatives of the next state. */
    LINEAR_JACOBIAN = 0,
    /* Complex derivatives of the next z, if the line has a series: the second to fourth by z, and
     * the mixed one by z and c. */
    LINEAR_SERIES = LINEAR_JACOBIAN + VARIABLE_NUMBERS * STATE_NUMBERS,
    LINEAR_CROSS = LINEAR_SERIES + 6,
    /* Bounds on the second derivatives: by the state twice, by the state and c, and by c twice. */
    LINEAR_CURVATURES = LINEAR_CROSS + 2,
    /* For each crease: its test, and bounds on that test's derivatives by the state and by c. */
    LINEAR_CREASES = LINEAR_CURVATURES + 3,
    CREASE_NUMBERS = 3,
};

/* Appends them. */
void linearise_line(Builder *builder, const PerturbedLine *line, bool holomorphic, bool with_series,
                    ValueList *outputs);

#endif
