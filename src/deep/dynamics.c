#include "deep/dynamics.h"

#include "base/ascii.h"
#include "formula/infinity.h"
#include "scene/parse.h"

#include <string.h>

enum {
    /* The view's, the named formula's, c, and those of a critical start. */
    MAX_BINDINGS = 1 + MAX_PARAMETERS + 1 + START_ANCHORS,
};

static const char *const ANCHOR_NAMES[START_ANCHORS] = {"_a", "_b"};

/* Of the parameter that a named formula has a default for. Returns its value. */
static const char *default_parameter(const NamedFormula *named, char *name)
{
    size_t length = strcspn(named->parameter, " ");
    snprintf(name, MAX_NAME_BYTES + 1, "%.*s", (int)length, named->parameter);
    return named->parameter + length;
}

static Binding binding_of(const char *name, const Point *value)
{
    return (Binding){name, decimal_to_double(&value->re), decimal_to_double(&value->im)};
}

/* A tolerance that the user gives holds to the letter. */
static void add_view_traits(Program *program, const View *view)
{
    FormulaTraits *traits = &program->traits;
    const double c[] = {decimal_to_double(&view->c.re), decimal_to_double(&view->c.im)};
    traits->converges = view_converges(view);
    traits->tests_attraction = traits->converges && view->tolerance < 0 && traits->phases == 1 &&
                               !traits->has_w && !traits->centred;
    traits->keeps_move |= traits->converges;
    traits->escape_is_final &= !traits->converges;
    traits->unbounded =
        view->unbounded && traits->converges && infinity_repels(program, view->julia ? c : NULL);
    traits->pole_at_zero = traits->unbounded && has_pole_at_zero(program);
}

bool dynamics_compile(Dynamics *dynamics, const char *start, bool c_is_parameter, Error *error)
{
    const View *view = dynamics->view;
    const char *steps = formula_expression(&view->formula, &dynamics->named);
    Binding bindings[MAX_BINDINGS];
    char name[MAX_NAME_BYTES + 1];
    const char *value = default_parameter(&dynamics->named, name);
    int count = 0;
    bindings[count++] = (Binding){name, ascii_strtod(value + (*value == ' '), &value), 0};
    for (int index = 0; index < view->parameter_count; index++)
        bindings[count++] =
            binding_of(view->parameters[index].name, &view->parameters[index].value);
    bindings[count++] = binding_of("c", &view->c);
    for (int index = 0; index < START_ANCHORS; index++) {
        const double *estimate = dynamics->critical.estimates[index];
        bindings[count++] = (Binding){ANCHOR_NAMES[index], estimate[0], estimate[1]};
    }
    FormulaSource source = {steps,
                            start,
                            bindings,
                            count,
                            .c_is_parameter = c_is_parameter,
                            .has_own_start = start == dynamics->critical.expression};
    program_destroy(dynamics->program);
    Program *program = dynamics->program = program_compile(&source, error);
    if (!program)
        return LOCATE(error, "--formula");
    add_view_traits(program, view);
    return true;
}

void dynamics_close(Dynamics *dynamics)
{
    program_destroy(dynamics->program);
    dynamics->program = NULL;
}

ParameterList dynamics_parameters(const View *view)
{
    NamedFormula named;
    bool has_start = view->start[0] && !parse_is_word(view->start, "critical");
    FormulaSource source = {formula_expression(&view->formula, &named),
                            has_start ? view->start : "0", .binds_all = true};
    ParsedFormula parsed;
    Error ignored; /* it comes up again when the view is drawn */
    ParameterList list = {.is_whole = formula_read(&parsed, &source, &ignored)};
    char name[MAX_NAME_BYTES + 1];
    const char *preset = default_parameter(&named, name);
    for (int symbol = SYMBOL_PI + 1; list.is_whole && symbol < parsed.symbol_count; symbol++) {
        const char *text = parsed.symbols[symbol];
        if (!ascii_is_alpha(*text) || strcmp(text, "c") == 0 || list.count == MAX_PARAMETERS)
            continue;
        snprintf(list.names[list.count], sizeof *list.names, "%s", text);
        snprintf(list.defaults[list.count++], sizeof *list.defaults, "%s",
                 strcmp(text, name) == 0 ? preset + 1 : "");
    }
    parsed_formula_destroy(&parsed);
    return list;
}

const char *dynamics_unused_parameter(const View *view)
{
    ParameterList list = dynamics_parameters(view);
    for (int index = 0; list.is_whole && index < view->parameter_count; index++) {
        bool used = false;
        for (int named = 0; named < list.count; named++)
            used |= strcmp(list.names[named], view->parameters[index].name) == 0;
        if (!used)
            return view->parameters[index].name;
    }
    return NULL;
}

void dynamics_symbol(const Dynamics *dynamics, int index, mpfr_t value)
{
    const char *text = dynamics->program->parsed.symbols[index / 2];
    const Point *point =
        strcmp(text, "c") == 0 ? &dynamics->view->c : view_parameter(dynamics->view, text);
    char name[MAX_NAME_BYTES + 1];
    const char *preset = default_parameter(&dynamics->named, name);
    if (index / 2 == SYMBOL_PI)
        mpfr_const_pi(value, MPFR_RNDN);
    else if (point)
        decimal_to_mpfr(value, index % 2 ? &point->im : &point->re);
    else if (text[0] == '_')
        dynamics->critical.anchor(dynamics, text[1] - 'a', index % 2, value);
    else if (index % 2)
        mpfr_set_zero(value, 1);
    else
        mpfr_strtofr(value, strcmp(text, name) == 0 ? preset : text, NULL, 0, MPFR_RNDN);
}
