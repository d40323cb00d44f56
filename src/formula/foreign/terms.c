#include "formula/foreign/terms.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORK = 1 << 15,
};

typedef struct {
    double re, im;
} Value;

static bool same_number(double a, double b)
{
    return (a == b && !signbit(a) == !signbit(b)) || (isnan(a) && isnan(b));
}

static int append(Terms *terms, Term term)
{
    terms->full |= ++terms->work > MAX_WORK || terms->count == MAX_TERMS;
    if (terms->full)
        return TERM_ZERO;
    for (int index = 0; index < terms->count; index++) {
        const Term *made = &terms->items[index];
        if (made->kind == term.kind && made->name == term.name && made->variable == term.variable &&
            memcmp(made->operands, term.operands, sizeof term.operands) == 0 &&
            same_number(made->re, term.re) && same_number(made->im, term.im))
            return index;
    }
    terms->items[terms->count] = term;
    return terms->count++;
}

int term_constant(Terms *terms, double re, double im)
{
    return append(terms, (Term){TERM_CONSTANT, .re = re, .im = im});
}

void terms_init(Terms *terms)
{
    *terms = (Terms){.items = xcalloc(MAX_TERMS, sizeof *terms->items)};
    term_constant(terms, 0, 0);
    term_constant(terms, 1, 0);
}

void terms_destroy(Terms *terms)
{
    free(terms->items);
}

static const FormulaFunction *function_named(const char *name)
{
    const FormulaFunction *function = FORMULA_FUNCTIONS;
    while (strcmp(function->name, name) != 0)
        function++;
    return function;
}

/* By the compiler's own functions, which are the same on every platform. */
static Value evaluate(const char *function, Value a)
{
    if (!isfinite(a.re) || !isfinite(a.im))
        return (Value){NAN, NAN};
    Graph graph;
    graph_init(&graph);
    int node = function_apply(function_named(function), &graph, graph_constant(&graph, a.re, a.im));
    Pair result = graph.nodes[node].direct;
    Value value = {graph.builder.operations[result.re].value,
                   graph.builder.operations[result.im].value};
    graph_destroy(&graph);
    return value;
}

/* Those programs take the logarithm of 0 as 0. On its cut, the sign of a zero picks the side. */
static Value fold_function(Terms *terms, const char *function, Value a)
{
    bool is_log = strcmp(function, "log") == 0;
    if (is_log && a.re == 0 && a.im == 0) {
        terms->singular = true;
        return (Value){0, 0};
    }
    Value value = evaluate(function, a);
    if ((is_log || strcmp(function, "sqrt") == 0) && a.re < 0 && a.im == 0 && signbit(a.im)) {
        terms->singular = true;
        value.im = -value.im;
    }
    return value;
}

