/* What the kernels know of a formula other than z^2 + c. The compiler (src/formula) makes a tape of
 * each of its forms: a straight line of operations on real numbers. The CPU interprets tapes, and a
 * GPU gets them as code. */
#ifndef KERNELS_INTERFACE_FORMULA_H
#define KERNELS_INTERFACE_FORMULA_H

#include "kernels/math/dialect.h"

/* By the number of their operands. */
typedef enum {
    OP_CONSTANT,
    OP_INPUT,
    OP_UNIFORM, /* from memory, and the same for all pixels at all steps */
    OP_POINT,   /* from the pixel's point on the reference orbit */
    OP_SYMBOL,  /* an exact number such as a parameter; no kernel's tape has one */

    OP_ROUNDED,   /* a, from long arithmetic; no kernel's tape has one */
    OP_NORMALISE, /* no tape has one: it follows those operations that ask for it, in floatexp */
    OP_NEGATE,
    OP_SATURATE, /* limits an exponential's argument, so that 1/sin(z) is 0 far out and not NaN */
    OP_ABS,
    OP_SIDE, /* a < 0 ? -1 : 1, where that chooses a branch of the formula */
    OP_SQRT,
    OP_EXP,
    OP_LOG,
    OP_SIN,
    OP_COS,
    OP_SINH,
    OP_COSH,

    OP_ADD,
    OP_MULTIPLY,
    OP_SCALE, /* the power of two that brings the larger of |a| and |b| near 1 */
    OP_FLIP,  /* -a if b has the sign bit, and else a */
    OP_MAX,
    OP_DIVIDE,
    OP_ATAN2,

    OP_FMA,
    OP_IF_NEGATIVE, /* a < 0 ? b : c */
} OperationKind;

/* Those that a kernel computes from operands. */
/* clang-format off */
#define FOR_EACH_OPERATION(X)                                                             \
    X(OP_NORMALISE) X(OP_NEGATE) X(OP_SATURATE) X(OP_ABS) X(OP_SIDE) X(OP_SQRT) X(OP_EXP) \
    X(OP_LOG) X(OP_SIN) X(OP_COS) X(OP_SINH) X(OP_COSH) X(OP_ADD) X(OP_MULTIPLY)          \
    X(OP_SCALE) X(OP_FLIP) X(OP_MAX) X(OP_DIVIDE) X(OP_ATAN2) X(OP_FMA) X(OP_IF_NEGATIVE)
/* clang-format on */

/* A step takes z, a second variable w such as zprev, and c, and gives the next z and w. Perturbed,
 * it takes and gives their differences from the reference. Derivatives follow in the same order:
 * first by a pixel across, and then by one up. */
enum {
    STATE_NUMBERS = 4,
    VARIABLE_NUMBERS = STATE_NUMBERS + 2,

    INPUT_REFERENCE = 0, /* Z, which the kernel has loaded already */
    INPUT_Z = 2,
    INPUT_W = 4,
    INPUT_C = 6,
    TAPE_INPUTS = INPUT_Z + 3 * VARIABLE_NUMBERS,

    OUTPUT_CROSSED = 0, /* negative if the pixel takes another branch than the reference */
    OUTPUT_Z = 1,
    OUTPUT_W = 3,
    TAPE_OUTPUTS = OUTPUT_Z + 3 * STATE_NUMBERS,
};

/* Where a kernel takes a step. Each has the code of its own tapes. */
typedef enum {
    FORM_START, /* directly, from c to the first z */
    FORM_DIRECT,
    FORM_UNCHECKED, /* the same, in blocks with no test, if escape is final */
    FORM_PROBE,     /* the same, from beside the orbit, to see whether it attracts */
    FORM_NATIVE,    /* perturbed, in plain floats */
    FORM_FLOATEXP,  /* perturbed, the start too */
    FORM_FAR,       /* directly and in floatexp, for an unbounded orbit that plain floats lose */
} TapeForm;

/* A hybrid takes its formulas in turn, one in each phase. */
enum {
    PHASE_OF_START = -1, /* the step from c to the first z, in the parameter plane */
    MAX_PHASES = 32,
};

/* On a GPU these are constants of the compiled kernel, so that it pays only for what it uses. */
typedef struct {
    int phases;
    int has_w;
    int converges;        /* an orbit also ends when z moves by less than the tolerance */
    int tests_attraction; /* but not beside a fixed point that repels */
    /* The smooth count comes from the last two steps: it converges, or z grows at no fixed power,
     * as in a linear formula or a hybrid of different degrees. */
    int keeps_move;
    int escape_is_final; /* no orbit comes back, so blocks of steps need no test */
    /* Only 0 is a critical point, as for z^n + c and the ships. A perturbed pixel then rebases
     * there, and never goes on by direct iteration. */
    int centred;
    int mirrors; /* it is not holomorphic, so a BLA has terms in conj(delta) */
    /* Infinity repels, as in Newton's method, and no orbit escapes. The slice's escape_norm then
     * bounds the z of which plain floats can take a step. */
    int unbounded;
    int pole_at_zero; /* of an unbounded formula; a tiny z then keeps all its digits in a step */
} FormulaTraits;

KERNEL_FN FormulaTraits quadratic_traits(void)
{
    FormulaTraits traits = {1, false, false, false, false, true, true, false, false, false};
    return traits;
}

KERNEL_FN int next_phase(int phase, FormulaTraits traits)
{
    return phase + 1 < traits.phases ? phase + 1 : 0;
}

/* The least number of whole rounds of the phases that has this many steps. */
KERNEL_FN int whole_rounds(int steps, FormulaTraits traits)
{
    return traits.phases > 1 ? (steps + traits.phases - 1) / traits.phases * traits.phases : steps;
}

#endif
