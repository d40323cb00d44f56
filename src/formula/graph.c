#include "formula/graph.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WHOLE_EXPONENT = 1 << 16,
    EXPONENTIAL_DEGREE = 16, /* stands for a growth beyond any power */
    NODES_AT_A_TIME = 64,
};

static int append(Graph *graph, Node node)
{
    for (int index = 0; index < graph->length; index++) {
        const Node *made = &graph->nodes[index];
        if (made->direct.re == node.direct.re && made->direct.im == node.direct.im)
            return index;
    }
    graph->builder.full |= graph->length == MAX_NODES;
    if (graph->builder.full)
        return NODE_ZERO;
    if (graph->length % NODES_AT_A_TIME == 0)
        graph->nodes =
            xrealloc(graph->nodes, (size_t)(graph->length + NODES_AT_A_TIME) * sizeof node);
    graph->nodes[graph->length] = node;
    return graph->length++;
}

void graph_init(Graph *graph)
{
    *graph = (Graph){0};
    builder_init(&graph->builder);
    graph_constant(graph, 0, 0);
}

void graph_destroy(Graph *graph)
{
    builder_destroy(&graph->builder);
    free(graph->nodes);
}

int graph_uniform(Graph *graph, Pair value)
{
    return append(graph, (Node){NODE_CONSTANT, .direct = value});
}

int graph_constant(Graph *graph, double re, double im)
{
    return graph_uniform(graph, lower_constant(&graph->builder, re, im));
}

Pair node_lower(Builder *builder, NodeKind kind, const Pair *operands, bool for_reference)
{
    Pair a = operands[0];
    Pair b = operands[1];
    switch (kind) {
    case NODE_NEGATE:
        return lower_negate(builder, a);
    case NODE_CONJUGATE:
        return lower_conjugate(builder, a);
    case NODE_REAL:
        return pair_real(a.re);
    case NODE_IMAGINARY:
        return pair_real(a.im);
    case NODE_MODULUS:
        return pair_real(lower_modulus(builder, a));
    case NODE_EXP:
        return lower_exp(builder, a);
    case NODE_LOG:
        return for_reference ? lower_continued_log(builder, a) : lower_log(builder, a);
    case NODE_SQRT:
        return lower_sqrt(builder, a);
    case NODE_SINH:
        return lower_sinh(builder, a);
    case NODE_COSH:
        return lower_cosh(builder, a);
    case NODE_TANH:
        if (!for_reference)
            return lower_tanh(builder, a);
        b = lower_cosh(builder, a);
        return lower_divide(builder, lower_sinh(builder, a), b);
    case NODE_ADD:
        return lower_add(builder, a, b);
    case NODE_MULTIPLY:
        return lower_multiply(builder, a, b);
    case NODE_DIVIDE:
        return lower_divide(builder, a, b);
    case NODE_UNLESS_ZERO:
        return lower_if_negative(builder, lower_nonzero_test(builder, a), b, (Pair){0});
    case NODE_IF_NEGATIVE:
        return lower_if_negative(
            builder, for_reference ? builder_unary(builder, OP_SIDE, a.re) : a.re, b, operands[2]);
    default:
        return lower_input(builder,
                           (for_reference ? INPUT_LONG_Z : INPUT_Z) + 2 * ((int)kind - NODE_Z));
    }
}

static unsigned own_uses(NodeKind kind, const Node *a, const Node *b)
{
    switch (kind) {
    case NODE_Z:
    case NODE_W:
    case NODE_C:
        return (unsigned)USES_Z << (kind - NODE_Z);
    case NODE_NEGATE:
    case NODE_ADD:
    case NODE_MULTIPLY:
        return 0;
    case NODE_CONJUGATE:
    case NODE_REAL:
    case NODE_IMAGINARY:
        return USES_CONJUGATE;
    case NODE_MODULUS:
        return USES_CONJUGATE | (pair_is_real(a->direct) ? 0U : USES_FUNCTION);
    case NODE_DIVIDE:
        return b->uses ? USES_DIVISION : 0U;
    default:
        return USES_FUNCTION;
    }
}

static double degree_of(NodeKind kind, const Node *a, const Node *b, const Node *c)
{
    switch (kind) {
    case NODE_Z:
        return 1;
    case NODE_EXP:
    case NODE_SINH:
    case NODE_COSH:
        return a->degree > 0 ? EXPONENTIAL_DEGREE : 0;
    case NODE_LOG:
    case NODE_TANH:
        return 0;
    case NODE_SQRT:
        return a->degree / 2;
    case NODE_ADD:
        return fmax(a->degree, b->degree);
    case NODE_MULTIPLY:
        return a->degree + b->degree;
    case NODE_DIVIDE:
        return a->degree - b->degree;
    case NODE_IF_NEGATIVE:
        return fmax(b->degree, c->degree);
    default:
        return a->degree;
    }
}

/* A derivative vanishes without cancellation only if all its terms do at once, as they do for a
 * function that is homogeneous in one base. */
