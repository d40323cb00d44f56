/* A compiled formula: the tapes of all its forms, derived from one graph. */
#ifndef FORMULA_PROGRAM_H
#define FORMULA_PROGRAM_H

#include "formula/linearise.h"
#include "formula/parse.h"

enum {
    /* Of all lines together, with derivatives. They bound the time that a GPU's compiler takes. */
    MAX_DIRECT_OPERATIONS = 1 << 15,
    MAX_PERTURBED_OPERATIONS = 1 << 14,
    MAX_BRANCHES = 64,
    NO_VALUE = -1, /* in `point`: the host fills it in */
};

/* How the host traces one line. Its point is what a kernel loads at a step: first Z, then W if the
 * formula has one, then Z less the nearest critical point unless it is centred, then the rest. */
typedef struct {
    /* For long arithmetic: the next state, the kernel's point, and the point of `linear`. */
    Tape exact;
    int kernel_numbers;
    Tape linear; /* see linearise.h */
    bool has_series;
    Crease *creases;
    int crease_count;
} ReferenceLine;

typedef struct {
    ParsedFormula parsed;
    FormulaTraits traits;
    unsigned uses; /* by any step */
    double degree; /* at least 2; the smooth count follows it */

    /* By line, without and with derivatives. */
    Tape direct[2][MAX_LINES];
    double *uniforms; /* of the direct tapes, in pairs */
    int uniform_count;

    /* Once program_perturb has been called. */
    bool is_perturbed;
    Tape perturbed[2][MAX_LINES];
    Tape far[2][MAX_LINES]; /* the direct tapes, with the perturbed ones' uniforms; if unbounded */
    ReferenceLine reference[MAX_LINES];
    Tape reference_uniforms; /* those of the perturbed tapes, for long arithmetic */
    int point_pairs;         /* room for any line's point */
} Program;

/* Returns NULL if the source is refused. The traits that depend on a view are left to the caller.
 */
Program *program_compile(const FormulaSource *source, Error *error);
void program_destroy(Program *program);

/* Adds the forms that deep zoom needs. It changes none of the others. */
bool program_perturb(Program *program, Error *error);

/* For long arithmetic: the line's next state, and with `derivatives` the next z's by the real and
 * the imaginary part of each of z, w and c. */
Tape program_exact_tape(Program *program, int line, bool derivatives);

/* Of the code that a kernel with these tapes has. */
uint64_t program_hash(const Program *program, bool perturbed, bool with_derivatives);

/* The tape that a kernel runs. */
static inline const Tape *program_tape(const Program *program, TapeForm form, bool with_derivatives,
                                       int line)
{
    return &(form == FORM_FAR      ? program->far
             : form >= FORM_NATIVE ? program->perturbed
                                   : program->direct)[with_derivatives][line];
}

/* Whether a kernel may take this line's step in this form. */
static inline bool program_runs_line(const Program *program, TapeForm form, bool perturbed,
                                     int line)
{
    if (line == LINE_OF_START)
        return !program->traits.centred &&
               (form == FORM_START ? !perturbed || program->traits.unbounded
                                   : perturbed && form == FORM_FLOATEXP);
    return form == FORM_DIRECT      ? !perturbed || !program->traits.centred
           : form == FORM_UNCHECKED ? !perturbed && program->traits.escape_is_final
           : form == FORM_PROBE     ? program->traits.tests_attraction
           : form == FORM_FAR       ? perturbed && program->traits.unbounded
                                    : perturbed && form != FORM_START;
}

/* Where Z less the nearest critical point is, among a point's pairs. */
static inline int program_critical_pair(const Program *program)
{
    return 1 + program->traits.has_w;
}

#endif
