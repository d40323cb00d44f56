#include "device/cuda/splice.h"

#include "base/assets.h"
#include "base/util.h"
#include "device/cuda/modules.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lines of the embedded PTX. */
typedef struct {
    const char *start, *end;
} Span;

typedef struct {
    Text *ptx;
    const Launch *launch;
    const char *skeleton;
    int bits;
    Span bodies[2]
               [OP_IF_NEGATIVE + 1]; /* plain and floatexp; each is found when it is first used */
    bool floatexp;                   /* the tape that is being written */
} Splicer;

static const char *find_kernel(const char *skeleton, const char *name)
{
    char start[64];
    snprintf(start, sizeof start, ".visible .entry %s(", name);
    return strstr(skeleton, start);
}

/* Between its braces, which alone begin their lines. */
static Span body_of(const char *kernel)
{
    const char *start = strstr(kernel, "\n{") + 2;
    return (Span){start, strstr(start, "\n}")};
}

static void add_span(Text *ptx, const char *start, const char *end)
{
    text_add(ptx, "%.*s", (int)(end - start), start);
}

/* NULL if the span has none. */
static const char *find_in(Span span, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = span.start; at + length <= span.end; at++) {
        if (memcmp(at, word, length) == 0)
            return at;
    }
    return NULL;
}

/* In a scope of its own, in which its registers and labels hide those of the kernel. */
static void add_operation_body(Splicer *splicer, int kind)
{
    Span *body = &splicer->bodies[splicer->floatexp][kind];
    if (!body->start) {
        char name[32];
        snprintf(name, sizeof name, "%s_%s", splicer->floatexp ? "floatexp" : "plain",
                 operation_name(kind));
        *body = body_of(find_kernel(splicer->skeleton, name));
    }
    text_add(splicer->ptx, "{");
    Span rest = *body;
    for (const char *found = NULL; (found = find_in(rest, "\tret;")); rest.start = found + 5) {
        add_span(splicer->ptx, rest.start, found);
        text_add(splicer->ptx, "\tbra op_done;");
    }
    add_span(splicer->ptx, rest.start, rest.end);
    text_add(splicer->ptx, "op_done: }\n");
}

/* A register's name is a word and, unless it is negative, a number. Its exponent has an x first. */
static void add_move(Splicer *splicer, const char *to, int to_number, const char *from,
                     int from_number)
{
    for (int exponent = 0; exponent <= splicer->floatexp; exponent++) {
        const char *prefix = exponent ? "x" : "";
        text_add(splicer->ptx, "mov.b%d %s%s", exponent ? 32 : splicer->bits, prefix, to);
        if (to_number >= 0)
            text_add(splicer->ptx, "%d", to_number);
        text_add(splicer->ptx, ", %s%s", prefix, from);
        if (from_number >= 0)
            text_add(splicer->ptx, "%d", from_number);
        text_add(splicer->ptx, ";\n");
    }
}

static void add_constant(Splicer *splicer, int index, double value)
{
    value = splicer->bits == 32 ? (float)value : value;
    if (splicer->floatexp) {
        int exponent = 0;
        value = 2 * frexp(value, &exponent);
        text_add(splicer->ptx, "mov.b32 xv%d, %d;\n", index,
                 value == 0 ? FLOATEXP_ZERO : exponent - 1);
    }
    union {
        float f32;
        double f64;
        uint32_t b32;
        uint64_t b64;
    } narrow = {.f32 = (float)value}, wide = {.f64 = value};
    text_add(splicer->ptx, "mov.b%d v%d, 0x%" PRIx64 ";\n", splicer->bits, index,
             splicer->bits == 32 ? narrow.b32 : wide.b64);
}

static void add_operation(Splicer *splicer, const Operation *operation, int index)
{
    static const char *const operands[] = {"op_a", "op_b", "op_c"};
    if (operation->kind == OP_CONSTANT) {
        add_constant(splicer, index, operation->value);
        return;
    }
    if (operation->kind == OP_INPUT) {
        add_move(splicer, "v", index, "tape_in", operation->index);
        return;
    }
    if (operation_arity(operation->kind) == 0)
        text_add(splicer->ptx, "mov.b32 op_index, %d;\n", operation->index);
    for (int operand = 0; operand < int_min(operation_arity(operation->kind), LENGTH(operands));
         operand++)
        add_move(splicer, operands[operand], -1, "v", operation->operands[operand]);
    add_operation_body(splicer, operation->kind);
    add_move(splicer, "v", index, "op_result", -1);
}

