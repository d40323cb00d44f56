#include "formula/builder.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 128,
};

/* A branch's number and an estimate follow from the rest. */
static Operation key_of(Operation operation)
{
    return (Operation){
        .kind = operation.kind,
        .operands = {operation.operands[0], operation.operands[1], operation.operands[2]},
        .index = operation.kind == OP_SIDE ? 0 : operation.index,
        .value = operation.kind == OP_CONSTANT ? operation.value : 0,
    };
}

static int *bucket_for(const Builder *builder, Operation wanted)
{
    Operation key = key_of(wanted);
    uint64_t hash = hash_bytes(HASH_START, &key, offsetof(Operation, depends));
    for (hash = hash_bytes(hash, &key.value, sizeof key.value) >> 16;; hash++) {
        int *bucket = &builder->buckets[hash & (uint64_t)(2 * builder->capacity - 1)];
        if (!*bucket)
            return bucket;
        Operation found = key_of(builder->operations[*bucket - 1]);
        if (memcmp(&found, &key, offsetof(Operation, depends)) == 0 && found.value == key.value)
            return bucket;
    }
}

static void grow(Builder *builder)
{
    builder->capacity = int_max(2 * builder->capacity, FIRST_CAPACITY);
    size_t capacity = (size_t)builder->capacity;
    builder->operations = xrealloc(builder->operations, capacity * sizeof *builder->operations);
    free(builder->buckets);
    builder->buckets = xcalloc(2 * capacity, sizeof *builder->buckets);
    for (int value = 0; value < builder->length; value++)
        *bucket_for(builder, builder->operations[value]) = value + 1;
}

static int append(Builder *builder, Operation wanted)
{
    if (builder->length == builder->capacity)
        grow(builder);
    int *bucket = bucket_for(builder, wanted);
    if (*bucket)
        return *bucket - 1;
    builder->full |= builder->length == MAX_BUILDER_VALUES - 1;
    if (builder->full)
        return VALUE_ZERO;
    /* An orbit may be traced on either side of a branch, so what follows from it is no uniform. */
    if (wanted.kind == OP_SIDE && wanted.depends & (DEPENDS_ON_C | DEPENDS_ON_ORBIT)) {
        wanted.depends |= DEPENDS_ON_ORBIT;
        wanted.index = builder->branch_count++;
    }
    builder->operations[builder->length] = wanted;
    *bucket = ++builder->length;
    return builder->length - 1;
}

void builder_init(Builder *builder)
{
    *builder = (Builder){0};
    builder_constant(builder, 0);
}

void builder_destroy(Builder *builder)
{
    free(builder->operations);
    free(builder->buckets);
}

int builder_constant(Builder *builder, double value)
{
    return append(builder, (Operation){OP_CONSTANT, .value = value + 0.0}); /* never -0 */
}

int builder_input(Builder *builder, int input)
{
    int depends = input < INPUT_LONG_Z   ? DEPENDS_ON_PIXEL
                  : input < INPUT_LONG_C ? DEPENDS_ON_ORBIT
                                         : DEPENDS_ON_C;
    return append(builder, (Operation){OP_INPUT, .index = input, .depends = depends});
}

int builder_symbol(Builder *builder, int index, double estimate)
{
    return append(builder, (Operation){OP_SYMBOL, .index = index, .depends = DEPENDS_ON_SYMBOL,
                                       .value = estimate});
}

static bool equals(const Builder *builder, int value, double number)
{
    const Operation *operation = &builder->operations[value];
    return operation->kind == OP_CONSTANT && operation->value == number;
}

/* Whether an operation on constants has given its exact result. */
static bool is_exact(int kind, double a, double b, double result)
{
    if (!(fabs(result) < 0x1p200) || (result != 0 && fabs(result) < 0x1p-200))
        return false;
    switch (kind) {
    case OP_ADD:
        return result - a == b && result - b == a;
    case OP_MULTIPLY:
        return fma(a, b, -result) == 0;
    case OP_DIVIDE:
        return fma(result, b, -a) == 0;
    case OP_SQRT:
        return fma(result, result, -a) == 0;
    case OP_LOG:
        return a == 1;
    case OP_ATAN2:
        return result == 0;
    default:
        return kind < OP_SQRT || kind == OP_SCALE || kind == OP_FLIP || kind == OP_MAX ||
               (kind < OP_ADD && a == 0);
    }
}

