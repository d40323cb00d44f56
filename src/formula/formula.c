#include "formula/formula.h"

#include "base/ascii.h"
#include "base/assets.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/util.h"
#include "formula/infinity.h"
#include "formula/match_builtin.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const CANONICAL_NAMES[] = {"burning-ship", "upright-ship", "tricorn"};

const char *formula_list(void)
{
    return asset_find("formulas.txt")->data;
}

const char *formula_expression(const Formula *formula, NamedFormula *named)
{
    return named_formula_find(formula_list(), formula->text, named) ? named->expression
                                                                    : formula->text;
}

Formula formula_of_power(int power)
{
    Formula formula = {power, .power = power, .centred = true, .unicritical = true};
    snprintf(formula.text, sizeof formula.text, "z^%d+c", power);
    return formula;
}

static Program *compile(const char *expression, Error *error)
{
    return program_compile(&(FormulaSource){expression, "0", .binds_all = true}, error);
}

static bool has_fold(const Tape *tape)
{
    bool folds = false;
    for (int index = 0; index < tape->length; index++)
        folds |= tape->operations[index].kind == OP_ABS;
    return folds;
}

static void describe(Formula *formula, const Program *program, const NamedFormula *named,
                     const char *text)
{
    unsigned kind = program->uses & (USES_DIVISION | USES_FUNCTION);
    *formula = (Formula){
        .degree = program->degree,
        .centred = program->traits.centred,
        .unicritical = program->traits.escape_is_final && !has_fold(&program->direct[0][1]),
        .converges = named->converges[0] || (kind == USES_DIVISION && !infinity_attracts(program)),
    };
    /* An orbit that converges may first go far out. */
    formula->escape_radius = !formula->converges ? (double)strtol(named->radius, NULL, 10)
                             : is_linear_at_infinity(program) ? INFINITY
                                                              : MAX_ESCAPE_RADIUS;
    char line[sizeof formula->text];
    snprintf(line, sizeof line, "%s", named->name[0] ? named->name : text);
    for (char *at = line; *at; at++)
        *at = (char)(ascii_is_space(*at) ? ' ' : *at);
    snprintf(formula->text, sizeof formula->text, "%s", string_trim(line));
}

Formula formula_named(const char *name)
{
    NamedFormula named;
    named_formula_find(formula_list(), name, &named);
    Error none; /* a test compiles them all */
    Program *program = compile(named.expression, &none);
    Formula formula;
    describe(&formula, program, &named, name);
    program_destroy(program);
    return formula;
}

static bool computes(const Formula *formula, const Tape *tape)
{
    NamedFormula named;
    Error none;
    Program *program = compile(formula_expression(formula, &named), &none);
    bool same = tapes_agree(tape, &program->direct[0][1]);
    program_destroy(program);
    return same;
}

static bool is_one_polynomial(const Program *program)
{
    return program->parsed.line_count == 2 && !program->traits.has_w &&
           !program->parsed.uses_pixel && tape_is_piecewise_polynomial(&program->direct[0][1]);
}

static bool find_canonical(Formula *formula, const Program *program)
{
    const Tape *tape = &program->direct[0][1];
    if (!is_one_polynomial(program))
        return false;
    for (int index = -LENGTH(CANONICAL_NAMES); index <= MAX_CANONICAL_POWER - 2; index++) {
        *formula =
            index < 0 ? formula_named(CANONICAL_NAMES[-1 - index]) : formula_of_power(index + 2);
        if (computes(formula, tape))
            return true;
    }
    return false;
}

/* The first symbol is pi, and the others are parameters and decimals. */
static bool has_parameter(const ParsedFormula *parsed)
{
    for (int index = 1; index < parsed->symbol_count; index++) {
        if (ascii_is_alpha(*parsed->symbols[index]))
            return true;
    }
    return false;
}

bool formula_parse(Formula *formula, const char *text, Error *error)
{
    NamedFormula named;
    bool is_named = named_formula_find(formula_list(), text, &named);
    Program *program = compile(is_named ? named.expression : text, error);
    if (!program)
        return false;
    bool ok = program->uses & (USES_Z | USES_C) || !has_parameter(&program->parsed) ||
              REFUSE(error, "column 1: it is not a named formula, and has no z or c; %s",
                     ascii_case_equal(text, "mandelbrot") ? "that set is --mandelbrot"
                                                          : "see `juliascope list`");
    if (ok && !find_canonical(formula, program))
        describe(formula, program, &named, text);
    program_destroy(program);
    return ok;
}

bool formulas_agree(const Formula *a, const Formula *b)
{
    NamedFormula named;
    Error none;
    Program *program = compile(formula_expression(a, &named), &none);
    Program *other = compile(formula_expression(b, &named), &none);
    bool same = formula_equal(a, b) ||
                (program->parsed.symbol_count == 1 && other->parsed.symbol_count == 1 &&
                 program_hash(program, false, false) == program_hash(other, false, false)) ||
                (is_one_polynomial(program) && is_one_polynomial(other) &&
                 tapes_agree(&program->direct[0][1], &other->direct[0][1]));
    program_destroy(program);
    program_destroy(other);
    return same;
}

bool formula_equal(const Formula *a, const Formula *b)
{
    return formula_is(a, b->text);
}

bool formula_is(const Formula *formula, const char *name)
{
    return strcmp(formula->text, name) == 0;
}
