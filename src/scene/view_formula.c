/* What a view adds to its formula: parameters, a start and a tolerance. view.h declares these. */
#include "scene/view.h"

#include "base/ascii.h"
#include "kernels/interface/family.h"
#include "scene/parse.h"

#include <string.h>

static void resize_parameters(View *view, int count)
{
    for (int index = count; index < view->parameter_count; index++)
        point_destroy(&view->parameters[index].value);
    for (int index = count; index > 0 && index > view->parameter_count; index--)
        point_init(&view->parameters[index - 1].value);
    view->parameter_count = count;
}

void view_clear_parameters(View *view)
{
    resize_parameters(view, 0);
}

const Point *view_parameter(const View *view, const char *name)
{
    for (int index = 0; index < view->parameter_count; index++) {
        if (ascii_case_equal(view->parameters[index].name, name))
            return &view->parameters[index].value;
    }
    return NULL;
}

bool view_set_parameter(View *view, const char *name, const Point *value)
{
    FormulaParameter added = {0};
    for (int at = 0; at < MAX_PARAMETER_NAME && name[at]; at++)
        added.name[at] = ascii_to_lower(name[at]);
    int index = 0;
    while (index < view->parameter_count && strcmp(view->parameters[index].name, added.name) < 0)
        index++;
    FormulaParameter *slot = &view->parameters[index];
    if (view_parameter(view, added.name)) {
        point_copy(&slot->value, value);
        return true;
    }
    if (view->parameter_count == MAX_PARAMETERS)
        return false;
    point_init(&added.value);
    point_copy(&added.value, value);
    memmove(slot + 1, slot, (size_t)(view->parameter_count++ - index) * sizeof *slot);
    *slot = added;
    return true;
}

void view_copy_formula(View *to, const View *from)
{
    to->formula = from->formula;
    resize_parameters(to, from->parameter_count);
    for (int index = 0; index < from->parameter_count; index++) {
        FormulaParameter *parameter = &to->parameters[index];
        memmove(parameter->name, from->parameters[index].name, sizeof parameter->name);
        point_copy(&parameter->value, &from->parameters[index].value);
    }
    memmove(to->start, from->start, strlen(from->start) + 1);
    to->tolerance = from->tolerance;
    to->unbounded = from->unbounded;
}

static bool same_names(const View *a, const View *b)
{
    bool same = a->parameter_count == b->parameter_count;
    for (int index = 0; same && index < a->parameter_count; index++)
        same = strcmp(a->parameters[index].name, b->parameters[index].name) == 0;
    return same;
}

bool view_same_parameters(const View *a, const View *b)
{
    bool same = same_names(a, b);
    for (int index = 0; same && index < a->parameter_count; index++)
        same = point_equal(&a->parameters[index].value, &b->parameters[index].value);
    return same;
}

bool view_same_formula_but_values(const View *a, const View *b)
{
    return formula_equal(&a->formula, &b->formula) && same_names(a, b) &&
           ascii_case_equal(a->start, b->start) && a->tolerance == b->tolerance;
}

bool view_same_formula(const View *a, const View *b)
{
    return view_same_formula_but_values(a, b) && view_same_parameters(a, b) &&
           a->unbounded == b->unbounded;
}

bool view_is_quadratic(const View *view)
{
    bool from_zero = view->julia || !view->start[0] || parse_is_word(view->start, "0") ||
                     parse_is_word(view->start, "critical");
    return view->formula.power == 2 && from_zero && view->tolerance <= 0;
}

int view_family(const View *view)
{
    return view_is_quadratic(view) ? FAMILY_QUADRATIC : FAMILY_FORMULA;
}

bool view_converges(const View *view)
{
    return view_tolerance(view, 64) > 0;
}

/* The smooth count needs the last step's length, which is about the square of the tolerance. */
double view_tolerance(const View *view, int bits)
{
    if (view->tolerance >= 0)
        return view->tolerance;
    return !view->formula.converges ? 0 : bits == 32 ? 1e-3 : 1e-6;
}

bool view_open_formula(View *view)
{
    NamedFormula named;
    formula_expression(&view->formula, &named);
    if (!named.opens[0])
        return false;
    Error none; /* a test opens them all */
    view->julia = parse_is_word(named.opens, "julia");
    return parse_point(&view->c, named.c, &none);
}
