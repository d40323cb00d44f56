/* A view's set, made ready to iterate: its formula compiled, with the parameters, the start and the
 * tolerance that the view gives or leaves automatic. */
#ifndef DEEP_DYNAMICS_H
#define DEEP_DYNAMICS_H

#include "scene/view.h"

enum {
    START_ANCHORS = 2,
};

/* A start at a critical point, which may move with c. It is known at two values of c, as the
 * parameters _a and _b of the expression. */
typedef struct {
    char expression[48];
    double estimates[START_ANCHORS][2];
} CriticalStart;

/* Zero is closed. */
typedef struct {
    const View *view; /* must outlive it */
    Program *program;
    bool julia; /* pixels differ in z alone: in a Julia set, unless the formula names `pixel` */
    NamedFormula named;
    CriticalStart critical;
} Dynamics;

/* Refuses a formula that names a parameter with no value, and a start that is wrong. */
bool dynamics_open(Dynamics *dynamics, const View *view, Error *error);
void dynamics_close(Dynamics *dynamics);

/* The same with this start, whatever the view's is. */
bool dynamics_open_from(Dynamics *dynamics, const View *view, const char *start, Error *error);

/* Whether it would open. */
bool dynamics_check(const View *view, Error *error);

/* The first of the view's parameters that its set does not use, or NULL. */
const char *dynamics_unused_parameter(const View *view);

/* The value of an OP_SYMBOL, to the precision that `value` has. */
void dynamics_symbol(const Dynamics *dynamics, int index, mpfr_t value);

#endif
