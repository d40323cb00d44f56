#include "formula/derivative.h"

#include "base/memory.h"

#include <stdlib.h>

Direction direction_along(Builder *builder, int input)
{
    Direction direction = {0};
    direction.of_input[input] = builder_constant(builder, 1);
    return direction;
}

/* a b + c d */
static int two_products(Builder *builder, int a, int b, int c, int d)
{
    int first = builder_multiply(builder, a, b);
    return builder_add(builder, first, builder_multiply(builder, c, d));
}

/* The derivative of atan2(y, x). One factor of each product is scaled, so that none overflows. */
static int angle_derivative(Builder *builder, int y, int x, int dy, int dx)
{
    int unit = builder_make(builder, OP_SCALE, x, y, 0);
    int scaled_x = builder_multiply(builder, x, unit);
    int scaled_y = builder_multiply(builder, y, unit);
    int numerator = two_products(builder, dy, scaled_x, builder_negate(builder, dx), scaled_y);
    return builder_divide(builder, numerator, two_products(builder, y, scaled_y, x, scaled_x));
}

static int product_derivative(Builder *builder, int a, int b, int da, int db)
{
    return a == b ? builder_multiply(builder, builder_scale(builder, a, 2), da)
                  : two_products(builder, da, b, a, db);
}

/* From those of the values before it. */
static int derivative_of(Builder *builder, int value, const int *derivatives)
{
    static const OperationKind differentiated[] = {
        [OP_SIN] = OP_COS, [OP_COS] = OP_SIN, [OP_SINH] = OP_COSH, [OP_COSH] = OP_SINH};
    Operation operation = builder->operations[value];
    int a = operation.operands[0];
    int b = operation.operands[1];
    int da = derivatives[a];
    int db = derivatives[b];
    int dc = derivatives[operation.operands[2]];
    if (da == VALUE_ZERO && db == VALUE_ZERO && dc == VALUE_ZERO)
        return VALUE_ZERO;
    switch (operation.kind) {
    case OP_SIDE:
    case OP_SCALE:
        return VALUE_ZERO;
    case OP_ROUNDED:
    case OP_SATURATE:
        return da;
    case OP_NEGATE:
        return builder_negate(builder, da);
    case OP_ABS:
        return builder_if_negative(builder, a, builder_negate(builder, da), da);
    case OP_SQRT:
        return builder_divide(builder, da, builder_add(builder, value, value));
    case OP_EXP:
        return builder_multiply(builder, value, da);
    case OP_LOG:
        return builder_divide(builder, da, a);
    case OP_ADD:
        return builder_add(builder, da, db);
    case OP_MULTIPLY:
        return product_derivative(builder, a, b, da, db);
    case OP_FMA:
        return builder_add(builder, product_derivative(builder, a, b, da, db), dc);
    case OP_IF_NEGATIVE:
        return builder_if_negative(builder, a, db, dc);
    case OP_FLIP:
        return builder_make(builder, OP_FLIP, da, b, 0);
    case OP_MAX:
        return builder_if_negative(builder, builder_subtract(builder, a, b), db, da);
    case OP_DIVIDE:
        da = builder_subtract(builder, da, builder_multiply(builder, db, value));
        return builder_divide(builder, da, b);
    case OP_ATAN2:
        return angle_derivative(builder, a, b, da, db);
    default:
        da = operation.kind == OP_COS ? builder_negate(builder, da) : da;
        return builder_multiply(builder, da,
                                builder_unary(builder, differentiated[operation.kind], a));
    }
}

void differentiate(Builder *builder, Direction direction, const int *values, int count,
                   int *derivatives)
{
    int length = builder->length;
    bool *needed = builder_needs(builder, values, count, NULL, NULL);
    int *all = xcalloc((size_t)length, sizeof *all);
    for (int value = 0; value < length; value++) {
        if (!needed[value])
            continue;
        const Operation *operation = &builder->operations[value];
        all[value] = operation->kind == OP_INPUT ? direction.of_input[operation->index]
                                                 : derivative_of(builder, value, all);
    }
    for (int index = 0; index < count; index++)
        derivatives[index] = all[values[index]];
    free(all);
    free(needed);
}
