/* A formula as a graph of complex operations, with what can be told of each node from its shape. A
 * node is named by its index, and equal nodes are made only once. */
#ifndef FORMULA_GRAPH_H
#define FORMULA_GRAPH_H

#include "formula/lower.h"

typedef enum {
    NODE_CONSTANT, /* anything that depends on none of the next three */
    NODE_Z,
    NODE_W,
    NODE_C,

    NODE_NEGATE,
    NODE_CONJUGATE,
    NODE_REAL,
    NODE_IMAGINARY,
    NODE_MODULUS,
    NODE_EXP,
    NODE_LOG,
    NODE_SQRT,
    NODE_SINH,
    NODE_COSH,
    NODE_TANH,

    NODE_ADD,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_UNLESS_ZERO, /* b, but 0 where a is 0 */

    NODE_IF_NEGATIVE, /* Re a < 0 ? b : c */
} NodeKind;

/* A node has each of these if it or any node below it does. */
enum {
    USES_Z = 1 << 0,
    USES_W = 1 << 1,
    USES_C = 1 << 2,
    USES_CONJUGATE = 1 << 3,    /* it is not holomorphic */
    USES_FUNCTION = 1 << 4,     /* beyond sums, products, quotients and the abs of a real number */
    USES_DIVISION = 1 << 5,     /* by more than a constant */
    USES_CANCELLATION = 1 << 6, /* its derivative by z is a sum, whose terms may cancel */
    USES_STATE = USES_Z | USES_W,
};

enum {
    NODE_ZERO = 0,
    MAX_NODES = 1 << 13,
};

typedef struct {
    NodeKind kind;
    int operands[3]; /* NODE_ZERO where it has fewer */
    Pair direct;     /* its value for a directly iterated pixel */
    unsigned uses;
    double degree; /* for large z, it grows as |z| to this power */
    /* If it uses the state, it is homogeneous in the node `base`, of this degree. */
    int base;
    double power;
    bool centred; /* it is homogeneous in z, of a degree above 1, but for terms without z */
} Node;

typedef struct {
    Builder builder;
    Node *nodes;
    int length;
} Graph;

/* The nodes of the next z and w. */
typedef struct {
    int z, w;
} Line;

void graph_init(Graph *graph);
void graph_destroy(Graph *graph);

int graph_constant(Graph *graph, double re, double im);

/* Of values that depend only on symbols. */
int graph_uniform(Graph *graph, Pair value);

/* Operands that it does not take are NODE_ZERO. Past MAX_NODES, it marks the builder as full. */
int graph_make(Graph *graph, NodeKind kind, int a, int b, int c);

static inline int graph_unary(Graph *graph, NodeKind kind, int a)
{
    return graph_make(graph, kind, a, NODE_ZERO, NODE_ZERO);
}

static inline int graph_binary(Graph *graph, NodeKind kind, int a, int b)
{
    return graph_make(graph, kind, a, b, NODE_ZERO);
}

int graph_subtract(Graph *graph, int a, int b);

/* A whole exponent multiplies out. Any other gives the principal value. */
int graph_power(Graph *graph, int base, int exponent);

/* An operation's value, from those of its operands. For a reference orbit, functions are exact
 * however large their argument, and each jump goes by an OP_SIDE. */
Pair node_lower(Builder *builder, NodeKind kind, const Pair *operands, bool for_reference);

/* For each node: whether the line needs it, and its value on a reference orbit if so. The caller
 * frees these. */
bool *graph_needs(const Graph *graph, Line line);
Pair *graph_lower_reference(Graph *graph, Line line);

#endif
