#include "deep/reference_step.h"

#include "base/memory.h"
#include "kernels/math/eval_op.h"

#include <stdlib.h>

enum {
    MODERATE_EXPONENT = 48, /* within which doubles can hold a step's derivatives */
    MAX_SKEW = 8, /* octaves; a step that nearly flattens the plane is judged as if it did less */
};

void reference_step_init(ReferenceStep *step, const Dynamics *dynamics)
{
    *step = (ReferenceStep){.dynamics = dynamics};
    const Program *program = dynamics->program;
    int length = 0;
    for (int line = 0; line < program->parsed.line_count; line++) {
        const ReferenceLine *own = &program->reference[line];
        long_tape_init(&step->runs[line], &own->exact, dynamics);
        length = int_max(length, own->exact.output_count + own->linear.output_count +
                                     own->linear.length + program->perturbed[0][line].length);
    }
    step->plain_point = xcalloc((size_t)length, sizeof(double));
    step->plain_values = xcalloc((size_t)length, sizeof(double));
    step->values = xcalloc((size_t)length, sizeof(RealExp));
    step->point = xcalloc((size_t)length, sizeof(RealExp));
    step->linear = xcalloc((size_t)length, sizeof(RealExp));
}

void reference_step_destroy(ReferenceStep *step)
{
    for (int line = 0; line < MAX_LINES; line++)
        long_tape_destroy(&step->runs[line]);
    free(step->plain_point);
    free(step->plain_values);
    free(step->values);
    free(step->point);
    free(step->linear);
}

static RealExp eval_op_floatexp(int kind, RealExp a, RealExp b, RealExp c)
{
#define FLOATEXP_CASE(kind) \
    case kind:              \
        return eval_floatexp_##kind(a, b, c);
    switch (kind) {
        FOR_EACH_OPERATION(FLOATEXP_CASE)
    default:
        return a; /* OP_ROUNDED */
    }
}

static void run_floatexp(const Tape *tape, const RealExp *inputs, const RealExp *point,
                         const RealExp *uniforms, RealExp *values)
{
    for (int index = 0; index < tape->length; index++) {
        const Operation *operation = &tape->operations[index];
        const int *from = operation->operands;
        int kind = operation->kind;
        const RealExp *source = kind == OP_INPUT ? inputs : kind == OP_POINT ? point : uniforms;
        values[index] = kind == OP_CONSTANT ? real_exp_from_plain(operation->value)
                        : kind < OP_ROUNDED ? source[operation->index]
                                            : eval_op_floatexp(kind, values[from[0]],
                                                               values[from[1]], values[from[2]]);
        values[index] = real_exp_normal(values[index]);
    }
}

/* In doubles if they will do, which is several times faster. */
static void linearise(ReferenceStep *step, const RealExp *loaded, int count)
{
    const Tape *tape = &step->line->linear;
    bool moderate = true;
    for (int index = 0; index < count; index++) {
        moderate &= abs(loaded[index].exponent) < MODERATE_EXPONENT || loaded[index].mantissa == 0;
        step->plain_point[index] = real_exp_plain(loaded[index]);
    }
    if (moderate)
        tape_run(tape, step->plain_point, NULL, step->plain_values);
    else
        run_floatexp(tape, loaded, loaded, loaded, step->values);
    for (int output = 0; output < tape->output_count; output++) {
        int value = tape->outputs[output];
        step->linear[output] =
            moderate ? real_exp_from_plain(step->plain_values[value]) : step->values[value];
        step->finite &= isfinite(step->linear[output].mantissa) != 0;
    }
}

static ComplexExp linear_pair(const ReferenceStep *step, int first)
{
    return floatexp_of_parts(step->linear[first], step->linear[first + 1]);
}

