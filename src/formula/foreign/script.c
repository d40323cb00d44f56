/*     block     = {statement ("," | line break)}
 *     statement = logic | "if" logic block {"elseif" logic block} ["else" block] "endif"
 *     logic     = test {("&&" | "||") test}
 *     test      = sum {("<" | "<=" | ">" | ">=" | "==" | "!=") sum}
 *     sum       = product {("+" | "-") product}
 *     product   = power {("*" | "/") power}
 *     power     = signed {"^" signed}
 *     signed    = {"-" | "+"} atom
 *     atom      = number | name ["=" logic] | [name] "(" logic ")" | "|" logic "|"
 *               | "(" logic "," logic ")"
 *
 * So -z^2 is (-z)^2. XaoS's expressions differ in that, and in having 2i, 2z and f(a;b).
 */
#include "formula/foreign/script.h"

#include "base/ascii.h"
#include "base/util.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_NAME = 32,
    MAX_NESTING = 64,
    MAX_ARGUMENTS = 3,
};

/* A function that others express. Its arguments are x, y and k. */
typedef struct {
    const char *name;
    const char *meaning;
} Macro;

static const Macro FRACTINT_MACROS[] = {
    {"abs", "absre(absim(x))"},
    {"cosxx", "conj(cos(x))"},
    {"asin", "(0,-1)*log((0,1)*x+sqrt(-(x*x-1)))"},
    {"acos", "(0,-1)*acosh(x)"},
    {"acosh", "log(x+sqrt(x*x-1))"},
    {"ident", "x"},
    {"zero", "0"},
    {"one", "1"},
    {"ceil", "0-floor(0-x)"},
    {"round", "floor(x+(0.5,0.5))"},
    {"trunc", "truncre(real(x))+flip(truncre(imag(x)))"},
    {"truncre", "floor(cabs(x))*(1-2*(x<0))"},
    {"srand", "rand"},
    {0},
};

static const Macro XAOS_MACROS[] = {
    {"rabs", "cabs(real(x))"},
    {"inv", "1/x"},
    {"acot", "atan(1/x)"},
    {"log2", "log(x)/log(2)"},
    {"log10", "log(x)/log(10)"},
    {"logn", "log(y)/log(x)"},
    {"logcn", "log(y)/log(x)"},
    {"pow", "x^y"},
    {"powi", "x^y"},
    {"powdc", "x^y"},
    {"powd", "x^real(y)"},
    {"sqr", "x^x"},
    {"rtni", "exp((log(x)+flip(2*pi*trunc(k)))/trunc(y))"},
    {0},
};

static const char *const UNKNOWN_NAMES[] = {"rand",   "whitesq", "scrnpix", "scrnmax",
                                            "center", "magxmag", "rotskew"};

typedef struct {
    Script *script;
    Terms *terms;
    const ScriptSource *source;
    const char *at;
    int nesting;
    bool is_xaos;
    const int *arguments; /* of the macro that is being read; NULL if none is */
    char names[MAX_SCRIPT_VARIABLES][MAX_NAME];
    int values[MAX_SCRIPT_VARIABLES];
    Error *error;
} Parser;

static bool refuse(Parser *parser, const char *cause)
{
    int shown = int_min((int)strcspn(parser->at, "\r\n"), 20);
    return shown ? REFUSE(parser->error, "%s, at '%.*s'", cause, shown, parser->at)
                 : REFUSE(parser->error, "%s, at the end of a line", cause);
}

/* A line break ends a statement, so it is passed over only where an operand must follow. */
static char peek(Parser *parser, bool past_lines)
{
    parser->at += strspn(parser->at, past_lines ? " \t\v\f\r\n" : " \t\v\f");
    return *parser->at;
}

static bool take(Parser *parser, const char *sign)
{
    peek(parser, false);
    bool found = strncmp(parser->at, sign, strlen(sign)) == 0;
    parser->at += found ? strlen(sign) : 0;
    return found;
}

static bool close_with(Parser *parser, const char *sign)
{
    peek(parser, true);
    return take(parser, sign) || refuse(parser, "an operator or a closing bracket is missing");
}

/* In lower case, and empty if there is none. Returns its length in the text. */
static size_t peek_name(Parser *parser, char *name)
{
    size_t length = 0;
    const char *at = parser->at;
    while (!ascii_is_digit(*at) && (ascii_is_alnum(at[length]) || at[length] == '_'))
        length++;
    memset(name, 0, MAX_NAME);
    for (size_t index = 0; index < length && index < MAX_NAME - 1; index++)
        name[index] = ascii_to_lower(at[index]);
    return length;
}

static bool take_word(Parser *parser, const char *word)
{
    char name[MAX_NAME];
    size_t length = peek_name(parser, name);
    parser->at += strcmp(name, word) == 0 ? length : 0;
    return strcmp(name, word) == 0;
}

