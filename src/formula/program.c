#include "formula/program.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/util.h"
#include "formula/derivative.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEGREE = 1 << 16,
    MAX_UNROLLED_OPERATIONS = 96, /* of a formula whose steps are taken in blocks */
    MAX_SERIES_OPERATIONS = 48,   /* of a line that is differentiated four times */
};

/* Makes a kernel's two tapes, of which the second has the derivatives too. Returns its length. */
static int extract_kernel_tapes(Builder *builder, int crossed, const int *state, Loads loads,
                                Tape (*tapes)[MAX_LINES], int line)
{
    int outputs[TAPE_OUTPUTS] = {[OUTPUT_CROSSED] = crossed};
    memcpy(outputs + OUTPUT_Z, state, STATE_NUMBERS * sizeof *state);
    tapes[0][line] = tape_extract(builder, outputs, OUTPUT_Z + STATE_NUMBERS, loads);
    for (int derivative = 1; derivative <= 2; derivative++) {
        Direction direction = {0};
        for (int input = INPUT_Z; input < INPUT_Z + VARIABLE_NUMBERS; input++)
            direction.of_input[input] =
                builder_input(builder, input + derivative * VARIABLE_NUMBERS);
        differentiate(builder, direction, state, STATE_NUMBERS,
                      &outputs[OUTPUT_Z + derivative * STATE_NUMBERS]);
    }
    tapes[1][line] = tape_extract(builder, outputs, TAPE_OUTPUTS, loads);
    return tapes[1][line].length;
}

static int extract_direct_tapes(ParsedFormula *parsed, ValueList *uniforms,
                                Tape (*tapes)[MAX_LINES], int line)
{
    Pair z = parsed->graph.nodes[parsed->lines[line].z].direct;
    Pair w = parsed->graph.nodes[parsed->lines[line].w].direct;
    return extract_kernel_tapes(&parsed->graph.builder, VALUE_ZERO, (int[]){z.re, z.im, w.re, w.im},
                                (Loads){.uniforms = uniforms}, tapes, line);
}

static bool compile_direct(Program *program, Error *error)
{
    ParsedFormula *parsed = &program->parsed;
    Builder *builder = &parsed->graph.builder;
    ValueList uniforms = {0};
    int length = 0;
    for (int line = 0; line < parsed->line_count && length <= MAX_DIRECT_OPERATIONS; line++)
        length += extract_direct_tapes(parsed, &uniforms, program->direct, line);
    program->uniform_count = uniforms.count / 2 * 2 + 2;
    program->uniforms = xcalloc((size_t)program->uniform_count, sizeof *program->uniforms);
    for (int index = 0; index < uniforms.count; index++)
        program->uniforms[index] = builder->operations[uniforms.values[index]].value;
    free(uniforms.values);
    return (length <= MAX_DIRECT_OPERATIONS && !builder->full) ||
           REFUSE(error, "column 1: it takes more than %d operations; use fewer functions",
                  MAX_DIRECT_OPERATIONS);
}

/* Whether the step is h(z) + c, where |h(z)| is 1 on the unit circle. As it is centred,
 * h is homogeneous, and so |h(z)| >= |z|^2 outside the circle. */
static bool pushes_outwards(const Tape *tape)
{
    const double c[] = {0.375, -0.625};
    const int directions = 64;
    double values[MAX_UNROLLED_OPERATIONS];
    double inputs[TAPE_INPUTS] = {[INPUT_C] = c[0], c[1]};
    for (int direction = -1; direction < directions; direction++) {
        tape_run(tape, inputs, NULL, values);
        double size = hypot(values[tape->outputs[OUTPUT_Z]] - c[0],
                            values[tape->outputs[OUTPUT_Z + 1]] - c[1]);
        if (fabs(size - (direction >= 0)) > 1e-9)
            return false;
        inputs[INPUT_Z] = cos(direction + 0.5);
        inputs[INPUT_Z + 1] = sin(direction + 0.5);
    }
    return true;
}

