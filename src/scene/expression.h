/* The parser of typed formulas. docs/formulas.md gives the language. */
#ifndef SCENE_EXPRESSION_H
#define SCENE_EXPRESSION_H

#include "base/error.h"
#include "kernels/program.h"

enum {
    MOST_FORMULA_BYTES = 256,
    MOST_FORMULA_NESTING = 32,
};

/* A refusal starts with the column of the fault. `degree` is the power of |z| by which the formula
 * grows far out. */
bool expression_compile(Program *program, double *degree, const char *text, bool with_slopes,
                        Error *error);

#endif
