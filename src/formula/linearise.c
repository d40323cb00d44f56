#include "formula/linearise.h"

#include "formula/derivative.h"

static void along(Builder *builder, int number, const int *values, int count, int *derivatives)
{
    differentiate(builder, direction_along(builder, INPUT_LONG_Z + number), values, count,
                  derivatives);
}

static int add_size(Builder *builder, int sum, int value)
{
    return builder_add(builder, sum, builder_unary(builder, OP_ABS, value));
}

static void append_all(ValueList *outputs, const int *values, int count)
{
    for (int index = 0; index < count; index++)
        values_append(outputs, values[index]);
}

static void append_series(Builder *builder, const int *by_z, bool wanted, ValueList *outputs)
{
    int term[] = {wanted ? by_z[0] : VALUE_ZERO, wanted ? by_z[1] : VALUE_ZERO};
    int cross[2];
    along(builder, STATE_NUMBERS, term, 2, cross);
    for (int order = 2; order <= 4; order++) {
        along(builder, 0, term, 2, term);
        append_all(outputs, term, 2);
    }
    append_all(outputs, cross, 2);
}

static void append_curvatures(Builder *builder, int (*jacobian)[STATE_NUMBERS], int step,
                              ValueList *outputs)
{
    int sums[3] = {0};
    for (int first = 0; first < VARIABLE_NUMBERS; first += step) {
        for (int second = first; second < VARIABLE_NUMBERS; second += step) {
            int derivatives[STATE_NUMBERS];
            along(builder, second, jacobian[first], STATE_NUMBERS, derivatives);
            int *sum = &sums[(first >= STATE_NUMBERS) + (second >= STATE_NUMBERS)];
            for (int number = 0; number < STATE_NUMBERS; number++)
                *sum = add_size(builder, *sum, derivatives[number]);
        }
    }
    append_all(outputs, sums, 3);
}

static void append_crease(Builder *builder, int test, ValueList *outputs)
{
    int numbers[CREASE_NUMBERS] = {test};
    for (int number = 0; number < VARIABLE_NUMBERS; number++) {
        int derivative = 0;
        along(builder, number, &test, 1, &derivative);
        int *sum = &numbers[1 + (number >= STATE_NUMBERS)];
        *sum = add_size(builder, *sum, derivative);
    }
    append_all(outputs, numbers, CREASE_NUMBERS);
}

void linearise_line(Builder *builder, const PerturbedLine *line, bool holomorphic, bool with_series,
                    ValueList *outputs)
{
    int jacobian[VARIABLE_NUMBERS][STATE_NUMBERS];
    for (int number = 0; number < VARIABLE_NUMBERS; number++) {
        int *column = jacobian[number];
        if (holomorphic && number % 2) { /* i times the column before */
            for (int row = 0; row < STATE_NUMBERS; row += 2) {
                column[row] = builder_negate(builder, jacobian[number - 1][row + 1]);
                column[row + 1] = jacobian[number - 1][row];
            }
        } else {
            along(builder, number, line->reference, STATE_NUMBERS, column);
        }
        append_all(outputs, column, STATE_NUMBERS);
    }
    append_series(builder, jacobian[0], with_series, outputs);
    append_curvatures(builder, jacobian, holomorphic ? 2 : 1, outputs);
    for (int index = 0; index < line->crease_count; index++)
        append_crease(builder, line->creases[index].test, outputs);
}
