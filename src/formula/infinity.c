#include "formula/infinity.h"

#include "base/memory.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SOME_C[][2] = {{0.3, 0.4}, {0.01, -0.02}};

/* Replaces z by that after a round of the phases, in fp64. */
static void run_round(const Program *program, double *z, const double *c)
{
    double inputs[TAPE_INPUTS] = {[INPUT_Z] = z[0], z[1], [INPUT_C] = c[0], c[1]};
    for (int phase = 0; phase < program->traits.phases; phase++) {
        const Tape *tape = &program->direct[0][line_of_phase(&program->parsed, phase)];
        double *values = xmalloc((size_t)tape->length * sizeof *values);
        tape_run(tape, inputs, NULL, values);
        for (int number = 0; number < STATE_NUMBERS; number++)
            inputs[INPUT_Z + number] = values[tape->outputs[OUTPUT_Z + number]];
        free(values);
    }
    memcpy(z, inputs + INPUT_Z, 2 * sizeof *z);
}

/* Of |z|, in a round from this modulus. */
static double growth_at(const Program *program, double modulus, const double *c)
{
    double z[] = {0.8 * modulus, 0.6 * modulus};
    run_round(program, z, c);
    return hypot(z[0], z[1]) / modulus;
}

bool infinity_attracts(const Program *program)
{
    return !(growth_at(program, 1e5, SOME_C[0]) <= 1.001 ||
             growth_at(program, 1e5, SOME_C[1]) < 0.999);
}

bool is_linear_at_infinity(const Program *program)
{
    const ParsedFormula *parsed = &program->parsed;
    const int min_range = 20;
    const Node *step = &parsed->graph.nodes[parsed->lines[1].z];
    return parsed->phases == 1 && !parsed->has_w && step->degree == 1 &&
           (step->uses & (USES_DIVISION | USES_FUNCTION | USES_CONJUGATE)) == USES_DIVISION &&
           plain_range(program, 64) >= min_range;
}

bool infinity_repels(const Program *program, const double *c)
{
    const int max_octaves = 50;
    if (!is_linear_at_infinity(program))
        return false;
    double far = ldexp(1, int_min(plain_range(program, 64), max_octaves));
    double growth = growth_at(program, far, c ? c : SOME_C[0]);
    return growth > 0.001 && growth < 0.999 &&
           fabs(growth_at(program, far / 2, c ? c : SOME_C[1]) - growth) < 1e-4;
}

/* Near 0 a node is z to the power `orders`, as far out it is z to its degree. */
double inner_degree(const Program *program)
{
    const Graph *graph = &program->parsed.graph;
    double *orders = xcalloc((size_t)graph->length, sizeof *orders);
    double most = 1;
    for (int index = 0; index < graph->length; index++) {
        const Node *node = &graph->nodes[index];
        double a = orders[node->operands[0]], b = orders[node->operands[1]];
        orders[index] = node->kind == NODE_Z          ? 1
                        : node->kind == NODE_MULTIPLY ? a + b
                        : node->kind == NODE_DIVIDE   ? a - b
                        : node->kind == NODE_ADD      ? fmin(a, b)
                                                      : a;
        most = fmax(most, fmax(fabs(orders[index]), fabs(node->degree)));
    }
    free(orders);
    return most;
}

/* The rest of the exponent's range is for the constants. A norm squares z. */
int plain_range(const Program *program, int bits)
{
    return (int)((bits == 32 ? 100 : 900) / fmax(inner_degree(program), 2));
}

bool has_pole_at_zero(const Program *program)
{
    const int max_octaves = 70; /* a sum with 1 then loses all of z */
    double zero[] = {0, 0};
    double tiny[] = {ldexp(1, -int_min(plain_range(program, 64), max_octaves)), 0};
    run_round(program, zero, SOME_C[0]);
    run_round(program, tiny, SOME_C[0]);
    return !isfinite(zero[0]) && isfinite(tiny[0]) && hypot(tiny[0], tiny[1]) > 1;
}
