/* A view's set, made ready to iterate: its formula compiled, with the parameters, the start and the
 * tolerance that the view gives or leaves automatic. */
#ifndef DEEP_DYNAMICS_H
#define DEEP_DYNAMICS_H

#include "scene/view.h"

enum {
    START_ANCHORS = 2,
};

typedef struct Dynamics Dynamics;

/* A start at a critical point, which may move with c. It is known at two values of c, as the
 * parameters _a and _b of the expression. */
typedef struct {
    char expression[48];
    double estimates[START_ANCHORS][2];
    /* Gives a part of the exact value of either. */
    void (*anchor)(const Dynamics *dynamics, int anchor, int part, mpfr_t value);
} CriticalStart;

/* Zero is closed. */
struct Dynamics {
    const View *view; /* must outlive it */
    Program *program;
    bool julia; /* pixels differ in z alone: in a Julia set, unless the formula names `pixel` */
    NamedFormula named;
    CriticalStart critical;
};

/* For a Dynamics that has its view: compiles the formula with this start, in place of any that it
 * had. Refuses a parameter with no value. deep/start.h chooses the start. */
bool dynamics_compile(Dynamics *dynamics, const char *start, bool c_is_parameter, Error *error);
void dynamics_close(Dynamics *dynamics);

/* The parameters that a view's formula and start name. */
typedef struct {
    bool is_whole; /* they could be read */
    int count;
    char names[MAX_PARAMETERS][MAX_PARAMETER_NAME + 1];
    char defaults[MAX_PARAMETERS][32]; /* a named formula's own value; else empty */
} ParameterList;

ParameterList dynamics_parameters(const View *view);

/* The first of the view's parameters that its set does not use, or NULL. */
const char *dynamics_unused_parameter(const View *view);

/* The value of an OP_SYMBOL, to the precision that `value` has. */
void dynamics_symbol(const Dynamics *dynamics, int index, mpfr_t value);

#endif
