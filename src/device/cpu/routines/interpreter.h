/* Runs a formula's tapes on vectors of pixels. A tape that the build has compiled (precompile.c)
 * runs as that code, and any other one operation at a time. */
#ifndef DEVICE_CPU_ROUTINES_INTERPRETER_H
#define DEVICE_CPU_ROUTINES_INTERPRETER_H

#include "base/hash.h"
#include "base/memory.h"
#include "base/util.h"
#include "device/device.h"
#include "kernels/iterate/formula_step.h"

#include "precompiled.h"

#include <stdlib.h>

enum {
    /* Vectors that go through a direct kernel's tape together, and share the cost of reading it. */
    INTERPRETED_WIDTH = 4,
    NOT_PRECOMPILED = -1,
};

typedef struct {
    int kind;
    int to, from[3]; /* slots; a load has its index in from[0] */
} Instruction;

/* Constants and uniforms are in their slots already, and have no instructions. */
typedef struct {
    void *allocation; /* NULL until the tape is first run */
    real *slots;      /* each has as many reals as the tape is wide, or is a RealExp */
    Instruction *instructions, *end;
    int outputs[USED_OUTPUTS];
    int precompiled;
} LoadedTape;

/* To begin, set the first member and zero the rest. */
typedef struct {
    const Launch *launch;
    LoadedTape tapes[FORM_FAR + 1][MAX_LINES];
} Interpreter;

static void interpreter_close(Interpreter *interpreter)
{
    for (int form = 0; form <= FORM_FAR; form++) {
        for (int line = 0; line < interpreter->launch->program->parsed.line_count; line++)
            free(interpreter->tapes[form][line].allocation);
    }
}

static int find_precompiled(const Launch *launch, TapeForm form, int line)
{
    const Tape *tape = program_tape(launch->program, form, WITH_DERIVATIVES, line);
    uint64_t hash = launch->interpreted ? 0 : tape_hash(tape, HASH_START);
#define LIST_HASH(number, own_hash) [number] = (own_hash),
    static const uint64_t native[] = {FOR_EACH_NATIVE_TAPE(LIST_HASH)};
    static const uint64_t direct[] = {FOR_EACH_DIRECT_TAPE(LIST_HASH)};
    const uint64_t *hashes = form >= FORM_NATIVE ? native : direct;
    int count = form >= FORM_NATIVE ? LENGTH(native) : LENGTH(direct);
    for (int number = 0; hash != 0 && number < count; number++) {
        if (hash == hashes[number])
            return number;
    }
    return NOT_PRECOMPILED;
}

static void fill_slot(real *slot, const Operation *operation, const TapeMemory *memory,
                      TapeForm form, int width)
{
    real value = operation->kind == OP_UNIFORM ? tape_load(OP_UNIFORM, memory, operation->index)
                                               : real_all((scalar)operation->value);
    if (form >= FORM_FLOATEXP)
        *(RealExp *)slot = operation->kind == OP_UNIFORM
                               ? tape_load_floatexp(OP_UNIFORM, memory, operation->index)
                               : real_exp_from_plain(value);
    for (int vector = 0; form < FORM_FLOATEXP && vector < width; vector++)
        slot[vector] = value;
}

static void load_tape(LoadedTape *loaded, const Launch *launch, const TapeMemory *memory,
                      TapeForm form, int line, int width)
{
    const Tape *tape = program_tape(launch->program, form, WITH_DERIVATIVES, line);
    const Operation *all = tape->operations;
    size_t reals = (size_t)tape->slot_count * (size_t)width;
    char *bytes =
        xmalloc((reals + 1) * sizeof(real) + 2 * (size_t)tape->length * sizeof(Instruction));
    loaded->allocation = bytes;
    loaded->slots = (real *)(bytes + -(uintptr_t)bytes % sizeof(real));
    loaded->instructions = loaded->end = (Instruction *)(loaded->slots + reals);
    loaded->precompiled = find_precompiled(launch, form, line);
    for (const Operation *operation = all; operation < all + tape->length; operation++) {
        const int *from = operation->operands;
        int first = operation->kind == OP_POINT ? operation->index : all[from[0]].slot;
        if (operation->kind == OP_CONSTANT || operation->kind == OP_UNIFORM)
            fill_slot(loaded->slots + (size_t)operation->slot * (size_t)width, operation, memory,
                      form, width);
        else if (operation->kind != OP_INPUT)
            *loaded->end++ = (Instruction){
                operation->kind, operation->slot, {first, all[from[1]].slot, all[from[2]].slot}};
        if (form >= FORM_FLOATEXP && operation->normalises)
            *loaded->end++ = (Instruction){OP_NORMALISE, operation->slot, {operation->slot}};
    }
    for (int output = 0; output < USED_OUTPUTS; output++)
        loaded->outputs[output] = all[tape->outputs[output]].slot;
}

