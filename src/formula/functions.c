#include "formula/functions.h"

static int times(Graph *graph, int a, double re, double im)
{
    return graph_binary(graph, NODE_MULTIPLY, graph_constant(graph, re, im), a);
}

static int plus(Graph *graph, int a, double addend)
{
    return graph_binary(graph, NODE_ADD, a, graph_constant(graph, addend, 0));
}

static int square(Graph *graph, int a)
{
    return graph_binary(graph, NODE_MULTIPLY, a, a);
}

static int reciprocal(Graph *graph, int a)
{
    return graph_binary(graph, NODE_DIVIDE, graph_constant(graph, 1, 0), a);
}

static int flip(Graph *graph, int a)
{
    return times(graph, graph_unary(graph, NODE_CONJUGATE, a), 0, 1);
}

static int argument(Graph *graph, int a)
{
    return graph_unary(graph, NODE_IMAGINARY, graph_unary(graph, NODE_LOG, a));
}

static int sine(Graph *graph, int a)
{
    return times(graph, graph_unary(graph, NODE_SINH, times(graph, a, 0, 1)), 0, -1);
}

static int cosine(Graph *graph, int a)
{
    return graph_unary(graph, NODE_COSH, times(graph, a, 0, 1));
}

static int tangent(Graph *graph, int a)
{
    return times(graph, graph_unary(graph, NODE_TANH, times(graph, a, 0, 1)), 0, -1);
}

static int cotangent(Graph *graph, int a)
{
    return reciprocal(graph, tangent(graph, a));
}

static int hyperbolic_cotangent(Graph *graph, int a)
{
    return reciprocal(graph, graph_unary(graph, NODE_TANH, a));
}

static int inverse_sinh(Graph *graph, int a)
{
    int root = graph_unary(graph, NODE_SQRT, plus(graph, square(graph, a), 1));
    return graph_unary(graph, NODE_LOG, graph_binary(graph, NODE_ADD, a, root));
}

static int inverse_cosh(Graph *graph, int a)
{
    int above = graph_unary(graph, NODE_SQRT, plus(graph, a, 1));
    int below = graph_unary(graph, NODE_SQRT, plus(graph, a, -1));
    int root = graph_binary(graph, NODE_MULTIPLY, above, below);
    return graph_unary(graph, NODE_LOG, graph_binary(graph, NODE_ADD, a, root));
}

static int inverse_tanh(Graph *graph, int a)
{
    int above = graph_unary(graph, NODE_LOG, plus(graph, a, 1));
    int below = graph_unary(graph, NODE_LOG, plus(graph, graph_unary(graph, NODE_NEGATE, a), 1));
    return times(graph, graph_subtract(graph, above, below), 0.5, 0);
}

static int inverse_sine(Graph *graph, int a)
{
    return times(graph, inverse_sinh(graph, times(graph, a, 0, 1)), 0, -1);
}

static int inverse_cosine(Graph *graph, int a)
{
    int pi = graph_uniform(graph, pair_real(lower_pi(&graph->builder)));
    int right_angle = times(graph, pi, 0.5, 0);
    return graph_subtract(graph, right_angle, inverse_sine(graph, a));
}

static int inverse_tangent(Graph *graph, int a)
{
    return times(graph, inverse_tanh(graph, times(graph, a, 0, 1)), 0, -1);
}

const FormulaFunction FORMULA_FUNCTIONS[] = {
    {"conj", .kind = NODE_CONJUGATE},
    {"abs", .kind = NODE_MODULUS},
    {"cabs", .kind = NODE_MODULUS},
    {"re", .kind = NODE_REAL},
    {"real", .kind = NODE_REAL},
    {"im", .kind = NODE_IMAGINARY},
    {"imag", .kind = NODE_IMAGINARY},
    {"arg", .make = argument},
    {"flip", .make = flip},
    {"sqr", .make = square},
    {"recip", .make = reciprocal},
    {"sqrt", .kind = NODE_SQRT},
    {"exp", .kind = NODE_EXP},
    {"log", .kind = NODE_LOG},
    {"ln", .kind = NODE_LOG},
    {"sin", .make = sine},
    {"cos", .make = cosine},
    {"tan", .make = tangent},
    {"cot", .make = cotangent},
    {"cotan", .make = cotangent},
    {"sinh", .kind = NODE_SINH},
    {"cosh", .kind = NODE_COSH},
    {"tanh", .kind = NODE_TANH},
    {"coth", .make = hyperbolic_cotangent},
    {"cotanh", .make = hyperbolic_cotangent},
    {"asin", .make = inverse_sine},
    {"arcsin", .make = inverse_sine},
    {"acos", .make = inverse_cosine},
    {"arccos", .make = inverse_cosine},
    {"atan", .make = inverse_tangent},
    {"arctan", .make = inverse_tangent},
    {"asinh", .make = inverse_sinh},
    {"acosh", .make = inverse_cosh},
    {"atanh", .make = inverse_tanh},
    {0},
};
