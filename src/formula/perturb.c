/* In the rules, capitals are the reference's values and small letters the pixel's differences.
 *
 * Where a derivative vanishes by cancellation, as that of z^3 - 3z does at 1, the linear terms of
 * the differences cancel in floating point, and take the square with them. So each node also has
 * its remainder, the part of its difference that is not linear, and such a step is
 *
 *     delta' = J delta + J_c delta_c + remainder,
 *
 * where the Jacobians come from long arithmetic. */
#include "formula/perturb.h"

#include "base/memory.h"
#include "formula/derivative.h"

#include <stdlib.h>

/* Below this |a|^2 a function's difference comes from its series. Above it, a subtraction loses
 * only four bits. */
static const double SERIES_NORM = 0x1p-8;

enum {
    HYPERBOLIC_TERMS = 4,
    LOGARITHM_TERMS = 13,
};

typedef struct {
    Pair exact;   /* the reference's value, for long arithmetic */
    Pair rounded; /* the same, for the kernel */
    Pair difference, remainder;
} Perturbed;

typedef struct {
    Builder *builder;
    PerturbedLine line;
} Pass;

static Pair rounded(Builder *builder, Pair exact)
{
    int re = builder_unary(builder, OP_ROUNDED, exact.re);
    return (Pair){re, builder_unary(builder, OP_ROUNDED, exact.im)};
}

/* Whether a kernel gets all the digits of the node from its operands' rounded values. That saves
 * it a load. A sum may cancel, and so may each part of a complex product. */
static bool can_recompute(const Graph *graph, const Node *node)
{
    const Node *a = &graph->nodes[node->operands[0]];
    const Node *b = &graph->nodes[node->operands[1]];
    switch (node->kind) {
    case NODE_NEGATE:
    case NODE_CONJUGATE:
    case NODE_MULTIPLY:
        return true;
    case NODE_REAL:
    case NODE_IMAGINARY:
        return a->kind <= NODE_C;
    case NODE_MODULUS:
        return pair_is_real(a->direct);
    case NODE_ADD:
        return (a->direct.re == VALUE_ZERO || b->direct.re == VALUE_ZERO) &&
               (a->direct.im == VALUE_ZERO || b->direct.im == VALUE_ZERO);
    default:
        return false;
    }
}

static void add_crease(Pass *pass, int test, int branch)
{
    PerturbedLine *line = &pass->line;
    line->creases =
        xrealloc(line->creases, (size_t)(line->crease_count + 1) * sizeof *line->creases);
    line->creases[line->crease_count++] = (Crease){test, branch};
}

/* The formula jumps where the reference's `exact` changes sign, if `condition` is negative. The
 * pixel has `value` in its place. Returns the reference's side, for the kernel. */
static int add_jump(Pass *pass, int exact, int exact_condition, int value, int condition)
{
    Builder *builder = pass->builder;
    int one = builder_constant(builder, 1);
    int exact_side = builder_unary(builder, OP_SIDE, exact);
    int side = builder_unary(builder, OP_ROUNDED, exact_side);
    if (builder->operations[exact_side].depends < DEPENDS_ON_ORBIT)
        return side;
    add_crease(pass, builder_if_negative(builder, exact_condition, exact, one),
               builder->operations[exact_side].index);
    int agreement = builder_multiply(builder, side, builder_unary(builder, OP_SIDE, value));
    int crossed = builder_if_negative(builder, condition, agreement, one);
    int before = pass->line.crossed;
    pass->line.crossed =
        before == VALUE_ZERO ? crossed : builder_if_negative(builder, before, before, crossed);
    return side;
}

static Pair pixel_value(Builder *builder, const Perturbed *a)
{
    return lower_add(builder, a->rounded, a->difference);
}

static Pair reciprocal_of(Builder *builder, const Perturbed *a)
{
    return rounded(builder, lower_divide(builder, lower_constant(builder, 1, 0), a->exact));
}

static void perturb_product(Builder *builder, Perturbed *to, const Perturbed *a, const Perturbed *b)
{
    Pair product = lower_multiply(builder, a->difference, b->difference);
    if (a == b) {
        Pair twice = lower_scale(builder, a->rounded, 2);
        to->difference =
            lower_multiply(builder, lower_add(builder, twice, a->difference), a->difference);
        to->remainder = lower_fma(builder, twice, a->remainder, product);
        return;
    }
    Pair whole_b = pixel_value(builder, b);
    Pair first = lower_multiply(builder, a->rounded, b->difference);
    to->difference = lower_fma(builder, a->difference, whole_b, first);
    product = lower_fma(builder, a->rounded, b->remainder, product);
    to->remainder = lower_fma(builder, b->rounded, a->remainder, product);
}

