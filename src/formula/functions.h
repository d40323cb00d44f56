/* The functions that a formula may name. */
#ifndef FORMULA_FUNCTIONS_H
#define FORMULA_FUNCTIONS_H

#include "formula/graph.h"

typedef struct {
    const char *name;
    NodeKind kind; /* if it is one node; else NODE_CONSTANT */
    int (*make)(Graph *graph, int argument);
} FormulaFunction;

/* Ends with an entry that has no name. */
extern const FormulaFunction FORMULA_FUNCTIONS[];

static inline int function_apply(const FormulaFunction *function, Graph *graph, int argument)
{
    return function->make ? function->make(graph, argument)
                          : graph_unary(graph, function->kind, argument);
}

#endif
