#include "formula/emit.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* In hexadecimal with no point, which is exact, and the same in every locale. */
static void emit_constant(Text *text, double value, bool floatexp)
{
    int exponent = 0;
    double mantissa = ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    text_add(text, "%s(real_all(%sLITERAL(0x%" PRIx64 "p%d)))",
             floatexp ? "real_exp_from_plain" : "", value < 0 ? "-" : "", (uint64_t)mantissa,
             exponent - DBL_MANT_DIG);
}

void emit_tape(Text *text, const Tape *tape, bool floatexp)
{
    const char *suffix = floatexp ? "_floatexp" : "";
    for (int index = 0; index < tape->length; index++) {
        const Operation *operation = &tape->operations[index];
        const int *from = operation->operands;
        text_add(text, "%s v%d = ", floatexp ? "RealExp" : "real", index);
        if (operation->kind == OP_CONSTANT)
            emit_constant(text, operation->value, floatexp);
        else if (operation->kind == OP_INPUT)
            text_add(text, "inputs[%d]", operation->index);
        else if (operation_arity(operation->kind) == 0)
            text_add(text, "tape_load%s(%d, memory, %d)", suffix, operation->kind,
                     operation->index);
        else
            text_add(text, "eval_%s_%s(v%d, v%d, v%d)", floatexp ? "floatexp" : "plain",
                     operation_name(operation->kind), from[0], from[1], from[2]);
        text_add(text, ";\n");
        if (floatexp && operation->normalises)
            text_add(text, "v%d = real_exp_normal(v%d);\n", index, index);
    }
    for (int output = 0; output < tape->output_count; output++)
        text_add(text, "outputs[%d] = v%d;\n", output, tape->outputs[output]);
}
