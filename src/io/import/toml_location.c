#include "io/import/toml_location.h"

#include "base/ascii.h"
#include "base/util.h"
#include "io/import/hybrid.h"
#include "io/import/toml.h"
#include "scene/parse.h"

#include <math.h>
#include <string.h>

typedef struct {
    Folds folds;
    int power;
    int by_opcodes; /* the term that they make, if it has any; else TERM_ZERO */
} Phase;

typedef struct {
    Import *import;
    Terms terms;
    Phase phases[MAX_PHASES];
    int phase_count;
    bool is_f3, is_rust_fractal;
    bool reflects, is_exponential;
    double rotate, stretch_angle, stretch_amount;
} Location;

static bool read_truth(bool *truth, const char *value, Error *error)
{
    static const char *const truths[] = {"false", "true", NULL};
    int index = 0;
    bool ok = parse_choice(&index, value, truths, error);
    *truth = index;
    return ok;
}

/* They are taken in turn. `mul` multiplies by what `store` kept, which is at first z. */
static bool read_opcodes(Terms *terms, char *text, int *term, Error *error)
{
    static const char *const names[] = {"absx", "absy",  "negx", "negy", "sqr",
                                        "mul",  "store", "add",  NULL};
    enum {
        SQR = 4,
        MUL,
        STORE,
        ADD
    };
    int z = term_leaf(terms, TERM_Z);
    int stored = z;
    int code = -1;
    while (text) {
        const char *word = strsep(&text, " \t\r\n");
        if (!*word)
            continue;
        if (code == ADD)
            return REFUSE(error, "add must come last");
        if (!parse_choice(&code, word, names, error))
            return LOCATE(error, "'%.20s'", word);
        if (code < SQR)
            z = hybrid_fold(terms, z, (Folds){code == 0, code == 1, code == 2, code == 3});
        else if (code < STORE)
            z = code == SQR ? term_of(terms, TERM_POWER, z, term_constant(terms, 2, 0))
                            : term_of(terms, TERM_MULTIPLY, z, stored);
        stored = code == STORE ? z : stored;
    }
    *term = code < 0 ? TERM_ZERO : z;
    return code < 0 || code == ADD || REFUSE(error, "add must end them");
}

static bool read_formula_key(Location *location, const char *key, char *value, Error *error)
{
    if (!value) {
        if (location->phase_count == MAX_PHASES)
            return REFUSE(error, "a hybrid has at most %d formulas", MAX_PHASES);
        location->phases[location->phase_count++] = (Phase){.power = 2};
        return true;
    }
    if (location->phase_count == 0)
        return REFUSE(error, "[[formula]] must come before it");
    Phase *phase = &location->phases[location->phase_count - 1];
    static const char *const fold_keys[] = {"formula.abs_x", "formula.abs_y", "formula.neg_x",
                                            "formula.neg_y", NULL};
    bool *const folds[] = {&phase->folds.abs_x, &phase->folds.abs_y, &phase->folds.neg_x,
                           &phase->folds.neg_y};
    int index = 0;
    if (parse_choice(&index, key, fold_keys, error))
        return read_truth(folds[index], value, error);
    if (parse_is_word(key, "formula.power"))
        return parse_int(&phase->power, value, 1, 1 << 16, error);
    return !parse_is_word(key, "formula.opcodes") ||
           read_opcodes(&location->terms, value, &phase->by_opcodes, error);
}

static bool read_transform(Location *location, const char *key, const char *value, Error *error)
{
    const double max = 1e6;
    if (parse_is_word(key, "rotate") || parse_is_word(key, "transform.rotate"))
        return parse_double(&location->rotate, value, -max, max, error);
    if (parse_is_word(key, "transform.stretch_angle"))
        return parse_double(&location->stretch_angle, value, -max, max, error);
    if (parse_is_word(key, "transform.stretch_amount"))
        return parse_double(&location->stretch_amount, value, -1e4, 1e4, error);
    if (parse_is_word(key, "transform.reflect"))
        return read_truth(&location->reflects, value, error);
    return !parse_is_word(key, "transform.exponential_map") ||
           read_truth(&location->is_exponential, value, error);
}

static bool read_key(void *context, const char *key, char *value, Error *error)
{
    static const char *const keys[] = {"location.real",
                                       "location.imag",
                                       "location.zoom",
                                       "bailout.iterations",
                                       "real",
                                       "imag",
                                       "zoom",
                                       "iterations",
                                       NULL};
    Location *location = context;
    Import *import = location->import;
    if (ascii_case_starts_with(key, "formula")) {
        location->is_f3 = true;
        return read_formula_key(location, key, value, error);
    }
    if (!value)
        return true;
    location->is_f3 |= parse_is_word(value, "fraktaler-3");
    if (parse_is_word(key, "bailout.escape_radius"))
        return import_set(import, "escape-radius", value, error);
    int index = 0;
    if (!parse_choice(&index, key, keys, error))
        return read_transform(location, key, value, error);
    *(index < 4 ? &location->is_f3 : &location->is_rust_fractal) = true;
    index %= 4;
    return index < 2 ? import_point(&import->scene->view.center, index ? NULL : value,
                                    index ? value : NULL, error)
                     : import_set(import, index == 2 ? "zoom" : "iterations", value, error);
}

/* rust-fractal's screen has y down. */
static Matrix axes_of(const Location *location)
{
    bool reflects = location->reflects || !location->is_f3;
    Matrix axes = matrix_multiply(
        import_turn(location->reflects ? -location->rotate : location->rotate),
        import_stretch(exp2(location->stretch_amount / 100), location->stretch_angle));
    return reflects ? matrix_multiply(axes, import_reflection()) : axes;
}

static bool set_formula(Location *location, Error *error)
{
    Terms *terms = &location->terms;
    Text formula = {0};
    bool ok = true;
    for (const Phase *phase = location->phases;
         ok && phase < location->phases + location->phase_count; phase++) {
        int folded = hybrid_fold(terms, term_leaf(terms, TERM_Z), phase->folds);
        int power = term_of(terms, TERM_POWER, folded, term_constant(terms, phase->power, 0));
        ok = hybrid_add(&formula, location->import, terms,
                        phase->by_opcodes ? phase->by_opcodes : power, error);
    }
    ok = ok && (location->phase_count == 0 || hybrid_finish(location->import, &formula, error));
    text_free(&formula);
    return ok || LOCATE(error, "the formula cannot be drawn");
}

bool toml_location_read(Import *import, char *text, Error *error)
{
    Scene *scene = import->scene;
    scene->view.julia = false;
    decimal_set(&scene->view.zoom, 1, 0);
    scene->iterations = 1024;
    scene->escape_radius = 625;
    Location location = {.import = import};
    terms_init(&location.terms);
    bool ok =
        toml_read(text, read_key, &location, error) &&
        (location.is_f3 || location.is_rust_fractal ||
         REFUSE(
             error,
             "this is no location of Fraktaler 3 or rust-fractal: it has no real, imag or zoom")) &&
        import_set_axes(import, axes_of(&location), 1e-9, error) && set_formula(&location, error);
    if (location.is_exponential)
        import_ignore(import, "exponential_map");
    terms_destroy(&location.terms);
    return ok;
}