/* q = (a - Q b) / (B + b) */
static void perturb_quotient(Builder *builder, Perturbed *to, const Perturbed *a,
                             const Perturbed *b)
{
    Pair minus_q = lower_negate(builder, to->rounded);
    Pair numerator = lower_fma(builder, minus_q, b->difference, a->difference);
    Pair inverse = reciprocal_of(builder, b);
    bool constant = b->difference.re == VALUE_ZERO && b->difference.im == VALUE_ZERO;
    to->difference = constant ? lower_multiply(builder, numerator, inverse)
                              : lower_divide(builder, numerator, pixel_value(builder, b));
    numerator = lower_fma(builder, minus_q, b->remainder, a->remainder);
    numerator = lower_fma(builder, lower_negate(builder, to->difference), b->difference, numerator);
    to->remainder = lower_multiply(builder, numerator, inverse);
}

/* diffabs: with the sign of A taken out, |A + a| - |A| is the larger of a and -2A - a. */
static void perturb_abs(Pass *pass, Perturbed *to, const Perturbed *a)
{
    Builder *builder = pass->builder;
    int away = builder_make(builder, OP_FLIP, a->difference.re, a->rounded.re, 0);
    int folded = builder_scale(builder, to->rounded.re, -2);
    folded = builder_subtract(builder, folded, away);
    to->difference = pair_real(builder_make(builder, OP_MAX, away, folded, 0));
    int sum = builder_add(builder, to->rounded.re, away);
    int excess = builder_if_negative(builder, sum, builder_scale(builder, sum, -2), VALUE_ZERO);
    int remainder = builder_make(builder, OP_FLIP, a->remainder.re, a->rounded.re, 0);
    to->remainder = pair_real(builder_add(builder, remainder, excess));
    add_crease(pass, a->exact.re, -1);
}

/* For S = sqrt(A), given the remainder of A: (r - s^2) / 2S. */
static Pair root_remainder(Builder *builder, const Perturbed *root, Pair remainder)
{
    Pair square = lower_multiply(builder, root->difference, root->difference);
    Pair numerator = lower_subtract(builder, remainder, square);
    return lower_divide(builder, numerator, lower_scale(builder, root->rounded, 2));
}

static void perturb_modulus(Builder *builder, Perturbed *to, const Perturbed *a)
{
    Pair value = pixel_value(builder, a);
    int norm = lower_dot(builder, lower_add(builder, a->rounded, value), a->difference);
    int sum = builder_add(builder, lower_modulus(builder, value), to->rounded.re);
    to->difference = pair_real(builder_divide(builder, norm, sum));
    int linear = builder_scale(builder, lower_dot(builder, a->rounded, a->remainder), 2);
    int remainder = builder_add(builder, linear, lower_dot(builder, a->difference, a->difference));
    to->remainder = root_remainder(builder, to, pair_real(remainder));
}

/* Negative if a is small enough for a series. */
static int series_test(Builder *builder, Pair a)
{
    int norm = lower_dot(builder, a, a);
    return builder_add(builder, norm, builder_constant(builder, -SERIES_NORM));
}

/* a / (n + 2)! + a^2 / (n + 4)! + ..., by Horner's rule. */
static Pair factorial_series(Builder *builder, Pair a, int n)
{
    Pair sum = {0};
    for (int term = HYPERBOLIC_TERMS; term > 0; term--) {
        double factorial = 1;
        for (int factor = 2; factor <= n + 2 * term; factor++)
            factorial *= factor;
        sum = lower_add(builder, sum, lower_constant(builder, 1 / factorial, 0));
        sum = lower_multiply(builder, sum, a);
    }
    return sum;
}

typedef struct {
    Pair even, odd; /* cosh a - 1, and sinh a - a */
} Excess;

static Excess excess_by_series(Builder *builder, Pair a)
{
    Pair square = lower_multiply(builder, a, a);
    Pair even = factorial_series(builder, square, 0);
    return (Excess){even, lower_multiply(builder, factorial_series(builder, square, 1), a)};
}

static Excess hyperbolic_excess(Builder *builder, Pair a)
{
    int small = series_test(builder, a);
    Excess series = excess_by_series(builder, a);
    Pair minus_one = lower_constant(builder, -1, 0);
    Pair even = lower_add(builder, lower_cosh(builder, a), minus_one);
    Pair odd = lower_subtract(builder, lower_sinh(builder, a), a);
    even = lower_if_negative(builder, small, series.even, even);
    return (Excess){even, lower_if_negative(builder, small, series.odd, odd)};
}

