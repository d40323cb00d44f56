/* Complex arithmetic, spelt out as a circuit's operations on real numbers. */
#ifndef SCENE_TERM_H
#define SCENE_TERM_H

#include "scene/circuit.h"

typedef struct {
    int re, im;
    double degree; /* far out, it grows as |z| to this power */
} Term;

typedef struct {
    const char *name;
    Term (*apply)(Circuit *circuit, Term argument);
} TermFunction;

/* Ends with an entry that has no name. */
extern const TermFunction TERM_FUNCTIONS[];

Term term_constant(Circuit *circuit, double re, double im);
Term term_negate(Circuit *circuit, Term a);
Term term_add(Circuit *circuit, Term a, Term b);
Term term_multiply(Circuit *circuit, Term a, Term b);
Term term_divide(Circuit *circuit, Term a, Term b);

/* A whole exponent multiplies out. Any other gives the principal value. */
Term term_power(Circuit *circuit, Term base, Term exponent);

#endif