/* Of z or w, by z, w or c. */
static Factor jacobian_block(const ReferenceStep *step, int row, int column)
{
    int first = LINEAR_JACOBIAN + 2 * column * STATE_NUMBERS + 2 * row;
    return step->dynamics->program->traits.mirrors
               ? factor_of_columns(linear_pair(step, first),
                                   linear_pair(step, first + STATE_NUMBERS))
               : factor_of(linear_pair(step, first));
}

void reference_step_run(ReferenceStep *step, const LongState *state, int phase, long bits,
                        uint64_t flips)
{
    const Program *program = step->dynamics->program;
    int line = line_of_phase(&program->parsed, phase);
    step->line = &program->reference[line];
    step->run = &step->runs[line];
    long_tape_run(&step->runs[line], state, bits, flips);
    step->finite = true;
    int count = step->line->exact.output_count - STATE_NUMBERS;
    for (int index = 0; index < count; index++) {
        step->point[index] = real_exp_of_long(long_tape_output(step->run, STATE_NUMBERS + index));
        step->finite &= isfinite(step->point[index].mantissa) != 0;
    }
    linearise(step, step->point + step->line->kernel_numbers, count - step->line->kernel_numbers);
    const Factor zero = factor_of(floatexp_zero());
    for (int row = 0; row < 2; row++) {
        bool used = row <= program->traits.has_w;
        step->a[row][0] = used ? jacobian_block(step, row, 0) : zero;
        step->a[row][1] = program->traits.has_w ? jacobian_block(step, row, 1) : zero;
        step->b[row] = used && !step->dynamics->julia ? jacobian_block(step, row, 2) : zero;
    }
}

double reference_step_stretch(const ReferenceStep *step)
{
    double stretch = FLOATEXP_ZERO;
    for (int block = 0; block < (step->dynamics->program->traits.has_w ? 4 : 1); block++)
        stretch = real_max(stretch, factor_stretch(true, step->a[block / 2][block % 2]));
    return stretch;
}

static double linear_size(const ReferenceStep *step, int output)
{
    return real_exp_log2(step->linear[output]);
}

double reference_step_critical_distance(const ReferenceStep *step)
{
    double stretch = reference_step_stretch(step);
    return stretch < FLOATEXP_ZERO / 2.0 ? stretch : stretch - linear_size(step, LINEAR_CURVATURES);
}

/* How far a pixel's state, or else its c, may be from the reference's on one side of the crease. */
static double crease_radius(const ReferenceStep *step, int crease, bool in_c)
{
    int first = LINEAR_CREASES + CREASE_NUMBERS * crease;
    double slope = linear_size(step, first + 1 + in_c);
    bool fixed = slope < FLOATEXP_ZERO / 2.0 || (in_c && step->dynamics->julia);
    return fixed ? -FLOATEXP_ZERO : linear_size(step, first) - slope - CREASE_MARGIN;
}

uint64_t reference_step_branches_near(const ReferenceStep *step, double spread, double c_spread)
{
    uint64_t near = 0;
    for (int crease = 0; crease < step->line->crease_count; crease++) {
        int branch = step->line->creases[crease].branch;
        if (branch >= 0 && (crease_radius(step, crease, false) < spread ||
                            crease_radius(step, crease, true) < c_spread))
            near |= UINT64_C(1) << branch;
    }
    return near;
}

/* f(Z + delta) - f(Z) = f' delta (1 + square delta + cube delta^2 + fourth delta^3 + ...). Returns
 * the delta at which those terms come to 1. */
static double add_series(const ReferenceStep *step, Segment *segment)
{
    static const double factorials[] = {2, 6, 24};
    ComplexExp terms[3], slope = step->a[0][0].straight;
    double scale = -FLOATEXP_ZERO / 2.0;
    for (int term = 0; term < 3; term++) {
        terms[term] = floatexp_divide(linear_pair(step, LINEAR_SERIES + 2 * term),
                                      floatexp_scale(slope, factorials[term]));
        if (terms[term].exponent > FLOATEXP_ZERO)
            scale = real_min(scale, -floatexp_log2(terms[term]) / (term + 1));
    }
    int unit = series_unit(scale - 1 + BLA_EPSILON);
    segment->series =
        (Series){floatexp_in_units(terms[0], -unit), floatexp_in_units(terms[1], -2 * unit),
                 floatexp_in_units(terms[2], -3 * unit), unit};
    segment->cross = floatexp_divide(linear_pair(step, LINEAR_CROSS), slope);
    return scale - 1;
}