static void perturb_exp(Builder *builder, Perturbed *to, const Perturbed *a)
{
    int small = series_test(builder, a->difference);
    Excess series = excess_by_series(builder, a->difference);
    Pair linear = lower_add(builder, a->difference, lower_constant(builder, 1, 0));
    Pair excess = lower_subtract(builder, lower_exp(builder, a->difference), linear);
    excess = lower_if_negative(builder, small, lower_add(builder, series.even, series.odd), excess);
    to->difference =
        lower_multiply(builder, to->rounded, lower_add(builder, a->difference, excess));
    to->remainder = lower_multiply(builder, to->rounded, lower_add(builder, a->remainder, excess));
}

/* For sinh and cosh, each of which is the other's derivative. */
static void perturb_hyperbolic(Builder *builder, Perturbed *to, const Perturbed *a, Pair derivative)
{
    derivative = rounded(builder, derivative);
    Excess excess = hyperbolic_excess(builder, a->difference);
    Pair even = lower_multiply(builder, to->rounded, excess.even);
    to->difference =
        lower_fma(builder, derivative, lower_add(builder, a->difference, excess.odd), even);
    to->remainder =
        lower_fma(builder, derivative, lower_add(builder, a->remainder, excess.odd), even);
}

/* tanh(A + a) - T = sinh a / (cosh a + T sinh a) / cosh^2 A */
static void perturb_tanh(Builder *builder, Perturbed *to, const Perturbed *a)
{
    Pair one = lower_constant(builder, 1, 0);
    Pair secant = lower_divide(builder, one, lower_cosh(builder, a->exact));
    Pair derivative = rounded(builder, lower_multiply(builder, secant, secant));
    Excess excess = hyperbolic_excess(builder, a->difference);
    Pair sine = lower_add(builder, a->difference, excess.odd);
    Pair above_one = lower_fma(builder, to->rounded, sine, excess.even);
    Pair denominator = lower_add(builder, one, above_one);
    to->difference = lower_multiply(builder, derivative, lower_divide(builder, sine, denominator));
    Pair rest = lower_fma(builder, lower_negate(builder, a->difference), above_one, excess.odd);
    rest = lower_add(builder, a->remainder, lower_divide(builder, rest, denominator));
    to->remainder = lower_multiply(builder, derivative, rest);
}

/* A small difference may take the pixel across the cut along the negative axis. A large one has the
 * jump in it, and its digits still tell pixels apart. */
static void add_cut(Pass *pass, const Perturbed *a, Pair value, int small)
{
    int condition = builder_if_negative(pass->builder, small, value.re, VALUE_ZERO);
    add_jump(pass, a->exact.im, a->exact.re, value.im, condition);
}

static void perturb_log(Pass *pass, Perturbed *to, const Perturbed *a)
{
    Builder *builder = pass->builder;
    Pair inverse = reciprocal_of(builder, a);
    Pair ratio = lower_multiply(builder, a->difference, inverse);
    int small = series_test(builder, ratio);
    Pair excess = {0}; /* log(1 + ratio) - ratio */
    for (int term = LOGARITHM_TERMS; term > 1; term--) {
        excess =
            lower_add(builder, excess, lower_constant(builder, (term % 2 ? 1.0 : -1.0) / term, 0));
        excess = lower_multiply(builder, excess, ratio);
    }
    excess = lower_multiply(builder, excess, ratio);
    Pair value = pixel_value(builder, a);
    Pair large = lower_subtract(builder, lower_log(builder, value), to->rounded);
    to->difference = lower_if_negative(builder, small, lower_add(builder, ratio, excess), large);
    excess = lower_if_negative(builder, small, excess, lower_subtract(builder, large, ratio));
    to->remainder = lower_fma(builder, a->remainder, inverse, excess);
    add_cut(pass, a, value, small);
}

static void perturb_sqrt(Pass *pass, Perturbed *to, const Perturbed *a)
{
    Builder *builder = pass->builder;
    int small =
        series_test(builder, lower_multiply(builder, a->difference, reciprocal_of(builder, a)));
    Pair value = pixel_value(builder, a);
    Pair root = lower_sqrt(builder, value);
    Pair near = lower_divide(builder, a->difference, lower_add(builder, root, to->rounded));
    to->difference =
        lower_if_negative(builder, small, near, lower_subtract(builder, root, to->rounded));
    to->remainder = root_remainder(builder, to, a->remainder);
    add_cut(pass, a, value, small);
}

static void perturb_choice(Builder *builder, Perturbed *to, int test, const Perturbed *yes,
                           const Perturbed *no)
{
    to->difference = lower_if_negative(builder, test, yes->difference, no->difference);
    to->remainder = lower_if_negative(builder, test, yes->remainder, no->remainder);
}

