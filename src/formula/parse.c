/*     formula = line {";" line}
 *     line    = {name ":=" sum ","} sum ["," ("c" | "w") "=" sum]
 *     sum     = product {("+" | "-") product}
 *     product = signed {("*" | "/" | nothing) signed}
 *     signed  = {"+" | "-"} atom ["^" signed]
 *     atom    = number ["i"] | name | [name] "(" sum ")"
 *             | "if" "(" sum ("<" | "<=" | ">" | ">=") sum "," sum "," sum ")"
 */
#include "formula/parse.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/util.h"
#include "formula/functions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LOCALS = 256,
};

/* A name that := has given to a value, for the rest of its line. */
typedef struct {
    char name[MAX_NAME_BYTES + 1];
    int node;
} Local;

typedef struct {
    ParsedFormula *parsed;
    Graph *graph;
    const FormulaSource *source;
    const char *text, *at;
    int nesting;
    int c;         /* the node that this name stands for */
    bool in_start; /* where z has no value yet */
    bool uses_zprev, changes_c, changes_w;
    Local locals[MAX_LOCALS + 1]; /* the last has room for the new z */
    int local_count;
    Error *error;
} Parser;

/* Other spellings of the operators, as in Python or in typeset text. */
static const struct {
    const char *spelling;
    char meaning;
} SPELLINGS[] = {
    {"**", '^'},     {"\u00a0", ' '}, {"\u2212", '-'}, {"\u2013", '-'},
    {"\u00d7", '*'}, {"\u00b7", '*'}, {"\u22c5", '*'},
};

/* The next sign or character, and how many bytes it takes. Spaces are passed over. */
static char peek(Parser *parser, size_t *length)
{
    for (;; parser->at += *length) {
        char meaning = *parser->at;
        *length = 1;
        for (int index = 0; index < LENGTH(SPELLINGS); index++) {
            size_t bytes = strlen(SPELLINGS[index].spelling);
            if (strncmp(parser->at, SPELLINGS[index].spelling, bytes) == 0) {
                meaning = SPELLINGS[index].meaning;
                *length = bytes;
            }
        }
        if (!ascii_is_space(meaning))
            return meaning;
    }
}

static char next(Parser *parser)
{
    size_t length = 0;
    return peek(parser, &length);
}

static bool take(Parser *parser, char sign)
{
    size_t length = 0;
    bool found = peek(parser, &length) == sign;
    parser->at += found ? length : 0;
    return found;
}

