/* The parser of formulas. docs/formulas.md gives the language. */
#ifndef FORMULA_PARSE_H
#define FORMULA_PARSE_H

#include "base/error.h"
#include "formula/graph.h"

enum {
    MAX_FORMULA_BYTES = 4096,
    MAX_FORMULA_NESTING = 32,
    MAX_NAME_BYTES = 15,
    LINE_OF_START = 0,
    MAX_LINES = 1 + MAX_PHASES,
};

#define MAX_FORMULA_CONSTANT 1e300

/* A parameter, with its value in fp64. */
typedef struct {
    const char *name;
    double re, im;
} Binding;

typedef struct {
    const char *steps; /* an expression, or several with semicolons between */
    const char *start; /* an expression in c */
    const Binding *bindings;
    int binding_count;
    bool binds_all;      /* a parameter without a binding gets some value, and is no fault */
    bool c_is_parameter; /* so only `pixel` differs between pixels */
    bool has_own_start;  /* the program wrote it, and its names may begin with _ */
} FormulaSource;

typedef struct {
    Graph graph;
    /* Each is "pi", a decimal number or a parameter's name. OP_SYMBOL has twice the index for the
     * real part, and one more for the imaginary part. */
    char **symbols;
    int symbol_count;
    Line lines[MAX_LINES]; /* the start, and then each different formula of a hybrid */
    int line_count;
    int line_of_phase[MAX_PHASES];
    int phases;
    bool has_w, uses_pixel;
} ParsedFormula;

/* A refusal starts with the column of the fault. Destroy the result even then. */
bool formula_read(ParsedFormula *parsed, const FormulaSource *source, Error *error);
void parsed_formula_destroy(ParsedFormula *parsed);

static inline int line_of_phase(const ParsedFormula *parsed, int phase)
{
    return phase == PHASE_OF_START ? LINE_OF_START : parsed->line_of_phase[phase];
}

#endif
