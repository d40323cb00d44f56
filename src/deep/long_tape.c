#include "deep/long_tape.h"

#include "base/memory.h"
#include "base/util.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_ANGLE_EXPONENT = 1 << 12, /* a larger angle would take long to reduce, and means nothing */
};

void long_state_init(LongState *state)
{
    for (int number = 0; number < VARIABLE_NUMBERS; number++) {
        mpfr_init2(state->numbers[number], DBL_MANT_DIG);
        mpfr_set_zero(state->numbers[number], 1);
    }
}

void long_state_destroy(LongState *state)
{
    for (int number = 0; number < VARIABLE_NUMBERS; number++)
        mpfr_clear(state->numbers[number]);
}

static void copy_exactly(mpfr_t to, const mpfr_t from)
{
    mpfr_set_prec(to, mpfr_get_prec(from));
    mpfr_set(to, from, MPFR_RNDN);
}

void long_state_copy(LongState *to, const LongState *from)
{
    for (int number = 0; number < STATE_NUMBERS; number++)
        copy_exactly(to->numbers[number], from->numbers[number]);
}

void long_state_trim(LongState *state)
{
    for (int index = 0; index < VARIABLE_NUMBERS; index++) {
        mpfr_ptr number = state->numbers[index];
        mpfr_prec_round(number, (long)i64_max(mpfr_min_prec(number), DBL_MANT_DIG), MPFR_RNDN);
    }
}

bool long_state_is_short(const LongState *state, long bits)
{
    bool is_short = true;
    for (int number = 0; number < VARIABLE_NUMBERS; number++)
        is_short = is_short && mpfr_min_prec(state->numbers[number]) <= bits;
    return is_short;
}

void long_state_set(LongState *state, int variable, const Point *point, long bits)
{
    for (int part = 0; part < 2; part++) {
        mpfr_set_prec(state->numbers[variable + part], bits);
        decimal_to_mpfr(state->numbers[variable + part], part ? &point->im : &point->re);
    }
}

void long_state_add(LongState *state, int variable, ComplexExp amount, long bits)
{
    const long whole_bits = 32;
    MPFR_DECL_INIT(addend, DBL_MANT_DIG);
    for (int part = 0; part < 2; part++) {
        mpfr_ptr number = state->numbers[variable + part];
        mpfr_set_d(addend, part ? amount.mantissa.im : amount.mantissa.re, MPFR_RNDN);
        mpfr_mul_2si(addend, addend, amount.exponent, MPFR_RNDN);
        if (mpfr_get_prec(number) < bits + whole_bits)
            mpfr_prec_round(number, bits + whole_bits, MPFR_RNDN);
        mpfr_add(number, number, addend, MPFR_RNDN);
    }
}

RealExp real_exp_of_long(const mpfr_t number)
{
    long exponent = 0;
    double mantissa = mpfr_get_d_2exp(&exponent, number, MPFR_RNDN);
    return real_exp_from(mantissa, isfinite(mantissa)
                                       ? (int)clamp((double)exponent, FLOATEXP_ZERO, -FLOATEXP_ZERO)
                                       : 0);
}

ComplexExp long_state_value(const LongState *state, int variable)
{
    RealExp re = real_exp_of_long(state->numbers[variable]);
    return floatexp_of_parts(re, real_exp_of_long(state->numbers[variable + 1]));
}

ComplexExp long_state_apart(const LongState *a, const LongState *b)
{
    MPFR_DECL_INIT(difference, DBL_MANT_DIG);
    RealExp parts[2];
    for (int part = 0; part < 2; part++) {
        mpfr_sub(difference, a->numbers[LONG_Z + part], b->numbers[LONG_Z + part], MPFR_RNDN);
        parts[part] = real_exp_of_long(difference);
    }
    return floatexp_of_parts(parts[0], parts[1]);
}

static bool is_fixed(const Operation *operation)
{
    return operation->depends < DEPENDS_ON_ORBIT;
}

void long_tape_init(LongTape *run, const Tape *tape, const Dynamics *dynamics)
{
    *run = (LongTape){tape, dynamics, .count = tape->slot_count};
    for (int index = 0; index < tape->length; index++)
        run->count += is_fixed(&tape->operations[index]);
    run->numbers = xmalloc((size_t)run->count * sizeof *run->numbers);
    run->values = xcalloc((size_t)tape->length, sizeof(mpfr_srcptr));
    for (int number = 0; number < run->count; number++)
        mpfr_init2(run->numbers[number], DBL_MANT_DIG);
    mpfr_init2(run->partner, DBL_MANT_DIG);
}

void long_tape_destroy(LongTape *run)
{
    if (!run->numbers)
        return;
    for (int number = 0; number < run->count; number++)
        mpfr_clear(run->numbers[number]);
    mpfr_clear(run->partner);
    free(run->numbers);
    free((void *)run->values);
}

/* mpfr_sinh_cosh works with as many more bits as a small number has leading zeros. */
static int sinh_cosh(mpfr_ptr sine, mpfr_ptr cosine, mpfr_srcptr a, mpfr_rnd_t rounding)
{
    if (!mpfr_regular_p(a) || mpfr_get_exp(a) > -mpfr_get_prec(sine))
        return mpfr_sinh_cosh(sine, cosine, a, rounding);
    mpfr_sinh(sine, a, rounding);
    return mpfr_cosh(cosine, a, rounding);
}

