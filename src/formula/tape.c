#include "formula/tape.h"

#define REAL_BITS 64
#define WITH_DERIVATIVES 0
#define FAMILY FAMILY_FORMULA
#include "base/hash.h"
#include "kernels/math/eval_op.h"

#include <stdlib.h>

void tape_destroy(Tape *tape)
{
    free(tape->operations);
    free(tape->outputs);
    *tape = (Tape){0};
}

int operation_arity(int kind)
{
    return kind < OP_ROUNDED ? 0 : kind < OP_ADD ? 1 : kind < OP_FMA ? 2 : 3;
}

const char *operation_name(int kind)
{
#define NAME_OF(kind) [kind] = #kind,
    static const char *const names[] = {NAME_OF(OP_UNIFORM) NAME_OF(OP_POINT)
                                            FOR_EACH_OPERATION(NAME_OF)};
    return names[kind];
}

KERNEL_FN double eval_op(int kind, double a, double b, double c)
{
#define PLAIN_CASE(kind) \
    case kind:           \
        return eval_plain_##kind(a, b, c);
    switch (kind) {
        FOR_EACH_OPERATION(PLAIN_CASE)
    default:
        return a; /* OP_ROUNDED */
    }
}

double operation_eval(int kind, double a, double b, double c)
{
    return eval_op(kind, a, b, c);
}

double tape_cost(const Tape *tape)
{
    double cost = 0;
    for (int index = 0; index < tape->length; index++) {
        int kind = tape->operations[index].kind;
        bool is_function = (kind >= OP_SQRT && kind <= OP_COSH) || kind == OP_ATAN2;
        cost += is_function ? 8 : kind == OP_DIVIDE ? 4 : kind < OP_UNIFORM ? 0 : 0.25;
    }
    return cost;
}

uint64_t tape_hash(const Tape *tape, uint64_t hash)
{
    for (int index = 0; index < tape->length; index++) {
        const Operation *operation = &tape->operations[index];
        hash = hash_bytes(hash, operation, offsetof(Operation, depends));
        if (operation->kind == OP_CONSTANT)
            hash = hash_bytes(hash, &operation->value, sizeof operation->value);
    }
    return hash_bytes(hash, tape->outputs, (size_t)tape->output_count * sizeof *tape->outputs);
}

/* Whether the operation's result may be rounded. */
static bool rounds(int kind)
{
    return kind == OP_UNIFORM || (kind > OP_SIDE && kind != OP_SCALE && kind != OP_IF_NEGATIVE);
}

void tape_run(const Tape *tape, const double *inputs, const double *factors, double *values)
{
    for (int index = 0; index < tape->length; index++) {
        const Operation *operation = &tape->operations[index];
        const int *from = operation->operands;
        int kind = operation->kind;
        double value = kind >= OP_ROUNDED
                           ? eval_op(kind, values[from[0]], values[from[1]], values[from[2]])
                       : kind == OP_INPUT || kind == OP_POINT ? inputs[operation->index]
                                                              : operation->value;
        values[index] = factors && rounds(kind) ? value * factors[index] : value;
    }
}