/* A form always has the same width. */
KERNEL_FN const LoadedTape *interpreter_tape(const SliceBuffers *buffers, const TapeMemory *memory,
                                             TapeForm form, int phase, int width)
{
    Interpreter *interpreter = buffers->interpreter;
    int line = line_of_phase(&interpreter->launch->program->parsed, phase);
    LoadedTape *loaded = &interpreter->tapes[form][line];
    if (!loaded->allocation) {
        TapeMemory copy = *memory; /* so that the caller's can stay in registers */
        load_tape(loaded, interpreter->launch, &copy, form, line, width);
    }
    return loaded;
}

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): the macro's cases are all alike */
KERNEL_FN void interpret(const LoadedTape *tape, const TapeMemory *memory, size_t width)
{
    real *slots = tape->slots;
    for (const Instruction *at = tape->instructions, *end = tape->end; at < end; at++) {
        real *to = slots + (size_t)at->to * width;
        if (width == 1 && at->kind == OP_POINT) {
            *to = tape_load(OP_POINT, memory, at->from[0]);
            continue;
        }
        const real *a = slots + (size_t)at->from[0] * width;
        const real *b = slots + (size_t)at->from[1] * width;
        const real *c = slots + (size_t)at->from[2] * width;
#define PLAIN_CASE(kind)                                                     \
    case kind:                                                               \
        for (size_t vector = 0; vector < width; vector++)                    \
            to[vector] = eval_plain_##kind(a[vector], b[vector], c[vector]); \
        break;
        switch (at->kind) {
            FOR_EACH_OPERATION(PLAIN_CASE)
        default:
            __builtin_unreachable();
        }
    }
}

static void interpret_one(const LoadedTape *tape, const TapeMemory *memory)
{
    interpret(tape, memory, 1);
}

static void interpret_wide(const LoadedTape *tape)
{
    interpret(tape, NULL, INTERPRETED_WIDTH);
}

static void interpret_floatexp(const LoadedTape *tape, const TapeMemory *memory)
{
    RealExp *slots = (RealExp *)tape->slots;
    for (const Instruction *at = tape->instructions; at < tape->end; at++) {
#define FLOATEXP_CASE(kind)                                                                   \
    case kind:                                                                                \
        slots[at->to] =                                                                       \
            eval_floatexp_##kind(slots[at->from[0]], slots[at->from[1]], slots[at->from[2]]); \
        break;
        switch (at->kind) {
            FOR_EACH_OPERATION(FLOATEXP_CASE)
        default:
            slots[at->to] = tape_load_floatexp(OP_POINT, memory, at->from[0]);
        }
    }
}

#define PRECOMPILED_CASE(number, hash)                 \
    case number:                                       \
        precompiled_##number(memory, inputs, outputs); \
        break;

KERNEL_FN void tape_step(const SliceBuffers *buffers, const TapeMemory *memory, TapeForm form,
                         int phase, const real *inputs, real *outputs)
{
    const LoadedTape *tape = interpreter_tape(buffers, memory, form, phase, 1);
    switch (form == FORM_NATIVE ? tape->precompiled : NOT_PRECOMPILED) {
        FOR_EACH_NATIVE_TAPE(PRECOMPILED_CASE)
    default:
        UNROLL
        for (int input = 0; input < USED_INPUTS; input++)
            tape->slots[input] = inputs[input];
        TapeMemory copy = *memory;
        interpret_one(tape, &copy);
        UNROLL
        for (int output = 0; output < USED_OUTPUTS; output++)
            outputs[output] = tape->slots[tape->outputs[output]];
    }
}

KERNEL_FN void tape_step_floatexp(const SliceBuffers *buffers, const TapeMemory *memory,
                                  TapeForm form, int phase, const RealExp *inputs, RealExp *outputs)
{
    const LoadedTape *tape =
        interpreter_tape(buffers, memory, form, phase, sizeof(RealExp) / sizeof(real));
#define FLOATEXP_TAPE(number, hash) [number] = precompiled_floatexp_##number,
    static void (*const precompiled[])(const TapeMemory *, const RealExp *,
                                       RealExp *) = {FOR_EACH_NATIVE_TAPE(FLOATEXP_TAPE)};
    if (!WITH_DERIVATIVES && tape->precompiled != NOT_PRECOMPILED) {
        precompiled[tape->precompiled](memory, inputs, outputs);
        return;
    }
    RealExp *slots = (RealExp *)tape->slots;
    for (int input = 0; input < USED_INPUTS; input++)
        slots[input] = inputs[input];
    interpret_floatexp(tape, memory);
    for (int output = 0; output < USED_OUTPUTS; output++)
        outputs[output] = slots[tape->outputs[output]];
}

/* Begins a direct step of INTERPRETED_WIDTH vectors: give each its inputs, then interpret_wide, and
 * then take each one's outputs. */
KERNEL_FN void wide_inputs(const LoadedTape *tape, int vector, const Orbit *orbit,
                           const Parameter *parameter)
{
    real inputs[USED_INPUTS];
    orbit_to_inputs(orbit, parameter, inputs);
    UNROLL
    for (int input = INPUT_Z; input < USED_INPUTS; input++)
        tape->slots[input * INTERPRETED_WIDTH + vector] = inputs[input];
}

KERNEL_FN void wide_outputs(const LoadedTape *tape, int vector, real *outputs)
{
    UNROLL
    for (int output = 0; output < USED_OUTPUTS; output++)
        outputs[output] = tape->slots[tape->outputs[output] * INTERPRETED_WIDTH + vector];
}

#endif
