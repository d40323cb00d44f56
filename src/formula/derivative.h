/* Forward-mode differentiation of a builder's values. */
#ifndef FORMULA_DERIVATIVE_H
#define FORMULA_DERIVATIVE_H

#include "formula/builder.h"

/* The derivative of each input, as a value. Zero has none. */
typedef struct {
    int of_input[INPUT_COUNT];
} Direction;

/* Along one input alone. */
Direction direction_along(Builder *builder, int input);

/* `derivatives` may be `values`. */
void differentiate(Builder *builder, Direction direction, const int *values, int count,
                   int *derivatives);

#endif