static void find_traits(Program *program)
{
    const ParsedFormula *parsed = &program->parsed;
    const Node *nodes = parsed->graph.nodes;
    bool centred = !parsed->has_w && parsed->lines[LINE_OF_START].z == NODE_ZERO;
    int length = 0;
    bool uneven = false;
    for (int line = 1; line < parsed->line_count; line++) {
        program->uses |= nodes[parsed->lines[line].z].uses | nodes[parsed->lines[line].w].uses;
        double degree = nodes[parsed->lines[line].z].degree;
        uneven |= degree < 2 || degree != nodes[parsed->lines[1].z].degree;
        centred &= nodes[parsed->lines[line].z].centred;
        length += program->direct[0][line].length;
    }
    centred &= !(program->uses & (USES_FUNCTION | USES_DIVISION | USES_CANCELLATION));
    bool final = centred && parsed->phases == 1 && parsed->symbol_count == 1 &&
                 length <= MAX_UNROLLED_OPERATIONS && pushes_outwards(&program->direct[0][1]);
    program->traits = (FormulaTraits){
        .phases = parsed->phases,
        .has_w = parsed->has_w,
        .keeps_move = uneven,
        .escape_is_final = final,
        .centred = centred,
        .mirrors =
            ((program->uses | nodes[parsed->lines[LINE_OF_START].z].uses) & USES_CONJUGATE) != 0,
    };
}

/* For a hybrid, the geometric mean. */
static double degree_of(const ParsedFormula *parsed)
{
    double product = 1;
    for (int phase = 0; phase < parsed->phases; phase++) {
        double degree = parsed->graph.nodes[parsed->lines[line_of_phase(parsed, phase)].z].degree;
        product *= degree > 1 ? fmin(degree, MAX_DEGREE) : 1;
    }
    const double grid = 0x1p20; /* so that every platform's pow gives the same */
    return fmax(
        parsed->phases == 1 ? product : round(pow(product, 1.0 / parsed->phases) * grid) / grid, 2);
}

Program *program_compile(const FormulaSource *source, Error *error)
{
    Program *program = xcalloc(1, sizeof *program);
    if (!formula_read(&program->parsed, source, error) || !compile_direct(program, error)) {
        program_destroy(program);
        return NULL;
    }
    find_traits(program);
    program->degree = degree_of(&program->parsed);
    return program;
}

void program_destroy(Program *program)
{
    if (!program)
        return;
    for (int line = 0; line < MAX_LINES; line++) {
        for (int derivatives = 0; derivatives < 2; derivatives++) {
            tape_destroy(&program->direct[derivatives][line]);
            tape_destroy(&program->perturbed[derivatives][line]);
            tape_destroy(&program->far[derivatives][line]);
        }
        tape_destroy(&program->reference[line].exact);
        tape_destroy(&program->reference[line].linear);
        free(program->reference[line].creases);
    }
    tape_destroy(&program->reference_uniforms);
    free(program->uniforms);
    parsed_formula_destroy(&program->parsed);
    free(program);
}

/* The host's tape takes from long arithmetic whatever is computed there anyway. */
static void extract_reference(Program *program, int line, const PerturbedLine *perturbed,
                              const ValueList *point)
{
    Builder *builder = &program->parsed.graph.builder;
    ReferenceLine *reference = &program->reference[line];
    const FormulaTraits *traits = &program->traits;
    reference->has_series = !traits->mirrors && !traits->has_w &&
                            program->direct[0][line].length <= MAX_SERIES_OPERATIONS;
    ValueList linear = {0}, loaded = {0}, exact = {0};
    linearise_line(builder, perturbed, !traits->mirrors, reference->has_series, &linear);
    for (int number = 0; number < STATE_NUMBERS; number++)
        values_append(&exact, perturbed->reference[number]);
    for (int index = 0; index < point->count; index++)
        values_append(&exact, int_max(point->values[index], VALUE_ZERO));
    bool *known = builder_needs(builder, exact.values, exact.count, NULL, NULL);
    reference->linear = tape_extract(builder, linear.values, linear.count,
                                     (Loads){.point = &loaded, .known = known});
    for (int index = 0; index < loaded.count; index++)
        values_append(&exact, loaded.values[index]);
    reference->exact = tape_extract(builder, exact.values, exact.count, (Loads){0});
    reference->kernel_numbers = point->count;
    free(known);
    free(linear.values);
    free(loaded.values);
    free(exact.values);
}

