/* A hybrid is written as FIRST/STANZA/STANZA..., where the stanzas from FIRST on repeat. A stanza
 * is REPEATS|LINE|LINE..., and ends by adding c. A line is OPERATOR;OPERATOR;MODE, and an operator
 * is ABS_X,ABS_Y,NEG_X,NEG_Y,POWER,FACTOR_RE,FACTOR_IM. */
#include "io/import/kfr_parts.h"

#include "io/import/hybrid.h"
#include "scene/parse.h"

#include <string.h>

enum {
    OPERATOR_NUMBERS = 7,
    FIELD_NAME = 1,
    FIELD_STEP,
};

static bool take_number(double *number, char **rest, const char *separator, double min, double max,
                        Error *error)
{
    const char *text = strsep(rest, separator);
    return text ? parse_double(number, text, min, max, error)
                : REFUSE(error, "a number is missing");
}

static bool read_operator(Terms *terms, char *text, int z, int *term, Error *error)
{
    double numbers[OPERATOR_NUMBERS];
    for (int index = 0; index < OPERATOR_NUMBERS; index++) {
        if (!take_number(&numbers[index], &text, ",", -1e6, 1e6, error))
            return false;
    }
    Folds folds = {numbers[0] != 0, numbers[1] != 0, numbers[2] != 0, numbers[3] != 0};
    int power = term_of(terms, TERM_POWER, hybrid_fold(terms, z, folds),
                        term_constant(terms, numbers[4], 0));
    *term = term_of(terms, TERM_MULTIPLY, term_constant(terms, numbers[5], numbers[6]), power);
    return true;
}

static bool read_stanza(Import *import, Terms *terms, char *text, Text *formula, Error *error)
{
    double repeats = 0;
    int z = term_leaf(terms, TERM_Z);
    if (!take_number(&repeats, &text, "|", 1, MAX_PHASES, error))
        return false;
    while (text) {
        char *line = strsep(&text, "|");
        int sides[2] = {0};
        double mode = 0;
        if (!read_operator(terms, strsep(&line, ";"), z, &sides[0], error) ||
            !read_operator(terms, strsep(&line, ";"), z, &sides[1], error) ||
            !take_number(&mode, &line, ";", 0, TERM_DIVIDE - TERM_ADD, error))
            return false;
        z = term_of(terms, (TermKind)(TERM_ADD + (int)mode), sides[0], sides[1]);
    }
    bool ok = true;
    for (int repeat = 0; ok && repeat < (int)repeats; repeat++)
        ok = hybrid_add(formula, import, terms, z, error);
    return ok;
}

static bool set_hybrid(Import *import, char *text, Error *error)
{
    char whole[84];
    snprintf(whole, sizeof whole, "%s", text);
    Terms terms;
    terms_init(&terms);
    Text formula = {0};
    bool ok = import_equals(strsep(&text, "/"), 0) || REFUSE(error, "not all its stanzas repeat");
    while (ok && text)
        ok = read_stanza(import, &terms, strsep(&text, "/"), &formula, error);
    ok = ok && hybrid_finish(import, &formula, error);
    text_free(&formula);
    terms_destroy(&terms);
    return ok || LOCATE(error, "the hybrid %s cannot be drawn", whole);
}

static bool set_seed(Import *import, const KfrSettings *settings, Error *error)
{
    Text seed = {0};
    text_add_double(&seed, settings->seed_r);
    text_add(&seed, ",");
    text_add_double(&seed, import->mirrored ? 0 - settings->seed_i : settings->seed_i);
    bool ok = (settings->seed_r == 0 && settings->seed_i == 0) ||
              import_set(import, "start", seed.chars, error);
    text_free(&seed);
    return ok;
}

bool kfr_set_formula(Import *import, const KfrSettings *settings, Error *error)
{
    if (settings->use_hybrid > 0 && settings->hybrid_formula)
        return set_hybrid(import, settings->hybrid_formula, error) &&
               set_seed(import, settings, error);
    char type[16];
    snprintf(type, sizeof type, "%d", (int)settings->fractal_type);
    Row row;
    if (!import_find_row(&row, "foreign/kalles-fraktaler.txt", type))
        return LACKS_FORMULA(error, "FractalType %s", type);
    if (!*row.fields[FIELD_STEP])
        return LACKS_FORMULA(error, "%s", row.fields[FIELD_NAME]);
    Text prologue = {0}, script = {0};
    import_define(&prologue, "n", floor(settings->power), 0);
    import_define(&prologue, "a", settings->factor_ar, settings->factor_ai);
    text_add(&script, "x=real(z), y=imag(z), z=%s+pixel, |z|<4", row.fields[FIELD_STEP]);
    Translation translation;
    TranslationSource source = {{.prologue = prologue.chars, .text = script.chars},
                                .tests_start = true};
    bool ok = import_translate(import, source, row.fields[FIELD_NAME], &translation, error);
    text_free(&prologue);
    text_free(&script);
    return ok && set_seed(import, settings, error);
}