/* A new variable is 0. Returns -1 if there are too many. */
static int variable_named(Parser *parser, const char *name)
{
    Script *script = parser->script;
    for (int index = 0; index < script->count; index++) {
        if (strcmp(parser->names[index], name) == 0)
            return index;
    }
    if (script->count == MAX_SCRIPT_VARIABLES)
        return -1;
    snprintf(parser->names[script->count], MAX_NAME, "%s", name);
    return script->count++;
}

static void define(Parser *parser, const char *name, int value)
{
    parser->values[variable_named(parser, name)] = value;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it */
static bool parse_logic(Parser *parser, int *term);

/* Reads another text in the place of this one. */
static bool parse_inserted(Parser *parser, const char *text, bool is_xaos, const int *arguments,
                           int *term)
{
    const char *at = parser->at;
    bool was_xaos = parser->is_xaos;
    const int *outer = parser->arguments;
    parser->at = text;
    parser->is_xaos = is_xaos;
    parser->arguments = arguments;
    bool ok = parse_logic(parser, term) &&
              (!peek(parser, true) || refuse(parser, "an operator is missing"));
    parser->at = at;
    parser->is_xaos = was_xaos;
    parser->arguments = outer;
    return ok;
}

static bool apply(Parser *parser, const char *name, const int *arguments, int *term)
{
    static const char *const spellings[][2] = {
        {"real", "re"}, {"imag", "im"}, {"cabs", "abs"}, {"ln", "log"}};
    Terms *terms = parser->terms;
    for (const Macro *macro = parser->is_xaos ? XAOS_MACROS : FRACTINT_MACROS; macro->name;
         macro++) {
        if (strcmp(macro->name, name) == 0)
            return parse_inserted(parser, macro->meaning, false, arguments, term);
    }
    for (int index = 0; index < LENGTH(spellings); index++)
        name = strcmp(name, spellings[index][0]) == 0 ? spellings[index][1] : name;
    if (strcmp(name, "sqr") == 0) {
        parser->values[VARIABLE_LAST_SQUARE] = term_of(terms, TERM_NORM, *arguments, TERM_ZERO);
        bool is_constant = terms->items[*arguments].kind == TERM_CONSTANT;
        *term = is_constant ? term_of(terms, TERM_MULTIPLY, *arguments, *arguments)
                            : term_of(terms, TERM_POWER, *arguments, term_constant(terms, 2, 0));
        return true;
    }
    if (strcmp(name, "absre") == 0 || strcmp(name, "absim") == 0 || strcmp(name, "floor") == 0) {
        *term = *name == 'f' ? term_of(terms, TERM_FLOOR, *arguments, TERM_ZERO)
                             : term_fold(terms, *arguments, name[3] == 'r', name[3] == 'i');
        return true;
    }
    for (const FormulaFunction *function = FORMULA_FUNCTIONS; function->name; function++) {
        if (strcmp(function->name, name) == 0 && strcmp(name, "arg") != 0) {
            *term = term_call(terms, name, *arguments);
            return true;
        }
    }
    return REFUSE(parser->error, "it calls the unknown function '%s'", name);
}

static bool parse_call(Parser *parser, const char *name, int *term)
{
    int arguments[MAX_ARGUMENTS] = {0};
    int count = 0;
    do {
        if (!parse_logic(parser, &arguments[count++]))
            return false;
    } while (parser->is_xaos && count < MAX_ARGUMENTS && take(parser, ";"));
    bool is_chosen = strlen(name) == 3 && strncmp(name, "fn", 2) == 0 && name[2] >= '1' &&
                     name[2] < '1' + SCRIPT_FUNCTIONS && parser->source->functions[name[2] - '1'];
    return close_with(parser, ")") &&
           apply(parser, is_chosen ? parser->source->functions[name[2] - '1'] : name, arguments,
                 term);
}

static bool parse_variable(Parser *parser, const char *name, int *term)
{
    int count = parser->script->count;
    int variable = variable_named(parser, name);
    if (variable < 0)
        return refuse(parser, "it has too many variables");
    if (parser->is_xaos && variable == count)
        return REFUSE(parser->error, "it uses the unknown name '%s'", name);
    if (peek(parser, false) == '=' && parser->at[1] != '=') {
        parser->at++;
        if (!parse_logic(parser, term))
            return false;
        parser->values[variable] = *term;
    }
    *term = parser->values[variable];
    return true;
}

static bool parse_name(Parser *parser, int *term)
{
    static const char argument_names[] = "xyk";
    const ScriptSource *source = parser->source;
    char name[MAX_NAME];
    parser->at += peek_name(parser, name);
    if (parser->arguments && !name[1] && strchr(argument_names, *name)) {
        *term = parser->arguments[strchr(argument_names, *name) - argument_names];
        return true;
    }
    const char *user = !strcmp(name, "user")        ? source->user
                       : !strcmp(name, "userstart") ? source->user_start
                                                    : NULL;
    if (user && !parser->is_xaos)
        return parse_inserted(parser, user, true, NULL, term);
    bool multiplies = parser->is_xaos && !name[1];
    return !multiplies && take(parser, "(") ? parse_call(parser, name, term)
                                            : parse_variable(parser, name, term);
}

static bool parse_number(Parser *parser, double sign, int *term)
{
    const char *start = parser->at;
    double value = sign * ascii_strtod(start, &parser->at);
    bool imaginary = parser->is_xaos && take_word(parser, "i");
    *term = term_constant(parser->terms, imaginary ? 0 : value, imaginary ? value : 0);
    return parser->at > start || refuse(parser, "a number needs a digit");
}

static bool parse_brackets(Parser *parser, int *term)
{
    Terms *terms = parser->terms;
    if (!parse_logic(parser, term))
        return false;
    int im = TERM_ZERO;
    if (take(parser, ",")) {
        if (!parse_logic(parser, &im))
            return false;
        if (terms->items[*term].kind != TERM_CONSTANT || terms->items[im].kind != TERM_CONSTANT)
            return refuse(parser, "a pair holds two numbers");
        *term = term_constant(terms, terms->items[*term].re, terms->items[im].re);
    }
    return close_with(parser, ")");
}

static bool parse_atom(Parser *parser, int *term)
{
    char first = peek(parser, true);
    if (ascii_is_digit(first) || first == '.')
        return parse_number(parser, 1, term);
    if (ascii_is_alpha(first) || first == '_')
        return parse_name(parser, term);
    if (take(parser, "("))
        return parse_brackets(parser, term);
    if (!take(parser, "|"))
        return refuse(parser, "a number, a name or a bracket is missing");
    if (!parse_logic(parser, term))
        return false;
    *term = term_of(parser->terms, TERM_NORM, *term, TERM_ZERO);
    return close_with(parser, "|");
}

static bool parse_power(Parser *parser, int *term);

/* A negative number is one constant, whose imaginary part is +0. A negated one has -0. */
static bool parse_signed(Parser *parser, int *term)
{
    peek(parser, true);
    if (parser->nesting++ == MAX_NESTING)
        return refuse(parser, "it nests too deeply");
    bool ok = false;
    if (!take(parser, "-")) {
        ok = take(parser, "+") ? parse_signed(parser, term) : parse_atom(parser, term);
    } else if (!parser->is_xaos && (ascii_is_digit(*parser->at) || *parser->at == '.')) {
        ok = parse_number(parser, -1, term);
    } else if ((parser->is_xaos ? parse_power : parse_signed)(parser, term)) {
        *term = term_of(parser->terms, TERM_NEGATE, *term, TERM_ZERO);
        ok = true;
    }
    parser->nesting--;
    return ok;
}

static bool parse_operand(Parser *parser, bool (*parse)(Parser *, int *), TermKind kind, int *term)
{
    int operand = TERM_ZERO;
    bool ok = parse(parser, &operand);
    *term = term_of(parser->terms, kind, *term, operand);
    return ok;
}

static bool parse_power(Parser *parser, int *term)
{
    bool ok = parse_signed(parser, term);
    while (ok && take(parser, "^"))
        ok = parse_operand(parser, parse_signed, TERM_POWER, term);
    return ok;
}

static bool parse_product(Parser *parser, int *term)
{
    bool ok = parse_power(parser, term);
    while (ok) {
        bool divides = take(parser, "/");
        bool implied = parser->is_xaos && (ascii_is_alpha(*parser->at) || *parser->at == '(');
        if (!divides && !implied && !take(parser, "*"))
            break;
        ok = parse_operand(parser, parse_power, divides ? TERM_DIVIDE : TERM_MULTIPLY, term);
    }
    return ok;
}

static bool parse_sum(Parser *parser, int *term)
{
    bool ok = parse_product(parser, term);
    for (bool adds = false; ok && ((adds = take(parser, "+")) || take(parser, "-"));)
        ok = parse_operand(parser, parse_product, adds ? TERM_ADD : TERM_SUBTRACT, term);
    return ok;
}

static int compare(Terms *terms, const char *sign, int a, int b)
{
    int yes = sign[1] && *sign != '!' ? TERM_ZERO : TERM_ONE;
    int no = TERM_ONE - yes;
    if (*sign == '=' || *sign == '!')
        return term_if_less(terms, a, b, yes, term_if_less(terms, b, a, yes, no));
    bool swapped = (*sign == '>') == !sign[1];
    return term_if_less(terms, swapped ? b : a, swapped ? a : b, yes, no);
}

static bool parse_test(Parser *parser, int *term)
{
    static const char *const signs[] = {"<=", ">=", "==", "!=", "<", ">"};
    if (!parse_sum(parser, term))
        return false;
    for (int index = 0; index < LENGTH(signs); index++) {
        int other = TERM_ZERO;
        if (!take(parser, signs[index]))
            continue;
        if (!parse_sum(parser, &other))
            return false;
        *term = compare(parser->terms, signs[index], *term, other);
        index = -1;
    }
    return true;
}

static bool parse_logic(Parser *parser, int *term)
{
    Terms *terms = parser->terms;
    bool ok = parse_test(parser, term);
    for (bool both = false; ok && ((both = take(parser, "&&")) || take(parser, "||"));) {
        int other = TERM_ZERO;
        ok = parse_test(parser, &other);
        other = term_select(terms, other, TERM_ONE, TERM_ZERO);
        *term = term_select(terms, *term, both ? other : TERM_ONE, both ? TERM_ZERO : other);
    }
    return ok;
}

static bool parse_block(Parser *parser);

/* Both branches are run, and each variable then takes its value from one of them. */
static bool parse_if(Parser *parser)
{
    int condition = TERM_ZERO;
    int before[MAX_SCRIPT_VARIABLES], taken[MAX_SCRIPT_VARIABLES];
    if (parser->nesting++ == MAX_NESTING)
        return refuse(parser, "it nests too deeply");
    if (!parse_logic(parser, &condition))
        return false;
    memcpy(before, parser->values, sizeof before);
    if (!parse_block(parser))
        return false;
    memcpy(taken, parser->values, sizeof taken);
    memcpy(parser->values, before, sizeof before);
    bool ok = take_word(parser, "elseif")
                  ? parse_if(parser)
                  : (!take_word(parser, "else") || parse_block(parser)) &&
                        (take_word(parser, "endif") || refuse(parser, "endif is missing"));
    for (int index = 0; index < parser->script->count; index++) {
        if (taken[index] != parser->values[index])
            parser->values[index] =
                term_select(parser->terms, condition, taken[index], parser->values[index]);
    }
    parser->nesting--;
    return ok;
}

static bool parse_block(Parser *parser)
{
    for (;;) {
        parser->at += strspn(parser->at, ", \t\v\f\r\n");
        char name[MAX_NAME];
        peek_name(parser, name);
        if (strchr(":", *parser->at) || !strcmp(name, "else") || !strcmp(name, "elseif") ||
            !strcmp(name, "endif"))
            return true;
        int value = TERM_ZERO;
        bool branches = take_word(parser, "if");
        if (!(branches ? parse_if(parser) : parse_logic(parser, &value)))
            return false;
        if (!branches)
            parser->values[VARIABLE_TEST] = value;
        if (!strchr(",:\r\n", peek(parser, false)))
            return refuse(parser, "an operator is missing");
    }
}
/* NOLINTEND(misc-no-recursion) */

static void define_names(Parser *parser)
{
    Terms *terms = parser->terms;
    define(parser, "", TERM_ZERO);
    define(parser, "z", TERM_ZERO);
    define(parser, "lastsqr", TERM_ZERO);
    define(parser, "pixel", term_leaf(terms, TERM_PIXEL));
    define(parser, "julia_c", term_leaf(terms, TERM_C));
    define(parser, "pi", term_constant(terms, PI, 0));
    define(parser, "e", term_constant(terms, 2.718281828459045, 0));
    for (int index = 0; index < LENGTH(UNKNOWN_NAMES); index++)
        define(parser, UNKNOWN_NAMES[index],
               term_make(terms, (Term){TERM_UNKNOWN, .name = UNKNOWN_NAMES[index]}));
}

bool script_read(Script *script, const ScriptSource *source, Error *error)
{
    *script = (Script){0};
    terms_init(&script->terms);
    if (strlen(source->text) + strlen(source->user ? source->user : "") +
            strlen(source->user_start ? source->user_start : "") >
        MAX_SCRIPT_BYTES)
        return REFUSE(error, "it is longer than %d bytes", MAX_SCRIPT_BYTES);
    Parser parser = {script, &script->terms, source, source->prologue, .error = error};
    define_names(&parser);
    if (!parse_block(&parser))
        return false;
    parser.at = source->text;
    if (strchr(parser.at, ':') &&
        !(parse_block(&parser) && (take(&parser, ":") || refuse(&parser, "an if is missing"))))
        return false;
    for (int index = 0; index < MAX_SCRIPT_VARIABLES; index++) {
        script->starts[index] = parser.values[index];
        parser.values[index] = script->olds[index] =
            term_make(&script->terms, (Term){TERM_VARIABLE, .variable = index});
    }
    bool ok = parse_block(&parser) && (!*parser.at || refuse(&parser, "this is out of place"));
    memcpy(script->nexts, parser.values, sizeof parser.values);
    return ok;
}