static void add_tape(Splicer *splicer, const Tape *tape)
{
    text_add(splicer->ptx, "{ .reg .b%d v<%d>; .reg .b32 xv<%d>;\n", splicer->bits, tape->length,
             tape->length);
    for (int index = 0; index < tape->length; index++) {
        add_operation(splicer, &tape->operations[index], index);
        if (splicer->floatexp && tape->operations[index].normalises)
            add_operation(splicer, &(Operation){OP_NORMALISE, .operands = {index}}, index);
    }
    for (int output = 0; output < tape->output_count; output++)
        add_move(splicer, "tape_out", output, "v", tape->outputs[output]);
    text_add(splicer->ptx, "}\n");
}

/* Line 1 comes first, and needs no test of the phase. */
static void add_step(Splicer *splicer, TapeForm form)
{
    const Launch *launch = splicer->launch;
    const ParsedFormula *parsed = &launch->program->parsed;
    bool perturbed = launch->kernel == KERNEL_PERTURBED;
    splicer->floatexp = form >= FORM_FLOATEXP;
    text_add(splicer->ptx, "{ .reg .pred chosen;\n");
    for (int phase = PHASE_OF_START; phase < parsed->phases; phase++) {
        int line = line_of_phase(parsed, phase);
        if (line != 1 && program_runs_line(launch->program, form, perturbed, line))
            text_add(splicer->ptx, "setp.eq.s32 chosen, tape_phase, %d; @chosen bra line%d;\n",
                     phase, line);
    }
    for (int turn = 1; turn <= parsed->line_count; turn++) {
        int line = turn % parsed->line_count;
        if (!program_runs_line(launch->program, form, perturbed, line))
            continue;
        text_add(splicer->ptx, "line%d:\n", line);
        add_tape(splicer, program_tape(launch->program, form, launch->with_derivatives, line));
        text_add(splicer->ptx, "bra step_done;\n");
    }
    text_add(splicer->ptx, "step_done: }\n");
}

static void add_registers(Splicer *splicer)
{
    FormulaTraits traits = splicer->launch->program->traits;
    const struct {
        const char *name;
        int value;
    } constants[] = {
        {"phases", traits.phases},
        {"has_w", traits.has_w},
        {"converges", traits.converges},
        {"tests_attraction", traits.tests_attraction},
        {"keeps_move", traits.keeps_move},
        {"escape_is_final", traits.escape_is_final},
        {"centred", traits.centred},
        {"mirrors", traits.mirrors},
        {"unbounded", traits.unbounded},
        {"pole_at_zero", traits.pole_at_zero},
        {"statistics", (int)launch_statistics(splicer->launch)},
    };
    text_add(splicer->ptx,
             "\n.reg .b%d tape_in<%d>, tape_out<%d>, op_a, op_b, op_c, op_result;\n"
             ".reg .b32 xtape_in<%d>, xtape_out<%d>, xop_a, xop_b, xop_c, xop_result;\n"
             ".reg .b32 op_index, tape_phase, tape_plane_length, tape_point;\n"
             ".reg .b64 tape_uniforms, tape_points, tape_uniform_exponents, tape_exponents;\n",
             splicer->bits, TAPE_INPUTS, TAPE_OUTPUTS, TAPE_INPUTS, TAPE_OUTPUTS);
    for (size_t index = 0; index < sizeof constants / sizeof *constants; index++)
        text_add(splicer->ptx, ".reg .b32 trait_%s; mov.b32 trait_%s, %d;\n", constants[index].name,
                 constants[index].name, constants[index].value);
}

/* A driver refuses PTX of a later version than its own, even where nothing in it is new. */
static void add_header(Splicer *splicer)
{
    char *rest = NULL;
    long major = strtol(strstr(splicer->skeleton, "\n.version") + strlen("\n.version"), &rest, 10);
    text_add(splicer->ptx, "// A formula's kernel\n.version %ld.0", major);
    add_span(splicer->ptx, strchr(rest, '\n'), strstr(rest, ".visible .entry"));
}

void splice_write(Text *ptx, const Launch *launch)
{
    const char *const marker = "\tsplice ";
    char name[32];
    snprintf(name, sizeof name, "cuda/%d_%d_%d.ptx", launch->bits, launch->with_derivatives,
             FAMILY_FORMULA);
    Splicer splicer = {ptx, launch, asset_find(name)->data, .bits = launch->bits};
    add_header(&splicer);
    modules_entry_name(name, sizeof name, launch);
    const char *kernel = find_kernel(splicer.skeleton, name);
    Span rest = body_of(kernel);
    add_span(ptx, kernel, rest.start);
    add_registers(&splicer);
    for (const char *found = NULL; (found = find_in(rest, marker));
         rest.start = strchr(found, ';') + 1) {
        add_span(ptx, rest.start, found);
        add_step(&splicer, (TapeForm)strtol(found + strlen(marker), NULL, 10));
    }
    add_span(ptx, rest.start, rest.end);
    text_add(ptx, "\n}\n");
}
