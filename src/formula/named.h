/* Reads the list of named formulas, assets/formulas.txt, which explains each field. */
#ifndef FORMULA_NAMED_H
#define FORMULA_NAMED_H

#include <stdbool.h>

enum {
    MAX_CANONICAL_POWER = 8, /* an expression that equals z^n + c up to this n becomes that */
    MIN_NAMED_POWER = 2,
    MAX_NAMED_POWER = 32,
    EXAMPLE_POWER = 4, /* that of named_formula_at */
};

/* A field that the entry lacks is empty. */
typedef struct {
    char name[32], caption[96];
    bool has_power; /* the name ends with a number */
    char expression[128], start[32], parameter[32], converges[8], radius[8];
    char opens[16], c[32], julia[32], mandelbrot[32];
} NamedFormula;

/* Returns false past the last one. */
bool named_formula_at(const char *list, int index, NamedFormula *named);

/* "Burning Ship" finds burning-ship, and "ship 3" ship-3. If there is none, all is left empty. */
bool named_formula_find(const char *list, const char *text, NamedFormula *named);

#endif