static void find_base(Node *node, const Node *a, const Node *b)
{
    NodeKind kind = node->kind;
    bool a_varies = a->uses & USES_STATE;
    bool b_varies = b->uses & USES_STATE;
    bool combines = kind >= NODE_ADD && kind <= NODE_DIVIDE;
    if (combines && a_varies && b_varies &&
        (a->base != b->base || (kind == NODE_ADD && a->power != b->power))) {
        node->uses |= USES_CANCELLATION;
    } else if (kind == NODE_MULTIPLY || kind == NODE_DIVIDE) {
        node->base = a_varies ? a->base : b->base;
        node->power = (a_varies ? a->power : 0) +
                      (b_varies ? b->power : 0) * (kind == NODE_MULTIPLY ? 1 : -1);
    } else if ((kind >= NODE_NEGATE && kind <= NODE_MODULUS) ||
               (kind == NODE_ADD && a_varies && b_varies)) {
        node->base = a->base;
        node->power = a->power;
    }
}

int graph_make(Graph *graph, NodeKind kind, int a, int b, int c)
{
    const Node *operands[] = {&graph->nodes[a], &graph->nodes[b], &graph->nodes[c]};
    const Pair values[] = {operands[0]->direct, operands[1]->direct, operands[2]->direct};
    Node node = {
        kind,
        {a, b, c},
        node_lower(&graph->builder, kind, values, false),
        .uses = own_uses(kind, operands[0], operands[1]) | operands[0]->uses | operands[1]->uses |
                operands[2]->uses,
        .degree = degree_of(kind, operands[0], operands[1], operands[2]),
        .base = graph->length,
        .power = 1,
    };
    const Operation *made = graph->builder.operations;
    if (!((made[node.direct.re].depends | made[node.direct.im].depends) & DEPENDS_ON_PIXEL))
        return graph_uniform(graph, node.direct);
    find_base(&node, operands[0], operands[1]);
    bool shifts = kind == NODE_ADD && !(operands[0]->uses & operands[1]->uses & USES_Z);
    node.centred = shifts || kind == NODE_NEGATE || kind == NODE_CONJUGATE
                       ? operands[0]->centred || operands[1]->centred
                       : node.power > 1 && graph->nodes[node.base].kind == NODE_Z;
    return append(graph, node);
}

int graph_subtract(Graph *graph, int a, int b)
{
    return graph_binary(graph, NODE_ADD, a, graph_unary(graph, NODE_NEGATE, b));
}

static int whole_power(Graph *graph, int base, int exponent)
{
    int one = graph_constant(graph, 1, 0);
    int result = one;
    for (int bit = MAX_WHOLE_EXPONENT; bit > 0; bit /= 2) {
        result = result == one ? one : graph_binary(graph, NODE_MULTIPLY, result, result);
        result = abs(exponent) & bit ? graph_binary(graph, NODE_MULTIPLY, result, base) : result;
    }
    return exponent < 0 ? graph_binary(graph, NODE_DIVIDE, one, result) : result;
}

int graph_power(Graph *graph, int base, int exponent)
{
    Node given = graph->nodes[exponent];
    Operation re = graph->builder.operations[given.direct.re];
    if (re.kind == OP_CONSTANT && pair_is_real(given.direct) && re.value == floor(re.value) &&
        fabs(re.value) <= MAX_WHOLE_EXPONENT)
        return whole_power(graph, base, (int)re.value);
    int product = graph_binary(graph, NODE_MULTIPLY, exponent, graph_unary(graph, NODE_LOG, base));
    int exponential = graph_unary(graph, NODE_EXP, product);
    int power = graph_binary(graph, NODE_UNLESS_ZERO, base, exponential);
    double degree = graph->nodes[base].degree;
    if (graph->nodes[power].kind == NODE_UNLESS_ZERO)
        graph->nodes[power].degree =
            given.uses ? fmax(graph->nodes[exponential].degree, degree) : re.value * degree;
    return power;
}

bool *graph_needs(const Graph *graph, Line line)
{
    bool *needed = xcalloc((size_t)graph->length, sizeof *needed);
    needed[line.z] = needed[line.w] = true;
    for (int index = graph->length - 1; index > 0; index--) {
        for (int operand = 0; needed[index] && operand < 3; operand++)
            needed[graph->nodes[index].operands[operand]] = true;
    }
    return needed;
}

Pair *graph_lower_reference(Graph *graph, Line line)
{
    bool *needed = graph_needs(graph, line);
    Pair *values = xcalloc((size_t)graph->length, sizeof *values);
    for (int index = 0; index < graph->length; index++) {
        const Node *node = &graph->nodes[index];
        const int *from = node->operands;
        const Pair operands[] = {values[from[0]], values[from[1]], values[from[2]]};
        if (needed[index])
            values[index] = node->kind == NODE_CONSTANT
                                ? node->direct
                                : node_lower(&graph->builder, node->kind, operands, true);
    }
    free(needed);
    return values;
}
