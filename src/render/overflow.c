/* The formula is evaluated twice in long double: as it is, and with every value held to the range
 * of the kernel's type. Rounding is the same in both, so any difference comes from the range. */
#include "render/overflow.h"

#include "base/memory.h"
#include "base/util.h"
#include "deep/map.h"
#include "kernels/math/eval_op.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    DIRECTIONS = 7, /* on each circle; the circles are turned against each other */
};

typedef struct {
    long double smallest, largest, exp_argument;
} Range;

static const Range UNLIMITED = {0, INFINITY, INFINITY};

static long double apply(const Operation *operation, const long double *values, const Range *range)
{
    static long double (*const functions[])(long double) = {
        [OP_ABS] = fabsl, [OP_SQRT] = sqrtl, [OP_EXP] = expl,  [OP_SIN] = sinl,
        [OP_COS] = cosl,  [OP_SINH] = sinhl, [OP_COSH] = coshl};
    long double a = values[operation->operands[0]];
    long double b = values[operation->operands[1]];
    long double c = values[operation->operands[2]];
    switch (operation->kind) {
    case OP_CONSTANT:
    case OP_UNIFORM:
        return operation->value;
    case OP_SIDE:
        return a < 0 ? -1 : 1;
    case OP_NEGATE:
        return -a;
    case OP_SATURATE:
        return fabsl(a) > range->exp_argument ? copysignl(range->exp_argument, a) : a;
    case OP_ADD:
        return a + b;
    case OP_MULTIPLY:
        return a * b;
    case OP_SCALE:
        return fminl(fmaxl(1 / fmaxl(fabsl(a), fabsl(b)), range->smallest), range->largest);
    case OP_DIVIDE:
        return a / b;
    case OP_ATAN2:
        return atan2l(a, b);
    case OP_FMA:
        return a * b + c;
    case OP_IF_NEGATIVE:
        return a < 0 ? b : c;
    case OP_LOG:
        return a == 0 ? -1e10L : logl(a);
    default:
        return functions[operation->kind](a);
    }
}

/* Returns whether the range has changed any value. */
static bool run(const Tape *tape, Complex z, Complex c, const Range *range, long double *values,
                long double *next)
{
    const double inputs[] = {
        [INPUT_Z] = z.re, z.im, [INPUT_W] = z.im, z.re, [INPUT_C] = c.re, c.im};
    bool changed = false;
    for (int index = 0; index < tape->length; index++) {
        const Operation *operation = &tape->operations[index];
        long double value = operation->kind == OP_INPUT ? inputs[operation->index]
                                                        : apply(operation, values, range);
        long double size = fabsl(value);
        long double held = size > range->largest    ? value * INFINITY
                           : size < range->smallest ? 0
                                                    : value;
        changed |= held != value || (operation->kind == OP_SATURATE && size == range->exp_argument);
        values[index] = held;
    }
    next[0] = values[tape->outputs[OUTPUT_Z]];
    next[1] = values[tape->outputs[OUTPUT_Z + 1]];
    return changed;
}

static bool step_is_wrong(const Tape *tape, Complex z, Complex c, const Range *range,
                          double escape_radius, long double *values)
{
    const long double tolerance = 0x1p-20L;
    long double held[2], exact[2];
    if (!run(tape, z, c, range, values, held))
        return false;
    run(tape, z, c, &UNLIMITED, values, exact);
    long double size = hypotl(exact[0], exact[1]);
    if (!isfinite(size))
        return false; /* not even long double can tell */
    if (size > escape_radius)
        return hypotl(held[0], held[1]) <= escape_radius;
    return !(hypotl(held[0] - exact[0], held[1] - exact[1]) <= tolerance * (1 + size));
}

static bool tape_overflows(const Tape *tape, const Scene *scene, int bits)
{
    const View *view = &scene->view;
    Range range = {bits == 32 ? FLT_MIN : DBL_MIN, bits == 32 ? FLT_MAX : DBL_MAX,
                   MAX_EXP_ARGUMENT(bits)};
    /* The centre is often special, as 0 is, so a point beside it stands for the view's c. */
    Complex c = view->julia
                    ? complex_of_point(&view->c)
                    : complex_add(complex_of_point(&view->center), complex_make(0.01, 0.02));
    const Complex turn = {0.6, 0.8};
    long double *values = xcalloc((size_t)tape->length, sizeof *values);
    bool wrong = false;
    for (Complex z = {scene->escape_radius, 0}; !wrong && complex_norm(z) > 0x1p-10;
         z = complex_scale(z, 0.5)) {
        for (int direction = 0; !wrong && direction < DIRECTIONS; direction++) {
            wrong = step_is_wrong(tape, z, c, &range, scene->escape_radius, values);
            z = complex_multiply(z, turn);
        }
    }
    free(values);
    return wrong;
}

bool formula_overflows(const Scene *scene, const Program *program, int bits)
{
    bool overflows = false;
    for (int line = 1; program && !program->traits.escape_is_final && !program->traits.unbounded &&
                       line < program->parsed.line_count;
         line++)
        overflows = overflows || tape_overflows(&program->direct[0][line], scene, bits);
    return overflows;
}