/* `of` has each operand. */
static void apply_rule(Pass *pass, const Node *node, Perturbed *to, const Perturbed *const *of)
{
    Builder *builder = pass->builder;
    const Perturbed *a = of[0];
    switch (node->kind) {
    case NODE_MODULUS:
        if (pair_is_real(a->exact))
            perturb_abs(pass, to, a);
        else
            perturb_modulus(builder, to, a);
        break;
    case NODE_EXP:
        perturb_exp(builder, to, a);
        break;
    case NODE_LOG:
        perturb_log(pass, to, a);
        break;
    case NODE_SQRT:
        perturb_sqrt(pass, to, a);
        break;
    case NODE_SINH:
        perturb_hyperbolic(builder, to, a, lower_cosh(builder, a->exact));
        break;
    case NODE_COSH:
        perturb_hyperbolic(builder, to, a, lower_sinh(builder, a->exact));
        break;
    case NODE_TANH:
        perturb_tanh(builder, to, a);
        break;
    case NODE_MULTIPLY:
        perturb_product(builder, to, a, of[1]);
        break;
    case NODE_DIVIDE:
        perturb_quotient(builder, to, a, of[1]);
        break;
    case NODE_UNLESS_ZERO:
        perturb_choice(builder, to,
                       builder_unary(builder, OP_ROUNDED, lower_nonzero_test(builder, a->exact)),
                       of[1], of[2]);
        break;
    case NODE_IF_NEGATIVE: {
        int always = builder_constant(builder, -1);
        int side = add_jump(pass, a->exact.re, always, pixel_value(builder, a).re, always);
        perturb_choice(builder, to, side, of[1], of[2]);
        break;
    }
    default: /* the rest are linear */
        to->difference =
            node_lower(builder, node->kind, (Pair[3]){a->difference, of[1]->difference}, false);
        to->remainder =
            node_lower(builder, node->kind, (Pair[3]){a->remainder, of[1]->remainder}, false);
    }
}

static void perturb_node(Pass *pass, const Graph *graph, int index, Perturbed *all)
{
    Builder *builder = pass->builder;
    const Node *node = &graph->nodes[index];
    Perturbed *to = &all[index];
    const Perturbed *of[] = {&all[node->operands[0]], &all[node->operands[1]],
                             &all[node->operands[2]]};
    to->rounded =
        can_recompute(graph, node)
            ? node_lower(builder, node->kind, (Pair[3]){of[0]->rounded, of[1]->rounded}, false)
            : rounded(builder, to->exact);
    if (node->kind != NODE_CONSTANT)
        apply_rule(pass, node, to, of);
    if (node->kind <= NODE_C)
        to->remainder = (Pair){0};
}

/* Adds the Jacobian's part for one variable. That of a holomorphic step is a complex number. */
static Pair add_linear_part(Builder *builder, Pair sum, Pair exact, int variable, bool holomorphic)
{
    Pair delta = lower_input(builder, INPUT_Z + 2 * variable);
    for (int part = 0; part < (holomorphic ? 1 : 2); part++) {
        int column[] = {exact.re, exact.im};
        differentiate(builder, direction_along(builder, INPUT_LONG_Z + 2 * variable + part), column,
                      2, column);
        Pair factor = holomorphic ? delta : pair_real(part ? delta.im : delta.re);
        sum = lower_fma(builder, rounded(builder, (Pair){column[0], column[1]}), factor, sum);
    }
    return sum;
}

static Pair next_delta(Builder *builder, const Node *node, const Perturbed *value)
{
    if (!(node->uses & USES_CANCELLATION))
        return value->difference;
    Pair sum = value->remainder;
    for (int variable = 2; variable >= 0; variable--)
        sum = add_linear_part(builder, sum, value->exact, variable, !(node->uses & USES_CONJUGATE));
    return sum;
}

PerturbedLine perturb_line(Graph *graph, Line line)
{
    bool *needed = graph_needs(graph, line);
    Pair *exact = graph_lower_reference(graph, line);
    Pass pass = {.builder = &graph->builder};
    Perturbed *all = xcalloc((size_t)graph->length, sizeof *all);
    for (int index = 1; index < graph->length; index++) {
        all[index].exact = exact[index];
        if (needed[index])
            perturb_node(&pass, graph, index, all);
    }
    const int results[] = {line.z, line.w};
    for (int number = 0; number < STATE_NUMBERS; number += 2) {
        const Perturbed *value = &all[results[number / 2]];
        Pair delta = next_delta(pass.builder, &graph->nodes[results[number / 2]], value);
        pass.line.reference[number] = value->exact.re;
        pass.line.reference[number + 1] = value->exact.im;
        pass.line.delta[number] = delta.re;
        pass.line.delta[number + 1] = delta.im;
    }
    free(all);
    free(exact);
    free(needed);
    return pass.line;
}
