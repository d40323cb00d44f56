/* From a builder's values to the tape that computes them, and nothing else. */
#ifndef FORMULA_EXTRACT_H
#define FORMULA_EXTRACT_H

#include "formula/builder.h"

/* Zero is empty. */
typedef struct {
    int *values;
    int count;
} ValueList;

void values_append(ValueList *list, int value);

/* What a tape is to load and not compute. Each such value is appended to a list unless it is there,
 * and is loaded by its index in that. Zero computes everything. */
typedef struct {
    ValueList *uniforms; /* for OP_UNIFORM: what depends on neither the pixel nor the orbit */
    ValueList *point;    /* for OP_POINT: the operands of OP_ROUNDED, and what is `known` */
    const bool *known;   /* may be NULL */
} Loads;

/* The first two of a kernel's `point`, Z itself, become inputs. */
Tape tape_extract(const Builder *builder, const int *outputs, int count, Loads loads);

#endif
