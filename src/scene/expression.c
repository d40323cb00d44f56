#include "scene/expression.h"

#include "base/ascii.h"
#include "base/util.h"
#include "scene/parse.h"

#include <string.h>

#include <stdio.h>

const char *const SOURCE_NAMES[] = {
    "flat",    "smooth",  "bands",      "count",         "n",           "fraction", "distance",
    "outline", "slope",   "angle",      "decomposition", "field",       "root",     "re",
    "im",      "stripes", "triangle",   "curvature",     "exponential", "length",   "trap",
    "nearest", "period",  "multiplier", "phase",         NULL,
};
_Static_assert(LENGTH(SOURCE_NAMES) == STEP_CONSTANT + 1, "a name for each source");

/* From STEP_ABS on. */
static const char *const FUNCTION_NAMES[] = {"abs", "sqrt",  "exp",  "log",   "sin",
                                             "cos", "floor", "frac", "trunc", "step",
                                             "min", "max",   "mod",  "atan2", NULL};
_Static_assert(LENGTH(FUNCTION_NAMES) == STEP_ATAN2 - STEP_ABS + 2, "a name for each function");

typedef struct {
    Expression *expression;
    const char *at;
    int depth;
    Error *error;
} Parser;

static char peek(Parser *parser)
{
    while (ascii_is_space(*parser->at))
        parser->at++;
    return *parser->at;
}

static bool take(Parser *parser, char wanted)
{
    bool found = peek(parser) == wanted;
    parser->at += found;
    return found;
}

static bool expect(Parser *parser, char wanted)
{
    return take(parser, wanted) ||
           REFUSE(parser->error, "'%c' is missing before '%.12s'", wanted, parser->at);
}

static bool emit(Parser *parser, int kind, double constant)
{
    Expression *expression = parser->expression;
    parser->depth += kind <= STEP_CONSTANT ? 1 : kind >= STEP_MIN ? -1 : 0;
    if (expression->length == MAX_EXPRESSION_STEPS || parser->depth > MAX_EXPRESSION_DEPTH)
        return REFUSE(parser->error, "too long; keep to %d numbers, names and operations, %d deep",
                      MAX_EXPRESSION_STEPS, MAX_EXPRESSION_DEPTH);
    expression->steps[expression->length].kind = kind;
    expression->steps[expression->length++].number = (float)constant;
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): the text is short */
static bool parse_sum(Parser *parser);

static bool parse_name(Parser *parser)
{
    int length = 0;
    while (ascii_is_alnum(parser->at[length]))
        length++;
    char name[24];
    snprintf(name, sizeof name, "%.*s", length, parser->at);
    parser->at += length;
    int index = 0;
    Error choices;
    if (parse_is_word(name, "pi"))
        return emit(parser, STEP_CONSTANT, PI);
    if (!take(parser, '('))
        return parse_choice(&index, name, SOURCE_NAMES, &choices)
                   ? emit(parser, index, 0)
                   : REFUSE(parser->error, "'%s' is no source; %s", name, choices.message);
    if (!parse_choice(&index, name, FUNCTION_NAMES, &choices))
        return REFUSE(parser->error, "'%s' is no function; %s", name, choices.message);
    return parse_sum(parser) &&
           (STEP_ABS + index < STEP_MIN || (expect(parser, ',') && parse_sum(parser))) &&
           expect(parser, ')') && emit(parser, STEP_ABS + index, 0);
}

static bool parse_atom(Parser *parser)
{
    const double max_constant = 1e30;
    if (take(parser, '('))
        return parse_sum(parser) && expect(parser, ')');
    if (ascii_is_alpha(*parser->at))
        return parse_name(parser);
    const char *start = parser->at;
    double value = ascii_is_digit(*start) || *start == '.' ? ascii_strtod(start, &parser->at) : 0;
    if (parser->at == start)
        return REFUSE(parser->error, "a source or a number is missing before '%.12s'", start);
    return value <= max_constant ? emit(parser, STEP_CONSTANT, value)
                                 : REFUSE(parser->error, "keep numbers within 1e30");
}

static bool parse_power(Parser *parser)
{
    if (take(parser, '-'))
        return parse_power(parser) && emit(parser, STEP_NEGATE, 0);
    return parse_atom(parser) &&
           (!take(parser, '^') || (parse_power(parser) && emit(parser, STEP_POWER, 0)));
}

/* As in formulas, the * may be left out before a name or a bracket. */
static bool parse_product(Parser *parser)
{
    bool ok = parse_power(parser);
    while (ok) {
        bool divides = take(parser, '/');
        if (!divides && !take(parser, '*') && !ascii_is_alpha(*parser->at) && *parser->at != '(')
            break;
        ok = parse_power(parser) && emit(parser, divides ? STEP_DIVIDE : STEP_MULTIPLY, 0);
    }
    return ok;
}

static bool parse_sum(Parser *parser)
{
    bool ok = parse_product(parser);
    while (ok && (peek(parser) == '+' || *parser->at == '-')) {
        int kind = *parser->at++ == '+' ? STEP_ADD : STEP_SUBTRACT;
        ok = parse_product(parser) && emit(parser, kind, 0);
    }
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

bool expression_parse(Expression *expression, const char *text, Error *error)
{
    *expression = (Expression){0};
    if (strlen(text) > MAX_SOURCE_BYTES)
        return REFUSE(error, "the source is too long; keep to %d characters", MAX_SOURCE_BYTES);
    Parser parser = {expression, text, .error = error};
    return parse_sum(&parser) &&
           (!peek(&parser) ||
            REFUSE(error, "unexpected '%.12s'; write a setting as NAME=VALUE", parser.at));
}
