/* Writes tapes as C, in the dialect of kernels/. Only numbers come from the formula: its text never
 * reaches a compiler. */
#ifndef FORMULA_EMIT_H
#define FORMULA_EMIT_H

#include "base/text.h"
#include "formula/tape.h"

/* The statements of a function with the parameters `memory`, `inputs` and `outputs` of tape_step,
 * or of tape_step_floatexp. */
void emit_tape(Text *text, const Tape *tape, bool floatexp);

#endif
