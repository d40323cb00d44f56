#include "formula/foreign/translate.h"

#include "base/memory.h"
#include "formula/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In terms of z, w or zprev, and the pixel. */
typedef struct {
    int start, z, w, test; /* w is negative if there is none */
} Recurrence;

/* A test that holds while some modulus is below a bound, or above it. */
typedef struct {
    int operand; /* negative if the test is not of that form */
    double bound;
    bool below;
} ModulusTest;

static ModulusTest modulus_test(const Terms *terms, int test)
{
    const Term *choice = &terms->items[test];
    const int *operands = choice->operands;
    for (int side = 0; side < 2 && choice->kind == TERM_IF_LESS; side++) {
        const Term *modulus = &terms->items[operands[side]];
        const Term *bound = &terms->items[operands[!side]];
        bool is_abs = modulus->kind == TERM_FUNCTION && strcmp(modulus->name, "abs") == 0;
        if ((modulus->kind == TERM_NORM || is_abs) && bound->kind == TERM_CONSTANT &&
            bound->re > 0 && operands[2] + operands[3] == TERM_ZERO + TERM_ONE)
            return (ModulusTest){modulus->operands[0], is_abs ? bound->re : sqrt(bound->re),
                                 (side == 0) == (operands[2] == TERM_ONE)};
    }
    return (ModulusTest){.operand = -1};
}

/* Those that a step changes, and that a later step's test depends on. Returns how many. */
static int find_state(const Script *script, bool needs_z, int *state)
{
    bool live[MAX_SCRIPT_VARIABLES] = {0};
    int queue[MAX_SCRIPT_VARIABLES + 2] = {VARIABLE_TEST, VARIABLE_Z};
    int first = 1 + needs_z;
    int length = first;
    for (int at = 0; at < length; at++) {
        bool *needed = terms_needed(&script->terms, script->nexts[queue[at]]);
        for (int index = 0; index < script->count; index++) {
            if (needed[script->olds[index]] && !live[index] &&
                script->nexts[index] != script->olds[index]) {
                live[index] = true;
                queue[length++] = index;
            }
        }
        free(needed);
    }
    memcpy(state, queue + first, (size_t)(length - first) * sizeof *state);
    return length - first;
}

/* The variable that becomes our z comes first: the one that is tested, or else their z. */
static void order_state(const Script *script, int *state)
{
    int tested = modulus_test(&script->terms, script->nexts[VARIABLE_TEST]).operand;
    if (script->nexts[state[0]] != tested &&
        (script->nexts[state[1]] == tested || state[1] == VARIABLE_Z)) {
        int first = state[0];
        state[0] = state[1];
        state[1] = first;
    }
}

static bool find_recurrence(Recurrence *found, Script *script, bool needs_z, Error *error)
{
    Terms *terms = &script->terms;
    int state[MAX_SCRIPT_VARIABLES] = {VARIABLE_Z};
    int count = find_state(script, needs_z, state);
    if (count > 2)
        return REFUSE(
            error, "it carries %d variables from step to step, and a formula may have two", count);
    if (count == 2)
        order_state(script, state);
    int values[MAX_SCRIPT_VARIABLES];
    memcpy(values, script->starts, sizeof values);
    values[state[0]] = term_leaf(terms, TERM_Z);
    int second = state[1];
    bool is_zprev =
        script->starts[second] == TERM_ZERO && script->nexts[second] == script->olds[state[0]];
    if (count == 2) /* ours starts at 0, so it holds how far theirs has moved */
        values[second] = term_of(terms, TERM_ADD, script->starts[second],
                                 term_leaf(terms, is_zprev ? TERM_ZPREV : TERM_W));
    *found = (Recurrence){.start = script->starts[state[0]], .w = -1};
    found->z = term_substitute(terms, script->nexts[state[0]], script->olds, values, script->count);
    found->test =
        term_substitute(terms, script->nexts[VARIABLE_TEST], script->olds, values, script->count);
    if (count == 2 && !is_zprev) {
        int next =
            term_substitute(terms, script->nexts[second], script->olds, values, script->count);
        found->w = term_of(terms, TERM_SUBTRACT, next, script->starts[second]);
    }
    return true;
}

