/* A tape is a straight line of operations on real numbers. Each makes one value, which is named by
 * the operation's index. */
#ifndef FORMULA_TAPE_H
#define FORMULA_TAPE_H

#include "kernels/interface/formula.h"

#include <stddef.h>
#include <stdint.h>

/* Those of a tape for long arithmetic: the reference's own z, w and c. */
enum {
    INPUT_LONG_Z = TAPE_INPUTS,
    INPUT_LONG_C = INPUT_LONG_Z + STATE_NUMBERS,
    INPUT_COUNT = INPUT_LONG_C + 2,
};

/* What a value depends on. With none, it is a constant that a double holds exactly. */
enum {
    DEPENDS_ON_SYMBOL = 1,
    DEPENDS_ON_C = 2, /* the reference's */
    DEPENDS_ON_ORBIT = 4,
    DEPENDS_ON_PIXEL = 8,
};

typedef struct {
    int kind;
    int operands[3]; /* 0 where it has fewer */
    int index;       /* of an input, a load or a symbol; of OP_SIDE, the number of its branch */
    int depends;
    int slot;        /* where an interpreter may keep the value; inputs have their own index */
    bool normalises; /* its result, in floatexp */
    double value;    /* of a constant; an estimate, for what depends only on symbols */
} Operation;

/* Zero is empty. */
typedef struct {
    Operation *operations;
    int *outputs;
    int length, output_count, slot_count;
} Tape;

void tape_destroy(Tape *tape);

int operation_arity(int kind);

/* As in the source, for one that a kernel computes or loads. */
const char *operation_name(int kind);

/* One operation in fp64, as the kernels do it. */
double operation_eval(int kind, double a, double b, double c);

/* Roughly its time, in steps of z^2 + c. */
double tape_cost(const Tape *tape);

/* Goes on from `hash`. It does not cover the values of uniforms, which are not part of the code. */
uint64_t tape_hash(const Tape *tape, uint64_t hash);

/* In fp64 on the host, for a tape whose `inputs` are either OP_INPUTs or OP_POINTs. `values` has
 * room for the tape's length, and gets every value. `factors` is NULL, or has one for each
 * operation, by which its result is multiplied to imitate rounding. */
void tape_run(const Tape *tape, const double *inputs, const double *factors, double *values);

#endif
