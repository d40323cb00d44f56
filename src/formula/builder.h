/* Builds operations on real numbers, from which tapes are then extracted. A value is named by its
 * index. Exact constants are folded, a product and a sum are fused into an FMA, and equal
 * operations are made only once. */
#ifndef FORMULA_BUILDER_H
#define FORMULA_BUILDER_H

#include "formula/tape.h"

enum {
    VALUE_ZERO = 0,
    MAX_BUILDER_VALUES = 1 << 17,
};

typedef struct {
    Operation *operations;
    int *buckets; /* a hash table of twice the capacity: an index plus 1, or 0 */
    int length, capacity;
    int branch_count; /* of the OP_SIDEs that depend on the reference */
    bool full;        /* there were more than MAX_BUILDER_VALUES, and later values are wrong */
} Builder;

void builder_init(Builder *builder);
void builder_destroy(Builder *builder);

int builder_constant(Builder *builder, double value);
int builder_input(Builder *builder, int input);
int builder_symbol(Builder *builder, int index, double estimate);

int builder_add(Builder *builder, int a, int b);
int builder_subtract(Builder *builder, int a, int b);
int builder_multiply(Builder *builder, int a, int b);
int builder_scale(Builder *builder, int a, double factor);
int builder_negate(Builder *builder, int a);

/* Any other operation. Operands that it does not take are 0. */
int builder_make(Builder *builder, OperationKind kind, int a, int b, int c);

static inline int builder_unary(Builder *builder, OperationKind kind, int a)
{
    return builder_make(builder, kind, a, 0, 0);
}

static inline int builder_divide(Builder *builder, int a, int b)
{
    return builder_make(builder, OP_DIVIDE, a, b, 0);
}

static inline int builder_if_negative(Builder *builder, int a, int yes, int no)
{
    return builder_make(builder, OP_IF_NEGATIVE, a, yes, no);
}

/* A flag for each value: whether one of these needs it. The search does not go on through those for
 * which `is_leaf` holds, if it is given. The caller frees the flags. */
bool *builder_needs(const Builder *builder, const int *values, int count,
                    bool (*is_leaf)(const Builder *, int value, const void *context),
                    const void *context);

#endif