/* Returns the length of its kernel's tape. */
static int perturb_one(Program *program, int line, ValueList *uniforms)
{
    Graph *graph = &program->parsed.graph;
    PerturbedLine perturbed = perturb_line(graph, program->parsed.lines[line]);
    program->reference[line].creases = perturbed.creases;
    program->reference[line].crease_count = perturbed.crease_count;
    ValueList point = {0};
    for (int number = 0; number < 2 * program_critical_pair(program); number++)
        values_append(&point, builder_input(&graph->builder, INPUT_LONG_Z + number));
    for (int part = 0; part < 2 && !program->traits.centred; part++)
        values_append(&point, NO_VALUE);
    int length = extract_kernel_tapes(&graph->builder, perturbed.crossed, perturbed.delta,
                                      (Loads){uniforms, &point, NULL}, program->perturbed, line);
    if (program_runs_line(program, FORM_FAR, true, line))
        extract_direct_tapes(&program->parsed, uniforms, program->far, line);
    program->point_pairs = int_max(program->point_pairs, divide_up(point.count, 2));
    extract_reference(program, line, &perturbed, &point);
    free(point.values);
    return length;
}

bool program_perturb(Program *program, Error *error)
{
    Builder *builder = &program->parsed.graph.builder;
    ValueList uniforms = {0};
    int length = 0;
    bool tried = program->reference[0].exact.length > 0;
    for (int line = 0; !tried && line < program->parsed.line_count; line++) {
        length += perturb_one(program, line, &uniforms);
        if (length > MAX_PERTURBED_OPERATIONS || builder->full ||
            builder->branch_count > MAX_BRANCHES)
            break;
        program->is_perturbed = line == program->parsed.line_count - 1;
    }
    if (!tried)
        program->reference_uniforms =
            tape_extract(builder, uniforms.values, uniforms.count, (Loads){0});
    free(uniforms.values);
    return program->is_perturbed ||
           REFUSE(
               error,
               "the view is past what f64 resolves, and the formula is too long to go deeper: its "
               "perturbed form has over %d operations or %d branches; zoom out, or shorten it",
               MAX_PERTURBED_OPERATIONS, MAX_BRANCHES);
}

Tape program_exact_tape(Program *program, int line, bool derivatives)
{
    Graph *graph = &program->parsed.graph;
    Line next = program->parsed.lines[line];
    Pair *values = graph_lower_reference(graph, next);
    int outputs[STATE_NUMBERS + 2 * VARIABLE_NUMBERS] = {values[next.z].re, values[next.z].im,
                                                         values[next.w].re, values[next.w].im};
    free(values);
    for (int number = 0; derivatives && number < VARIABLE_NUMBERS; number++)
        differentiate(&graph->builder, direction_along(&graph->builder, INPUT_LONG_Z + number),
                      outputs, 2, &outputs[STATE_NUMBERS + 2 * number]);
    return tape_extract(&graph->builder, outputs, derivatives ? LENGTH(outputs) : STATE_NUMBERS,
                        (Loads){0});
}

uint64_t program_hash(const Program *program, bool perturbed, bool with_derivatives)
{
    const ParsedFormula *parsed = &program->parsed;
    uint64_t hash = hash_bytes(HASH_START, &program->traits, sizeof program->traits);
    hash = hash_bytes(hash, parsed->line_of_phase, sizeof parsed->line_of_phase);
    for (int line = 0; line < parsed->line_count; line++) {
        hash = tape_hash(&program->direct[with_derivatives][line], hash);
        hash = perturbed ? tape_hash(&program->perturbed[with_derivatives][line], hash) : hash;
        hash = perturbed ? tape_hash(&program->far[with_derivatives][line], hash) : hash;
    }
    return hash;
}