/* The least that the step stretches any direction. */
static double least_stretch(const ReferenceStep *step, double most)
{
    const Factor(*a)[2] = step->a;
    double area = !step->dynamics->program->traits.has_w
                      ? 2 * factor_scale(a[0][0])
                      : floatexp_log2(floatexp_subtract(
                            floatexp_multiply(a[0][0].straight, a[1][1].straight),
                            floatexp_multiply(a[0][1].straight, a[1][0].straight)));
    return real_max(area - most, most - MAX_SKEW);
}

void reference_step_segment(const ReferenceStep *step, double max_radius, uint64_t decided,
                            Segment *segment)
{
    *segment = segment_empty();
    segment->length = 1;
    double stretch = reference_step_stretch(step);
    if (!step->finite || stretch < FLOATEXP_ZERO / 2.0) {
        segment->delta_radius = segment->series_radius = BLA_BLOCKED;
        return;
    }
    double offset_stretch = FLOATEXP_ZERO;
    for (int row = 0; row < 2; row++) {
        segment->a[row][0] = step->a[row][0];
        segment->a[row][1] = step->a[row][1];
        segment->b[row] = step->b[row];
        offset_stretch = real_max(offset_stretch, factor_stretch(true, step->b[row]));
    }
    /* The bound on a real step's curvature counts each of its terms thrice. */
    double allowance = step->dynamics->program->traits.mirrors ? 1.5 : 0;
    double scale = step->line->has_series ? add_series(step, segment)
                                          : least_stretch(step, stretch) -
                                                linear_size(step, LINEAR_CURVATURES) + allowance;
    double by_cross = stretch - linear_size(step, LINEAR_CURVATURES + 1);
    double c_curvature = linear_size(step, LINEAR_CURVATURES + 2);
    double by_square = c_curvature < FLOATEXP_ZERO / 2.0 ? by_cross : offset_stretch - c_curvature;
    if (!step->dynamics->julia)
        segment->offset_radius = BLA_EPSILON + real_min(by_cross, by_square);
    for (int crease = 0; crease < step->line->crease_count; crease++) {
        int branch = step->line->creases[crease].branch;
        if (branch >= 0 && decided >> branch & 1)
            continue;
        max_radius = real_min(max_radius, crease_radius(step, crease, false));
        segment->offset_radius =
            real_min(segment->offset_radius, crease_radius(step, crease, true));
    }
    max_radius = real_max(max_radius, BLA_BLOCKED);
    segment->delta_radius = real_min(scale + BLA_EPSILON, max_radius);
    segment->series_radius = step->line->has_series
                                 ? real_min(scale + BLA_SERIES_EPSILON, max_radius)
                                 : segment->delta_radius;
}

ComplexExp reference_step_perturb(ReferenceStep *step, const RealExp *uniforms, ComplexExp delta)
{
    const Program *program = step->dynamics->program;
    const Tape *tape = &program->perturbed[0][step->line - program->reference];
    RealExp inputs[INPUT_Z + VARIABLE_NUMBERS] = {step->point[0], step->point[1]};
    floatexp_to_parts(inputs + INPUT_Z, delta);
    floatexp_to_parts(inputs + INPUT_W, floatexp_zero());
    floatexp_to_parts(inputs + INPUT_C, floatexp_zero());
    run_floatexp(tape, inputs, step->point, uniforms, step->values);
    return floatexp_of_parts(step->values[tape->outputs[OUTPUT_Z]],
                             step->values[tape->outputs[OUTPUT_Z + 1]]);
}
