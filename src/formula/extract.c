#include "formula/extract.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>

void values_append(ValueList *list, int value)
{
    list->values = xrealloc(list->values, (size_t)(list->count + 1) * sizeof *list->values);
    list->values[list->count++] = value;
}

static int index_in(ValueList *list, int value)
{
    for (int index = 0; index < list->count; index++) {
        if (list->values[index] == value)
            return index;
    }
    values_append(list, value);
    return list->count - 1;
}

static bool is_uniform(const Operation *operation)
{
    return operation->depends && operation->depends < DEPENDS_ON_ORBIT;
}

static bool is_loaded(const Builder *builder, int value, const void *context)
{
    const Loads *loads = context;
    const Operation *operation = &builder->operations[value];
    if (loads->known)
        return is_uniform(operation) || (operation->depends && loads->known[value]);
    return is_uniform(operation) ? loads->uniforms != NULL
                                 : loads->point && operation->kind == OP_ROUNDED;
}

static Operation load_of(const Builder *builder, int value, const Loads *loads)
{
    const Operation *operation = &builder->operations[value];
    if (loads->known)
        return (Operation){OP_POINT, .index = index_in(loads->point, value)};
    if (is_uniform(operation))
        return (Operation){OP_UNIFORM, .index = index_in(loads->uniforms, value),
                           .value = operation->value};
    int index = index_in(loads->point, operation->operands[0]);
    return index < 2 ? (Operation){OP_INPUT, .index = INPUT_REFERENCE + index}
                     : (Operation){OP_POINT, .index = index};
}

/* Register allocation, so that an interpreter's values stay in the cache. Constants and uniforms
 * keep their slots, and so need be written only once. */
static void assign_slots(Tape *tape)
{
    int *last_use = xcalloc((size_t)tape->length, sizeof *last_use);
    int *vacant = xcalloc((size_t)tape->length, sizeof *vacant);
    int vacancies = 0;
    for (int index = 0; index < tape->length; index++) {
        const Operation *operation = &tape->operations[index];
        for (int operand = 0; operand < operation_arity(operation->kind); operand++)
            last_use[operation->operands[operand]] = index;
    }
    for (int output = 0; output < tape->output_count; output++)
        last_use[tape->outputs[output]] = INT_MAX;
    tape->slot_count = TAPE_INPUTS;
    for (int index = 0; index < tape->length; index++) {
        Operation *operation = &tape->operations[index];
        for (int operand = 0; operand < operation_arity(operation->kind); operand++) {
            int value = operation->operands[operand];
            if (last_use[value] == index && tape->operations[value].kind > OP_UNIFORM) {
                vacant[vacancies++] = tape->operations[value].slot;
                last_use[value] = -1;
            }
        }
        operation->slot = operation->kind == OP_INPUT                     ? operation->index
                          : operation->kind > OP_UNIFORM && vacancies > 0 ? vacant[--vacancies]
                                                                          : tape->slot_count++;
    }
    free(vacant);
    free(last_use);
}

/* In floatexp, a product of up to four numbers keeps its mantissa and its exponent in range, even
 * if each has lost its digits to cancellation. Functions need the normal form. */
static void plan_normalisation(Tape *tape)
{
    int *factors = xcalloc((size_t)tape->length, sizeof *factors);
    for (int index = 0; index < tape->length; index++) {
        Operation *operation = &tape->operations[index];
        const int *from = operation->operands;
        int kind = operation->kind;
        bool is_function =
            (kind >= OP_SQRT && kind <= OP_COSH) || kind == OP_DIVIDE || kind == OP_ATAN2;
        for (int operand = 0; is_function && operand < operation_arity(kind); operand++)
            tape->operations[from[operand]].normalises = true;
        int first = kind == OP_IF_NEGATIVE ? 0 : factors[from[0]];
        int most = kind == OP_MULTIPLY || kind == OP_FMA ? first + factors[from[1]]
                   : kind == OP_FLIP                     ? first
                                                         : int_max(first, factors[from[1]]);
        most = int_max(most, factors[from[2]]);
        operation->normalises = most > 2 && !is_function;
        factors[index] = most > 2 || is_function ? 1 : int_max(most, 1);
    }
    free(factors);
}

typedef struct {
    const Builder *builder;
    Loads loads;
    Tape tape;
    int *positions; /* for each value: its index on the tape plus 1, or 0 */
    int *stack;
} Extraction;

/* Depth first. So a tape does not depend on what else the builder has made, or in which order. */
static int extract_value(Extraction *work, int wanted)
{
    int depth = 0;
    for (work->stack[depth++] = wanted; !work->positions[wanted];) {
        int value = work->stack[depth - 1];
        Operation operation = is_loaded(work->builder, value, &work->loads)
                                  ? load_of(work->builder, value, &work->loads)
                                  : work->builder->operations[value];
        int done = 0;
        for (; done < operation_arity(operation.kind) && work->positions[operation.operands[done]];
             done++)
            operation.operands[done] = work->positions[operation.operands[done]] - 1;
        if (done < operation_arity(operation.kind)) {
            work->stack[depth++] = operation.operands[done];
        } else {
            work->tape.operations[work->tape.length++] = operation;
            work->positions[value] = work->tape.length;
            depth--;
        }
    }
    return work->positions[wanted] - 1;
}

Tape tape_extract(const Builder *builder, const int *outputs, int count, Loads loads)
{
    size_t length = (size_t)builder->length;
    Extraction work = {
        builder,
        loads,
        {xcalloc(length, sizeof(Operation)), xcalloc((size_t)count + 1, sizeof(int)),
         .output_count = count},
        xcalloc(length, sizeof(int)),
        xcalloc(length, sizeof(int)),
    };
    Tape *tape = &work.tape;
    extract_value(&work, VALUE_ZERO); /* it stands for the operands that an operation lacks */
    for (int output = 0; output < count; output++)
        tape->outputs[output] = extract_value(&work, outputs[output]);
    tape->operations = xrealloc(tape->operations, (size_t)tape->length * sizeof *tape->operations);
    assign_slots(tape);
    plan_normalisation(tape);
    free(work.stack);
    free(work.positions);
    return *tape;
}