static int replace(Terms *terms, int root, TermKind leaf, int by)
{
    int from = term_leaf(terms, leaf);
    return root < 0 ? root : term_substitute(terms, root, &from, &by, 1);
}

static bool uses(Terms *terms, const Recurrence *recurrence, TermKind kind)
{
    int leaf = term_leaf(terms, kind);
    return term_uses(terms, recurrence->z, leaf) || term_uses(terms, recurrence->test, leaf) ||
           (recurrence->w >= 0 && term_uses(terms, recurrence->w, leaf));
}

static int first_step(Terms *terms, const Recurrence *recurrence, int start)
{
    int step =
        replace(terms, replace(terms, recurrence->z, TERM_W, TERM_ZERO), TERM_ZPREV, TERM_ZERO);
    terms->singular = false;
    return replace(terms, step, TERM_Z, start);
}

/* What the first step does, for some pixels of the view. */
typedef struct {
    bool starts_outside, comes_back; /* of the radius */
    bool meets_cut;                  /* of a power or a logarithm, from a real start */
} Trial;

static Trial try_first_step(Terms *terms, const Recurrence *recurrence,
                            const TranslationSource *source, double radius)
{
    const int side = 6;
    int julia_c = term_constant(terms, source->julia_c[0], source->julia_c[1]);
    int step = replace(terms, first_step(terms, recurrence, recurrence->start), TERM_C, julia_c);
    terms->singular = false;
    const Terms before = *terms;
    Trial trial = {0};
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            int pixel = term_constant(
                terms, source->center[0] + source->reach * (2.01 * column / (side - 1) - 1),
                source->center[1] + source->reach * (2.02 * row / (side - 1) - 1));
            const Term *first = &terms->items[replace(terms, recurrence->start, TERM_PIXEL, pixel)];
            const Term *second = &terms->items[replace(terms, step, TERM_PIXEL, pixel)];
            bool outside = hypot(first->re, first->im) > radius;
            trial.starts_outside |= outside;
            trial.comes_back |= outside && hypot(second->re, second->im) <= radius;
            trial.meets_cut |= first->im == 0 && terms->singular;
            *terms = before;
        }
    }
    return trial;
}

static bool is_step(const Terms *terms, int term, int next)
{
    const Term *difference = &terms->items[term];
    const int *sides = difference->operands;
    return difference->kind == TERM_SUBTRACT &&
           ((sides[0] == next && terms->items[sides[1]].kind == TERM_Z) ||
            (sides[1] == next && terms->items[sides[0]].kind == TERM_Z));
}

static void choose_ending(Translation *translation, Terms *terms, Recurrence *recurrence,
                          const TranslationSource *source, bool needs_first_step)
{
    const double min_tolerance = 1e-12;
    ModulusTest test = modulus_test(terms, recurrence->test);
    translation->escape_radius = MAX_ESCAPE_RADIUS;
    if (test.operand == recurrence->z && test.below && test.bound <= MAX_ESCAPE_RADIUS &&
        test.bound >= 1 / MAX_ESCAPE_RADIUS && !needs_first_step &&
        (source->tests_start ||
         !try_first_step(terms, recurrence, source, test.bound).comes_back)) {
        translation->escape_radius = test.bound;
    } else if (test.operand >= 0 && !test.below && is_step(terms, test.operand, recurrence->z) &&
               test.bound >= min_tolerance && test.bound <= 1) {
        translation->tolerance = test.bound;
        translation->escape_radius = INFINITY;
    } else {
        translation->has_own_test = true;
        translation->last_z_scale = source->keeps_last_z ? 1e18 : 1;
        int far = source->keeps_last_z
                      ? term_of(terms, TERM_MULTIPLY, term_constant(terms, 1e18, 0), recurrence->z)
                      : term_constant(terms, 10 * MAX_ESCAPE_RADIUS, 0);
        recurrence->z = term_select(terms, recurrence->test, recurrence->z, far);
    }
}