int builder_make(Builder *builder, OperationKind kind, int a, int b, int c)
{
    const Operation *all = builder->operations;
    Operation wanted = {
        (int)kind, {a, b, c}, .depends = all[a].depends | all[b].depends | all[c].depends};
    if (kind == OP_IF_NEGATIVE && (b == c || !all[a].depends))
        return all[a].value < 0 ? b : c;
    if ((kind == OP_DIVIDE && (a == VALUE_ZERO || equals(builder, b, 1)) && b != VALUE_ZERO) ||
        (kind == OP_FLIP && a == VALUE_ZERO) ||
        (kind == OP_SATURATE && wanted.depends <= DEPENDS_ON_SYMBOL))
        return a;
    if (wanted.depends <= DEPENDS_ON_SYMBOL) {
        wanted.value = operation_eval(wanted.kind, all[a].value, all[b].value, all[c].value);
        if (!wanted.depends && is_exact(wanted.kind, all[a].value, all[b].value, wanted.value))
            return builder_constant(builder, wanted.value);
        wanted.depends = DEPENDS_ON_SYMBOL;
    }
    return append(builder, wanted);
}

/* NULL unless the value is of this kind, and is computed at every step. */
static const Operation *made_by(const Builder *builder, int value, OperationKind kind)
{
    const Operation *operation = &builder->operations[value];
    return operation->kind == (int)kind && operation->depends >= DEPENDS_ON_ORBIT ? operation
                                                                                  : NULL;
}

static int negate_once(Builder *builder, int a)
{
    const Operation *negation = made_by(builder, a, OP_NEGATE);
    return negation ? negation->operands[0] : builder_unary(builder, OP_NEGATE, a);
}

/* The sign goes inside a product, which can then still be fused. */
int builder_negate(Builder *builder, int a)
{
    if (!made_by(builder, a, OP_MULTIPLY))
        return negate_once(builder, a);
    Operation product = builder->operations[a];
    return builder_make(builder, OP_MULTIPLY, negate_once(builder, product.operands[0]),
                        product.operands[1], 0);
}

int builder_multiply(Builder *builder, int a, int b)
{
    if (a == VALUE_ZERO || equals(builder, b, 1))
        return a;
    if (b == VALUE_ZERO || equals(builder, a, 1))
        return b;
    if (equals(builder, a, -1) || equals(builder, b, -1))
        return builder_negate(builder, equals(builder, a, -1) ? b : a);
    return builder_make(builder, OP_MULTIPLY, a, b, 0);
}

int builder_scale(Builder *builder, int a, double factor)
{
    return builder_multiply(builder, builder_constant(builder, factor), a);
}

static int fuse(Builder *builder, int product, int addend)
{
    const int *factors = builder->operations[product].operands;
    return builder_make(builder, OP_FMA, factors[0], factors[1], addend);
}

int builder_add(Builder *builder, int a, int b)
{
    if (a == VALUE_ZERO || b == VALUE_ZERO)
        return a == VALUE_ZERO ? b : a;
    const int addends[] = {a, b};
    for (int first = 0; first < 2; first++) {
        if (made_by(builder, addends[first], OP_MULTIPLY))
            return fuse(builder, addends[first], addends[!first]);
    }
    for (int first = 0; first < 2; first++) {
        const Operation *sum = made_by(builder, addends[first], OP_FMA);
        if (sum && made_by(builder, sum->operands[2], OP_MULTIPLY))
            return fuse(builder, addends[first], fuse(builder, sum->operands[2], addends[!first]));
    }
    return builder_make(builder, OP_ADD, a, b, 0);
}

int builder_subtract(Builder *builder, int a, int b)
{
    return builder_add(builder, a, builder_negate(builder, b));
}

bool *builder_needs(const Builder *builder, const int *values, int count,
                    bool (*is_leaf)(const Builder *, int value, const void *context),
                    const void *context)
{
    bool *needed = xcalloc((size_t)builder->length, sizeof *needed);
    for (int index = 0; index < count; index++)
        needed[values[index]] = true;
    for (int value = builder->length - 1; value >= 0; value--) {
        const Operation *operation = &builder->operations[value];
        if (!needed[value] || (is_leaf && is_leaf(builder, value, context)))
            continue;
        for (int operand = 0; operand < operation_arity(operation->kind); operand++)
            needed[operation->operands[operand]] = true;
    }
    return needed;
}