static bool refuse(Parser *parser, const char *cause)
{
    int column = 1;
    for (const char *at = parser->text; at < parser->at; at++)
        column += (*at & 0xc0) != 0x80;
    return REFUSE(parser->error, "column %d: %s", column, cause);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (ascii_is_alnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool take_name(Parser *parser, const char *name)
{
    size_t length = strlen(name);
    bool found = name_length(parser->at) == length && ascii_case_starts_with(parser->at, name);
    parser->at += found ? length : 0;
    return found;
}

static bool take_imaginary_unit(Parser *parser)
{
    return take_name(parser, "i") || take_name(parser, "j");
}

static int symbol_index(ParsedFormula *parsed, const char *text, size_t length)
{
    Text name = {0};
    text_add(&name, "%.*s", (int)length, text);
    for (char *at = name.chars; *at; at++)
        *at = ascii_to_lower(*at);
    for (int index = 0; index < parsed->symbol_count; index++) {
        if (strcmp(parsed->symbols[index], name.chars) == 0) {
            text_free(&name);
            return index;
        }
    }
    parsed->symbols =
        xrealloc(parsed->symbols, (size_t)(parsed->symbol_count + 1) * sizeof *parsed->symbols);
    parsed->symbols[parsed->symbol_count] = name.chars;
    return parsed->symbol_count++;
}

/* Two different decimals of 15 digits never round to one double. A multiple of 1/1024 below 1e5 has
 * no more than that, and so is the decimal itself. */
static bool is_exact(const char *text, const char *end, double value)
{
    const int max_digits = 15;
    if (value == 0)
        return text + strspn(text, "0.") >= end;
    double whole = value < 1e5 ? value * 1024 : value;
    return end - text <= max_digits && value < 1e15 && whole == floor(whole);
}

static bool parse_number(Parser *parser, int *node)
{
    const char *text = parser->at;
    const char *end = NULL;
    double value = ascii_strtod(text, &end);
    if (end == text)
        return refuse(parser, "a number needs a digit");
    if (value > MAX_FORMULA_CONSTANT)
        return refuse(parser, "a number is at most 1e300");
    Builder *builder = &parser->graph->builder;
    int number =
        is_exact(text, end, value)
            ? builder_constant(builder, value)
            : builder_symbol(builder, 2 * symbol_index(parser->parsed, text, (size_t)(end - text)),
                             value);
    parser->at = end;
    bool imaginary = take_imaginary_unit(parser);
    *node =
        graph_uniform(parser->graph, imaginary ? (Pair){VALUE_ZERO, number} : pair_real(number));
    return true;
}

static bool find_parameter(Parser *parser, const char *name, size_t length, int *node)
{
    int index = symbol_index(parser->parsed, name, length);
    const FormulaSource *source = parser->source;
    Binding binding = {source->binds_all ? name : NULL, 0.7, 0.3};
    for (int given = 0; given < source->binding_count; given++) {
        if (strcmp(source->bindings[given].name, parser->parsed->symbols[index]) == 0)
            binding = source->bindings[given];
    }
    int re = builder_symbol(&parser->graph->builder, 2 * index, binding.re);
    int im = builder_symbol(&parser->graph->builder, 2 * index + 1, binding.im);
    *node = graph_uniform(parser->graph, (Pair){re, im});
    return binding.name != NULL;
}

static bool parse_parameter(Parser *parser, int *node)
{
    const char *name = parser->at;
    size_t length = name_length(name);
    bool is_short = length == 1 || (length == 2 && ascii_is_digit(name[1]));
    bool called = !is_short && name[length + strspn(name + length, " \t\n\v\f\r")] == '(';
    Text cause = {0};
    if (called) {
        text_add(&cause, "unknown function; for a product add *, or else use one of if");
        for (const FormulaFunction *function = FORMULA_FUNCTIONS; function->name; function++)
            text_add(&cause, ", %s", function->name);
    } else if (length > MAX_NAME_BYTES) {
        text_add(&cause, "unknown name; a parameter's has at most %d letters", MAX_NAME_BYTES);
    } else if (!find_parameter(parser, name, length, node)) {
        text_add(&cause,
                 "unknown name; give it a value with --param %.*s=VALUE, or see `juliascope list` "
                 "for the named formulas",
                 (int)length, name);
    }
    bool ok = !cause.chars || refuse(parser, cause.chars);
    parser->at += length;
    text_free(&cause);
    return ok;
}

static bool parse_variable(Parser *parser, int *node)
{
    Graph *graph = parser->graph;
    const char *name = parser->at;
    if (take_name(parser, "z")) {
        *node = graph_unary(graph, NODE_Z, NODE_ZERO);
    } else if (parser->changes_w && take_name(parser, "w")) {
        *node = graph_unary(graph, NODE_W, NODE_ZERO);
    } else if (take_name(parser, "zprev")) {
        *node = graph_unary(graph, NODE_W, NODE_ZERO);
        parser->uses_zprev = true;
    } else if (take_name(parser, "c")) {
        *node = parser->c;
        return true;
    } else if (take_name(parser, "pixel")) {
        *node = graph_unary(graph, NODE_C, NODE_ZERO);
        parser->parsed->uses_pixel = true;
        return true;
    } else {
        return parse_parameter(parser, node);
    }
    if (parser->in_start)
        parser->at = name;
    return !parser->in_start || refuse(parser, "z has no value yet; use c, numbers and parameters");
}

/* NOLINTBEGIN(misc-no-recursion): MAX_FORMULA_NESTING bounds it */
static bool parse_sum(Parser *parser, int *node);

static bool close_bracket(Parser *parser)
{
    return take(parser, ')') ||
           refuse(parser, next(parser) == ',' ? "write a complex number as 0.3+0.5i, with no comma"
                                              : "an operator or a closing bracket is missing");
}

static bool parse_brackets(Parser *parser, int *node)
{
    if (!take(parser, '('))
        return refuse(parser, "a function needs brackets, as in sin(z)");
    return parse_sum(parser, node) && close_bracket(parser);
}

/* It compares the real parts. */
static bool parse_if(Parser *parser, int *node)
{
    const char *const form = "write a choice as if(re(z) < 0, this, that)";
    int sides[2] = {0}, choices[2] = {0};
    if (!take(parser, '('))
        return refuse(parser, form);
    if (!parse_sum(parser, &sides[0]))
        return false;
    bool greater = take(parser, '>');
    if (!greater && !take(parser, '<'))
        return refuse(parser, form);
    bool or_equal = take(parser, '=');
    if (!parse_sum(parser, &sides[1]))
        return false;
    for (int index = 0; index < 2; index++) {
        if (!(take(parser, ',') || refuse(parser, form)) || !parse_sum(parser, &choices[index]))
            return false;
    }
    bool swapped = greater != or_equal;
    int test = graph_subtract(parser->graph, sides[swapped], sides[!swapped]);
    *node =
        graph_make(parser->graph, NODE_IF_NEGATIVE, test, choices[or_equal], choices[!or_equal]);
    return close_bracket(parser);
}

static bool parse_name(Parser *parser, int *node)
{
    Graph *graph = parser->graph;
    for (int index = parser->local_count - 1; index >= 0; index--) {
        if (take_name(parser, parser->locals[index].name)) {
            *node = parser->locals[index].node;
            return true;
        }
    }
    for (const FormulaFunction *function = FORMULA_FUNCTIONS; function->name; function++) {
        if (take_name(parser, function->name)) {
            if (!parse_brackets(parser, node))
                return false;
            *node = function_apply(function, graph, *node);
            return true;
        }
    }
    if (take_name(parser, "if"))
        return parse_if(parser, node);
    if (take_name(parser, "pi"))
        *node = graph_uniform(graph, pair_real(lower_pi(&graph->builder)));
    else if (take_imaginary_unit(parser))
        *node = graph_constant(graph, 0, 1);
    else
        return parse_variable(parser, node);
    return true;
}

static bool parse_atom(Parser *parser, int *node)
{
    char first = next(parser);
    if (ascii_is_digit(first) || first == '.')
        return parse_number(parser, node);
    if (ascii_is_alpha(first) ||
        (first == '_' && parser->source->has_own_start && parser->in_start))
        return parse_name(parser, node);
    return first == '(' ? parse_brackets(parser, node)
                        : refuse(parser, "a number, z, c, a function or a bracket is missing");
}

static bool parse_signed(Parser *parser, int *node)
{
    bool negative = false;
    for (bool minus = false; (minus = take(parser, '-')) || take(parser, '+');)
        negative ^= minus;
    if (parser->nesting++ > MAX_FORMULA_NESTING)
        return refuse(parser, "brackets and powers nest at most 32 deep");
    if (!parse_atom(parser, node))
        return false;
    if (take(parser, '^')) {
        int exponent = 0;
        if (!parse_signed(parser, &exponent))
            return false;
        *node = graph_power(parser->graph, *node, exponent);
    }
    parser->nesting--;
    *node = negative ? graph_unary(parser->graph, NODE_NEGATE, *node) : *node;
    return true;
}

static bool parse_product(Parser *parser, int *node)
{
    if (!parse_signed(parser, node))
        return false;
    for (bool divided = false;;) {
        bool implied = ascii_is_alpha(next(parser)) || next(parser) == '(';
        if (implied && divided)
            return refuse(parser, "this may be above or below the line; add * or brackets");
        divided = take(parser, '/');
        if (!divided && !implied && !take(parser, '*'))
            return true;
        int factor = 0;
        if (!parse_signed(parser, &factor))
            return false;
        *node = graph_binary(parser->graph, divided ? NODE_DIVIDE : NODE_MULTIPLY, *node, factor);
    }
}

/* The sign between two terms is read as the second one's own. */
static bool parse_sum(Parser *parser, int *node)
{
    if (!parse_product(parser, node))
        return false;
    while (next(parser) == '+' || next(parser) == '-') {
        int addend = 0;
        if (!parse_product(parser, &addend))
            return false;
        *node = graph_binary(parser->graph, NODE_ADD, *node, addend);
    }
    return true;
}
/* NOLINTEND(misc-no-recursion) */

static bool parse_end(Parser *parser)
{
    char rest = next(parser);
    return !rest || refuse(parser, rest == '='   ? "give only the next z, with no ="
                                   : rest == ')' ? "this bracket was never opened"
                                                 : "an operator is missing: + - * / or ^");
}

static bool parse_locals(Parser *parser)
{
    parser->local_count = 0;
    while (ascii_is_alpha(next(parser))) {
        const char *name = parser->at;
        size_t length = name_length(name);
        parser->at += length;
        if (!take(parser, ':') || !take(parser, '=')) {
            parser->at = name;
            break;
        }
        if (length > MAX_NAME_BYTES || parser->local_count == MAX_LOCALS)
            return refuse(parser, "a formula may have 256 names of up to 15 letters");
        Local local = {0};
        memcpy(local.name, name, length);
        if (!parse_sum(parser, &local.node) ||
            !(take(parser, ',') || refuse(parser, "a comma and then the next z must follow")))
            return false;
        parser->locals[parser->local_count++] = local;
    }
    return true;
}

/* If c changes, w holds how far it has moved. Else w is the formula's own, or holds zprev. */
static bool parse_line(Parser *parser, int first_c, Line *line)
{
    Graph *graph = parser->graph;
    line->w = graph_unary(graph, NODE_Z, NODE_ZERO);
    if (parser->changes_c || parser->changes_w)
        line->w = graph_unary(graph, NODE_W, NODE_ZERO);
    parser->c = parser->changes_c ? graph_binary(graph, NODE_ADD, first_c, line->w) : first_c;
    if (!parse_locals(parser) || !parse_sum(parser, &line->z))
        return false;
    if (!take(parser, ','))
        return true;
    next(parser);
    if (!take_name(parser, parser->changes_w ? "w" : "c") || !take(parser, '='))
        return refuse(parser, "after a comma comes the next c or w, as in z^2+c, c = c/2+z");
    parser->locals[parser->local_count++] = (Local){"z", line->z};
    if (!parse_sum(parser, &line->w))
        return false;
    line->w = parser->changes_w ? line->w : graph_subtract(graph, line->w, first_c);
    return true;
}

static void add_phase(ParsedFormula *parsed, Line line)
{
    int index = 1;
    while (index < parsed->line_count &&
           (parsed->lines[index].z != line.z || parsed->lines[index].w != line.w))
        index++;
    parsed->lines[index] = line;
    parsed->line_count = int_max(parsed->line_count, index + 1);
    parsed->line_of_phase[parsed->phases++] = index;
}

static bool assigns(const char *text, char variable)
{
    for (const char *at = text; (at = strchr(at, '=')); at++) {
        const char *name = at;
        while (name > text && !ascii_is_alnum(name[-1]) && !strchr("<>:)", name[-1]))
            name--;
        if (name > text && ascii_to_lower(name[-1]) == variable)
            return true;
    }
    return false;
}

static bool parse_steps(Parser *parser, int first_c)
{
    ParsedFormula *parsed = parser->parsed;
    if (strnlen(parser->text, MAX_FORMULA_BYTES + 1) > MAX_FORMULA_BYTES) {
        parser->at += MAX_FORMULA_BYTES;
        return refuse(parser, "a formula has at most 4096 bytes");
    }
    parser->changes_c = assigns(parser->text, 'c');
    parser->changes_w = assigns(parser->text, 'w');
    do {
        Line line = {0};
        if (parsed->phases == MAX_PHASES)
            return refuse(parser, "a hybrid has at most 32 formulas");
        if (!parse_line(parser, first_c, &line))
            return false;
        add_phase(parsed, line);
    } while (take(parser, ';') && next(parser));
    if (!parse_end(parser))
        return false;
    if (parser->uses_zprev + parser->changes_c + parser->changes_w > 1)
        return refuse(parser,
                      "a formula may use zprev, change c or keep a w, but only one of them");
    parsed->has_w = parser->uses_zprev || parser->changes_c || parser->changes_w;
    for (int line = 1; !parsed->has_w && line < parsed->line_count; line++)
        parsed->lines[line].w = NODE_ZERO;
    return true;
}

static bool check_constants(Parser *parser)
{
    const Builder *builder = &parser->graph->builder;
    if (builder->full)
        return refuse(parser, "it takes too many operations; use fewer functions");
    for (int value = 0; value < builder->length; value++) {
        const Operation *operation = &builder->operations[value];
        bool undefined = operation->kind == OP_LOG && operation->depends == DEPENDS_ON_SYMBOL &&
                         builder->operations[operation->operands[0]].value == 0;
        if (undefined || !(fabs(operation->value) <= MAX_FORMULA_CONSTANT))
            return refuse(parser, "a constant part is undefined, or larger than 1e300");
    }
    return true;
}

bool formula_read(ParsedFormula *parsed, const FormulaSource *source, Error *error)
{
    *parsed = (ParsedFormula){.line_count = 1};
    graph_init(&parsed->graph);
    symbol_index(parsed, "pi", 2);
    Parser parser = {parsed, &parsed->graph, source, source->steps, source->steps, .error = error};
    int c = graph_unary(&parsed->graph, NODE_C, NODE_ZERO);
    if (source->c_is_parameter)
        find_parameter(&parser, "c", 1, &c);
    if (!parse_steps(&parser, c) || !check_constants(&parser))
        return false;
    parser.text = parser.at = source->start;
    parser.in_start = true;
    parser.c = c;
    return (parse_locals(&parser) && parse_sum(&parser, &parsed->lines[LINE_OF_START].z) &&
            parse_end(&parser) && check_constants(&parser)) ||
           LOCATE(error, "the start");
}

void parsed_formula_destroy(ParsedFormula *parsed)
{
    graph_destroy(&parsed->graph);
    for (int index = 0; index < parsed->symbol_count; index++)
        free(parsed->symbols[index]);
    free(parsed->symbols);
}