/* Of h(z) + a constant, that constant becomes c, so that it can be moved. */
static void lift_constant(Translation *translation, Terms *terms, Recurrence *recurrence)
{
    const double max_c = 1e3;
    Term sum = terms->items[recurrence->z];
    Term addend = terms->items[sum.operands[1]];
    translation->has_own_c = true;
    if (sum.kind != TERM_ADD || addend.kind != TERM_CONSTANT ||
        !(hypot(addend.re, addend.im) < max_c))
        return;
    translation->c[0] = addend.re;
    translation->c[1] = addend.im;
    recurrence->z = term_of(terms, TERM_ADD, sum.operands[0], term_leaf(terms, TERM_C));
}

static void choose_plane(Translation *translation, Terms *terms, Recurrence *recurrence,
                         int julia_c)
{
    int pixel = term_leaf(terms, TERM_PIXEL);
    translation->julia = recurrence->start == pixel &&
                         (uses(terms, recurrence, TERM_C) || !uses(terms, recurrence, TERM_PIXEL));
    if (translation->julia)
        return;
    int *const roots[] = {&recurrence->start, &recurrence->z, &recurrence->w, &recurrence->test};
    for (int index = 0; index < 4; index++)
        *roots[index] = replace(terms, *roots[index], TERM_C, julia_c);
}

/* A start at c is a step after the usual one at 0. And a first step that our kernels would take
 * differently, such as to a negative power of 0, is taken here. */
static void move_start(Translation *translation, Terms *terms, Recurrence *recurrence)
{
    if (translation->julia || uses(terms, recurrence, TERM_W) ||
        uses(terms, recurrence, TERM_ZPREV))
        return;
    bool is_constant = terms->items[recurrence->start].kind == TERM_CONSTANT;
    int first = first_step(terms, recurrence, is_constant ? recurrence->start : TERM_ZERO);
    if (is_constant ? terms->singular : first == recurrence->start && !terms->singular) {
        recurrence->start = is_constant ? first : TERM_ZERO;
        translation->count_offset = is_constant ? 1 : -1;
    }
}

bool translate(Translation *translation, const TranslationSource *source, Error *error)
{
    *translation = (Translation){.last_z_scale = 1};
    Script *script = xmalloc(sizeof *script);
    Terms *terms = &script->terms;
    Recurrence recurrence;
    bool ok = script_read(script, &source->script, error) &&
              find_recurrence(&recurrence, script, source->keeps_last_z, error);
    if (ok) {
        int julia_c = term_constant(terms, source->julia_c[0], source->julia_c[1]);
        choose_plane(translation, terms, &recurrence, julia_c);
        Trial trial =
            try_first_step(terms, &recurrence, source, modulus_test(terms, recurrence.test).bound);
        /* Our test comes before the first step, which would leave another last z. */
        bool needs_first_step =
            source->keeps_last_z && !source->tests_start && trial.starts_outside;
        /* Our kernels take no side from the sign of a zero, so the start gets that of +0. */
        if (trial.meets_cut && term_uses(terms, recurrence.start, term_leaf(terms, TERM_PIXEL)))
            recurrence.start =
                term_of(terms, TERM_ADD, recurrence.start, term_constant(terms, 0, 1e-30));
        if (!needs_first_step)
            move_start(translation, terms, &recurrence);
        choose_ending(translation, terms, &recurrence, source, needs_first_step);
        if (translation->julia && !uses(terms, &recurrence, TERM_C))
            lift_constant(translation, terms, &recurrence);
        PrintStyle style = {translation->julia, source->mirrored};
        ok = terms_print(&translation->formula, terms, recurrence.z, recurrence.w, style, error) &&
             terms_print(&translation->start, terms, recurrence.start, -1, style, error);
    }
    terms_destroy(terms);
    free(script);
    return ok;
}

void translation_destroy(Translation *translation)
{
    text_free(&translation->formula);
    text_free(&translation->start);
}
