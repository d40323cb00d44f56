/* Two different polynomials of low degree almost never agree at a point with many random digits.
 * So the tapes are run in exact fractions, at such a point in each quadrant of z and of c. */
#include "formula/match_builtin.h"

#include "base/memory.h"

#include <gmp.h>
#include <stdlib.h>

enum {
    MAX_DEGREE = 32, /* keeps the fractions short */
    MAX_LENGTH = 512,
    QUADRANTS = 16,
};

bool tape_is_piecewise_polynomial(const Tape *tape)
{
    int degrees[MAX_LENGTH] = {0};
    bool is_sum[MAX_LENGTH] = {false}; /* so its sign may change inside a quadrant */
    for (int value = 0; value < tape->length && value < MAX_LENGTH; value++) {
        const Operation *operation = &tape->operations[value];
        const int *from = operation->operands;
        int kind = operation->kind;
        bool multiplies = kind == OP_MULTIPLY || kind == OP_FMA;
        degrees[value] = kind == OP_INPUT;
        for (int operand = 0; operand < operation_arity(kind); operand++) {
            degrees[value] = multiplies && operand == 1
                                 ? degrees[value] + degrees[from[1]]
                                 : int_max(degrees[value], degrees[from[operand]]);
            is_sum[value] |= is_sum[from[operand]] || kind == OP_ADD || kind == OP_FMA;
        }
        const Operation *divisor = &tape->operations[from[1]];
        bool allowed = multiplies || kind <= OP_INPUT || kind == OP_NEGATE || kind == OP_ADD ||
                       (kind == OP_ABS && !is_sum[value]) ||
                       (kind == OP_DIVIDE && divisor->kind == OP_CONSTANT && divisor->value != 0);
        if (!allowed || degrees[value] > MAX_DEGREE)
            return false;
    }
    return tape->length <= MAX_LENGTH;
}

static void eval_op_exactly(mpq_t result, const Operation *operation, mpq_t *values)
{
    const int *from = operation->operands;
    switch (operation->kind) {
    case OP_CONSTANT:
        mpq_set_d(result, operation->value);
        break;
    case OP_NEGATE:
        mpq_neg(result, values[from[0]]);
        break;
    case OP_ABS:
        mpq_abs(result, values[from[0]]);
        break;
    case OP_ADD:
        mpq_add(result, values[from[0]], values[from[1]]);
        break;
    case OP_DIVIDE:
        mpq_div(result, values[from[0]], values[from[1]]);
        break;
    default:
        mpq_mul(result, values[from[0]], values[from[1]]);
        if (operation->kind == OP_FMA)
            mpq_add(result, result, values[from[2]]);
    }
}

static double input_in(int quadrant, int input)
{
    int part = input < INPUT_C ? input - INPUT_Z : input - INPUT_C + 2;
    uint64_t digits = (uint64_t)(4 * quadrant + part + 1) * 0x9e3779b97f4a7c15U;
    digits = (digits ^ digits >> 31) * 0xd6e8feb86659fd93U >> 11;
    return (double)digits * (quadrant >> part & 1 ? -1 : 1);
}

static void run_exactly(const Tape *tape, int quadrant, mpq_t *result)
{
    mpq_t *values = xmalloc((size_t)tape->length * sizeof *values);
    for (int value = 0; value < tape->length; value++) {
        const Operation *operation = &tape->operations[value];
        mpq_init(values[value]);
        if (operation->kind == OP_INPUT)
            mpq_set_d(values[value], input_in(quadrant, operation->index));
        else
            eval_op_exactly(values[value], operation, values);
    }
    for (int part = 0; part < 2; part++)
        mpq_set(result[part], values[tape->outputs[OUTPUT_Z + part]]);
    for (int value = 0; value < tape->length; value++)
        mpq_clear(values[value]);
    free(values);
}

bool tapes_agree(const Tape *a, const Tape *b)
{
    bool agree = true;
    mpq_t results[4];
    mpq_inits(results[0], results[1], results[2], results[3], NULL);
    for (int quadrant = 0; agree && quadrant < QUADRANTS; quadrant++) {
        run_exactly(a, quadrant, results);
        run_exactly(b, quadrant, results + 2);
        agree = mpq_equal(results[0], results[2]) && mpq_equal(results[1], results[3]);
    }
    mpq_clears(results[0], results[1], results[2], results[3], NULL);
    return agree;
}
