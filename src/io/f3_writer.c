#include "io/f3_writer.h"

#include "formula/match_builtin.h"
#include "io/import/hybrid.h"
#include "scene/parse.h"

#include <math.h>
#include <string.h>

enum {
    FOLD_BITS = 4, /* of a Folds, as a number */
};

static const char *const FOLD_KEYS[FOLD_BITS] = {"abs_x", "abs_y", "neg_x", "neg_y"};

static Folds folds_of(int bits)
{
    return (Folds){bits & 1, bits & 2, bits & 4, bits & 8};
}

static bool is_folded_power(const Program *program, int line, int folds, int power)
{
    Terms terms;
    terms_init(&terms);
    int z = hybrid_fold(&terms, term_leaf(&terms, TERM_Z), folds_of(folds));
    z = term_of(&terms, TERM_POWER, z, term_constant(&terms, power, 0));
    Text text = {0};
    Error none; /* it is short */
    hybrid_add(&text, &(Import){0}, &terms, z, &none);
    Program *tried = program_compile(&(FormulaSource){.steps = text.chars, .start = "0"}, &none);
    bool same = tapes_agree(&program->direct[0][line], &tried->direct[0][1]);
    program_destroy(tried);
    text_free(&text);
    terms_destroy(&terms);
    return same;
}

static bool add_phase(Text *text, const Program *program, int line)
{
    double degree = program->parsed.graph.nodes[program->parsed.lines[line].z].degree;
    if (!tape_is_piecewise_polynomial(&program->direct[0][line]) || degree < 2)
        return false;
    int power = (int)degree;
    for (int folds = 0; folds < 1 << FOLD_BITS; folds++) {
        if (!is_folded_power(program, line, folds, power))
            continue;
        text_add(text, "\n[[formula]]\n");
        for (int bit = 0; bit < FOLD_BITS; bit++) {
            if (folds >> bit & 1)
                text_add(text, "%s = true\n", FOLD_KEYS[bit]);
        }
        text_add(text, "power = %d\n", power);
        return true;
    }
    return false;
}

static bool add_formula(Text *text, const View *view)
{
    NamedFormula named;
    Error other;
    Program *program = program_compile(
        &(FormulaSource){.steps = formula_expression(&view->formula, &named), .start = "0"},
        &other);
    bool ok = program && !program->traits.has_w && !program->parsed.uses_pixel;
    for (int phase = 0; ok && phase < program->parsed.phases; phase++)
        ok = add_phase(text, program, line_of_phase(&program->parsed, phase));
    program_destroy(program);
    return ok;
}

bool f3_check(const Scene *scene, Error *error)
{
    const View *view = &scene->view;
    Text unused = {0};
    const char *lacks = view->julia                                          ? "a Julia set"
                        : view->start[0] && !parse_is_word(view->start, "0") ? "a start"
                        : view->tolerance > 0                                ? "a tolerance"
                        : !add_formula(&unused, view) ? "a formula other than powers of a folded z"
                                                      : NULL;
    text_free(&unused);
    return !lacks ||
           REFUSE(error, "a .f3.toml file cannot hold %s; save the scene as .json", lacks);
}

static void print_decimal(Text *text, const char *key, const Decimal *number)
{
    text_add(text, "%s = \"", key);
    decimal_print(text, number);
    text_add(text, "\"\n");
}

/* Without a point or an exponent it would be an integer, which Fraktaler 3 passes over. */
static void print_float(Text *text, const char *key, double number)
{
    text_add(text, "%s = ", key);
    size_t start = text->length;
    text_add_double(text, number + 0.0);
    text_add(text, "%s\n", strpbrk(text->chars + start, ".e") ? "" : ".0");
}

void f3_print(Text *text, const Scene *scene, i64 limit)
{
    static const char *const limits[] = {"iterations", "maximum_reference_iterations",
                                         "maximum_perturb_iterations", NULL};
    const View *view = &scene->view;
    text_add(text, "program = \"fraktaler-3\"\nversion = \"2.1\"\n\n[location]\n");
    print_decimal(text, "real", &view->center.re);
    print_decimal(text, "imag", &view->center.im);
    print_decimal(text, "zoom", &view->zoom);
    text_add(text, "\n[bailout]\n");
    for (const char *const *key = limits; *key; key++)
        text_add(text, "%s = %lld\n", *key, (long long)limit);
    print_float(text, "escape_radius", scene->escape_radius);
    text_add(text, "\n[image]\nwidth = %d\nheight = %d\nsubframes = %d\n\n[transform]\n",
             scene->width, scene->height, scene->samples);
    print_float(text, "rotate", view->rotate);
    print_float(text, "stretch_angle", view->stretch_angle);
    print_float(text, "stretch_amount", 100 * log2(view->stretch));
    add_formula(text, view);
}
