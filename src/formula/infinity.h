/* What a rational formula does far out. */
#ifndef FORMULA_INFINITY_H
#define FORMULA_INFINITY_H

#include "formula/program.h"

/* Whether a round of the phases takes a point far out further still, whichever c is tried. */
bool infinity_attracts(const Program *program);

/* Whether it is one holomorphic step that, far out, only multiplies z. */
bool is_linear_at_infinity(const Program *program);

/* Whether it does so by a number of modulus below 1, for this c or, with NULL, by the same for any.
 * Every orbit then comes back, as in Newton's method, so none need escape. */
bool infinity_repels(const Program *program, const double *c);

/* These three are for a formula that is linear at infinity. The highest power of z or of 1/z in it:
 */
double inner_degree(const Program *program);

/* Plain floats of so many bits can take a step from a z within this many octaves of 1. */
int plain_range(const Program *program, int bits);

/* Only one that is there by the formula's shape, and not by cancellation. */
bool has_pole_at_zero(const Program *program);

#endif