/* A sine comes with its cosine at no cost, and a tape mostly wants both. `partner_of` is the
 * operation whose partner is at hand. */
static void circular(LongTape *run, mpfr_t to, const Operation *operation,
                     const Operation **partner_of)
{
    mpfr_srcptr a = run->values[operation->operands[0]];
    int kind = operation->kind;
    bool is_sine = kind == OP_SIN || kind == OP_SINH;
    const Operation *last = *partner_of;
    if (last && last->operands[0] == operation->operands[0] &&
        last->kind == kind + (is_sine ? 1 : -1)) {
        mpfr_set(to, run->partner, MPFR_RNDN);
        return;
    }
    *partner_of = operation;
    mpfr_set_prec(run->partner, mpfr_get_prec(to));
    mpfr_t argument; /* since `to` may be its slot */
    mpfr_init2(argument, mpfr_get_prec(a));
    if (!mpfr_regular_p(a) || mpfr_get_exp(a) < MAX_ANGLE_EXPONENT)
        mpfr_set(argument, a, MPFR_RNDN);
    (kind >= OP_SINH ? sinh_cosh : mpfr_sin_cos)(is_sine ? to : run->partner,
                                                 is_sine ? run->partner : to, argument, MPFR_RNDN);
    mpfr_clear(argument);
}

static bool is_negative(const mpfr_t number)
{
    return !mpfr_nan_p(number) && mpfr_sgn(number) < 0;
}

/* As in the kernels, a y of -0 counts as 0. */
static void angle_of(mpfr_t to, const mpfr_t y, const mpfr_t x)
{
    if (!mpfr_zero_p(y))
        mpfr_atan2(to, y, x, MPFR_RNDN);
    else if (is_negative(x))
        mpfr_const_pi(to, MPFR_RNDN);
    else
        mpfr_set_zero(to, 1);
}

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): MPFR's macros branch */
static void compute(const LongTape *run, mpfr_t to, const Operation *operation, uint64_t flips)
{
    static int (*const unary[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
        [OP_ROUNDED] = mpfr_set, [OP_NEGATE] = mpfr_neg, [OP_SATURATE] = mpfr_set,
        [OP_ABS] = mpfr_abs,     [OP_SQRT] = mpfr_sqrt,  [OP_EXP] = mpfr_exp,
        [OP_LOG] = mpfr_log};
    mpfr_srcptr a = run->values[operation->operands[0]];
    mpfr_srcptr b = run->values[operation->operands[1]];
    mpfr_srcptr c = run->values[operation->operands[2]];
    switch (operation->kind) {
    case OP_CONSTANT:
    case OP_SCALE:
        mpfr_set_prec(to, is_fixed(operation) ? DBL_MANT_DIG : mpfr_get_prec(to));
        mpfr_set_d(to, operation->kind == OP_SCALE ? 1 : operation->value, MPFR_RNDN);
        break;
    case OP_SYMBOL:
        dynamics_symbol(run->dynamics, operation->index, to);
        break;
    case OP_SIDE: {
        bool flipped = !is_fixed(operation) && operation->index < MAX_BRANCHES &&
                       flips >> operation->index & 1;
        mpfr_set_si(to, is_negative(a) != flipped ? -1 : 1, MPFR_RNDN);
        break;
    }
    case OP_ADD:
        mpfr_add(to, a, b, MPFR_RNDN);
        break;
    case OP_MULTIPLY:
        mpfr_mul(to, a, b, MPFR_RNDN);
        break;
    case OP_DIVIDE:
        mpfr_div(to, a, b, MPFR_RNDN);
        break;
    case OP_ATAN2:
        angle_of(to, a, b);
        break;
    case OP_FMA:
        mpfr_fma(to, a, b, c, MPFR_RNDN);
        break;
    case OP_IF_NEGATIVE:
        mpfr_set(to, is_negative(a) ? b : c, MPFR_RNDN);
        break;
    default:
        unary[operation->kind](to, a, MPFR_RNDN);
    }
}

void long_tape_run(LongTape *run, const LongState *state, long bits, uint64_t flips)
{
    const Tape *tape = run->tape;
    bool renews = bits > run->fixed_bits;
    run->fixed_bits = renews ? bits + bits / 8 : run->fixed_bits;
    for (int slot = TAPE_INPUTS; bits != run->bits && slot < tape->slot_count; slot++)
        mpfr_set_prec(run->numbers[slot], bits);
    run->bits = bits;
    const Operation *partner_of = NULL;
    for (int index = 0, fixed = tape->slot_count; index < tape->length; index++) {
        const Operation *operation = &tape->operations[index];
        if (operation->kind == OP_INPUT) {
            run->values[index] = state->numbers[operation->index - INPUT_LONG_Z];
            continue;
        }
        mpfr_ptr to = run->numbers[is_fixed(operation) ? fixed++ : operation->slot];
        run->values[index] = to;
        if (is_fixed(operation) && !renews)
            continue;
        if (is_fixed(operation))
            mpfr_set_prec(to, run->fixed_bits);
        if (operation->kind >= OP_SIN && operation->kind <= OP_COSH)
            circular(run, to, operation, &partner_of);
        else
            compute(run, to, operation, flips);
    }
}

void long_tape_next_state(const LongTape *run, LongState *to)
{
    for (int number = 0; number < STATE_NUMBERS; number++)
        copy_exactly(to->numbers[number], long_tape_output(run, number));
}
