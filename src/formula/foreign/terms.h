/* Another program's formula, as a graph that keeps its author's wording, so that it can be printed
 * in our language. A term is named by its index, and comes after its operands. Equal terms are made
 * only once. Constants are folded in fp64, as those programs compute them. */
#ifndef FORMULA_FOREIGN_TERMS_H
#define FORMULA_FOREIGN_TERMS_H

#include "base/text.h"
#include "formula/functions.h"

typedef enum {
    TERM_CONSTANT,
    TERM_Z,
    TERM_W,
    TERM_ZPREV,
    TERM_PIXEL,
    TERM_C,        /* a Julia set's constant */
    TERM_VARIABLE, /* of a script, as a step finds it */
    TERM_UNKNOWN,  /* what no formula can state, such as a random number */

    TERM_NEGATE,
    TERM_NORM, /* the squared modulus */
    TERM_FLOOR,
    TERM_FUNCTION,

    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_POWER,

    TERM_IF_LESS, /* Re a < Re b ? c : d */
} TermKind;

enum {
    TERM_ZERO,
    TERM_ONE,
    MAX_TERMS = 2048,
    TERM_OPERANDS = 4,
};

typedef struct {
    TermKind kind;
    int operands[TERM_OPERANDS]; /* TERM_ZERO where it has fewer */
    int variable;
    const char *name; /* of a function, or of what is unknown */
    double re, im;    /* of a constant */
} Term;

typedef struct {
    Term *items;
    int count;
    long work;     /* terms asked for; past a bound, they are all TERM_ZERO */
    bool full;     /* that bound was passed, or MAX_TERMS */
    bool singular; /* a constant was folded in a way that our kernels would not follow */
} Terms;

void terms_init(Terms *terms);
void terms_destroy(Terms *terms);

int term_make(Terms *terms, Term term);
int term_constant(Terms *terms, double re, double im);

/* Operands that it does not take are TERM_ZERO. */
static inline int term_of(Terms *terms, TermKind kind, int a, int b)
{
    return term_make(terms, (Term){kind, .operands = {a, b}});
}

static inline int term_leaf(Terms *terms, TermKind kind)
{
    return term_of(terms, kind, TERM_ZERO, TERM_ZERO);
}

/* By the name that it has among FORMULA_FUNCTIONS. */
int term_call(Terms *terms, const char *function, int a);

/* The absolute value of the real part, of the imaginary part, or of both. */
int term_fold(Terms *terms, int a, bool re, bool im);

int term_if_less(Terms *terms, int a, int b, int yes, int no);

/* By whether the condition's real part is other than 0. */
int term_select(Terms *terms, int condition, int yes, int no);

/* A flag for each term up to the root: whether the root needs it. The caller frees them. */
bool *terms_needed(const Terms *terms, int root);
bool term_uses(const Terms *terms, int root, int term);

/* The root, with each of `from` replaced by its `to`. */
int term_substitute(Terms *terms, int root, const int *from, const int *to, int count);

typedef struct {
    bool julia;    /* the pixel is not c */
    bool mirrored; /* prints the formula whose picture is this one's, mirrored in the real axis */
} PrintStyle;

/* Adds one line of a formula. `w` is negative if there is no such variable. */
bool terms_print(Text *text, const Terms *terms, int z, int w, PrintStyle style, Error *error);

#endif