static Value multiply(Value a, Value b)
{
    return (Value){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static Value divide(Value a, Value b)
{
    double norm = b.re * b.re + b.im * b.im;
    return b.im == 0 ? (Value){a.re / b.re, a.im / b.re}
                     : multiply(a, (Value){b.re / norm, -b.im / norm});
}

static Value fold_power(Terms *terms, Value a, Value b)
{
    const int max_exact_power = 16;
    if (a.re == 0 && a.im == 0) {
        terms->singular |= b.re <= 0;
        return (Value){0, 0};
    }
    if (a.im == 0 && a.re > 0 && b.im == 0 && b.re == floor(b.re) &&
        fabs(b.re) <= max_exact_power) {
        double power = 1;
        for (int factor = 0; factor < (int)fabs(b.re); factor++)
            power *= a.re;
        return (Value){b.re < 0 ? 1 / power : power, 0};
    }
    return evaluate("exp", multiply(fold_function(terms, "log", a), b));
}

static Value fold(Terms *terms, const Term *term, Value a, Value b)
{
    switch (term->kind) {
    case TERM_NEGATE:
        return (Value){-a.re, -a.im};
    case TERM_NORM:
        return (Value){a.re * a.re + a.im * a.im, 0};
    case TERM_FLOOR:
        return (Value){floor(a.re), floor(a.im)};
    case TERM_FUNCTION:
        return fold_function(terms, term->name, a);
    case TERM_ADD:
        return (Value){a.re + b.re, a.im + b.im};
    case TERM_SUBTRACT:
        return (Value){a.re - b.re, a.im - b.im};
    case TERM_MULTIPLY:
        return multiply(a, b);
    case TERM_DIVIDE:
        return divide(a, b);
    default:
        return fold_power(terms, a, b);
    }
}

static bool equals(const Term *term, double value)
{
    return term->kind == TERM_CONSTANT && term->re == value && term->im == 0;
}

/* The term that this one amounts to, or -1. */
static int simplify(const Term *term, const Term *a, const Term *b)
{
    TermKind kind = term->kind;
    bool adds = kind == TERM_ADD || kind == TERM_SUBTRACT;
    if ((adds && equals(b, 0)) || (kind >= TERM_MULTIPLY && equals(b, 1)))
        return term->operands[0];
    if (a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT)
        return -1;
    if ((kind == TERM_ADD && equals(a, 0)) || (kind == TERM_MULTIPLY && equals(a, 1)))
        return term->operands[1];
    if (((kind == TERM_MULTIPLY || kind == TERM_DIVIDE) && equals(a, 0)) ||
        (kind == TERM_MULTIPLY && equals(b, 0)) ||
        (kind == TERM_SUBTRACT && term->operands[0] == term->operands[1]))
        return TERM_ZERO;
    return kind == TERM_POWER && equals(b, 0) ? TERM_ONE : -1;
}

int term_make(Terms *terms, Term term)
{
    const int *operands = term.operands;
    const Term *a = &terms->items[operands[0]];
    const Term *b = &terms->items[operands[1]];
    bool is_constant = a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT;
    if (term.kind < TERM_NEGATE)
        return append(terms, term);
    if (term.kind == TERM_IF_LESS)
        return is_constant || operands[2] == operands[3] ? operands[a->re < b->re ? 2 : 3]
                                                         : append(terms, term);
    int simpler = simplify(&term, a, b);
    if (simpler >= 0 || !is_constant)
        return simpler >= 0 ? simpler : append(terms, term);
    Value value = fold(terms, &term, (Value){a->re, a->im}, (Value){b->re, b->im});
    return term_constant(terms, value.re, value.im);
}

int term_call(Terms *terms, const char *function, int a)
{
    return term_make(terms, (Term){TERM_FUNCTION, {a}, .name = function_named(function)->name});
}

int term_fold(Terms *terms, int a, bool re, bool im)
{
    if (!re && !im)
        return a;
    int x = term_call(terms, "re", a);
    int y = term_call(terms, "im", a);
    x = re ? term_call(terms, "abs", x) : x;
    y = im ? term_call(terms, "abs", y) : y;
    return term_of(terms, TERM_ADD, x,
                   term_of(terms, TERM_MULTIPLY, term_constant(terms, 0, 1), y));
}

int term_if_less(Terms *terms, int a, int b, int yes, int no)
{
    return term_make(terms, (Term){TERM_IF_LESS, .operands = {a, b, yes, no}});
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_TERMS and MAX_WORK bound it */
int term_select(Terms *terms, int condition, int yes, int no)
{
    const Term *test = &terms->items[condition];
    terms->full |= ++terms->work > MAX_WORK;
    if (terms->full || test->kind == TERM_CONSTANT)
        return test->re != 0 ? yes : no;
    if (test->kind != TERM_IF_LESS) {
        int size = term_call(terms, "abs", term_call(terms, "re", condition));
        return term_if_less(terms, TERM_ZERO, size, yes, no);
    }
    int if_less = term_select(terms, test->operands[2], yes, no);
    int if_not = term_select(terms, test->operands[3], yes, no);
    return term_if_less(terms, test->operands[0], test->operands[1], if_less, if_not);
}

bool *terms_needed(const Terms *terms, int root)
{
    bool *needed = xcalloc((size_t)terms->count, sizeof *needed);
    needed[root] = true;
    for (int index = root; index > 0; index--) {
        for (int operand = 0; needed[index] && operand < TERM_OPERANDS; operand++)
            needed[terms->items[index].operands[operand]] = true;
    }
    return needed;
}

bool term_uses(const Terms *terms, int root, int term)
{
    bool *needed = terms_needed(terms, root);
    bool uses = needed[term];
    free(needed);
    return uses;
}

int term_substitute(Terms *terms, int root, const int *from, const int *to, int count)
{
    bool *needed = terms_needed(terms, root);
    int *becomes = xcalloc((size_t)root + 1, sizeof *becomes);
    for (int index = 0; index <= root; index++) {
        if (!needed[index])
            continue;
        Term term = terms->items[index];
        for (int operand = 0; operand < TERM_OPERANDS; operand++)
            term.operands[operand] = becomes[term.operands[operand]];
        becomes[index] = term.kind < TERM_NEGATE ? index : term_make(terms, term);
        for (int pair = 0; pair < count; pair++)
            becomes[index] = from[pair] == index ? to[pair] : becomes[index];
    }
    int result = becomes[root];
    free(becomes);
    free(needed);
    return result;
}
