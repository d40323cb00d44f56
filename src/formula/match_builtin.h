#ifndef FORMULA_MATCH_BUILTIN_H
#define FORMULA_MATCH_BUILTIN_H

#include "formula/tape.h"

/* Whether a direct tape is one polynomial in each quadrant, of a low degree and with exact
 * coefficients. */
bool tape_is_piecewise_polynomial(const Tape *tape);

/* Whether two such tapes compute the same z, rounding aside. */
bool tapes_agree(const Tape *a, const Tape *b);

#endif
