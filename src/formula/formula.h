/* The formula of a set, as text: a name, or an expression. */
#ifndef FORMULA_FORMULA_H
#define FORMULA_FORMULA_H

#include "formula/named.h"
#include "formula/program.h"

#define MAX_ESCAPE_RADIUS 1e9

typedef struct {
    double degree;        /* at least 2; the smooth count follows it */
    double escape_radius; /* its default; 0 for the usual one, and infinite for none */
    int power;            /* n if it is z^n + c, up to MAX_CANONICAL_POWER; else 0 */
    bool centred;         /* as in FormulaTraits */
    bool unicritical;     /* it is centred, and has no fold: a power of z or of conj(z), plus c */
    bool converges; /* by default: it is rational and infinity does not attract, or the list says so
                     */
    char text[MAX_FORMULA_BYTES + 1];
} Formula;

/* z^n + c, from 2 to MAX_CANONICAL_POWER. */
Formula formula_of_power(int power);

/* A name, or an expression. One that equals z^n + c, a ship or the tricorn becomes that. Any
 * parameter is accepted: it need have a value only when the formula is drawn. */
bool formula_parse(Formula *formula, const char *text, Error *error);

/* For a name that the list has. */
Formula formula_named(const char *name);

/* Whether they are equal, or two ways to write the same code or the same polynomial. */
bool formulas_agree(const Formula *a, const Formula *b);

bool formula_equal(const Formula *a, const Formula *b);
bool formula_is(const Formula *formula, const char *name);

/* The text of assets/formulas.txt. */
const char *formula_list(void);

/* Returns its expression, and gives its entry in the list, which is empty if it is not named. */
const char *formula_expression(const Formula *formula, NamedFormula *named);

#endif
