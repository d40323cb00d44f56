#include "scene/formula_types.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "scene/parse.h"

#include <stdlib.h>
#include <string.h>

static bool check_name(const char *name, Error *error)
{
    bool ok = ascii_is_alnum(*name) && !ascii_is_digit(*name);
    for (const char *at = name; *at; at++)
        ok = ok && (ascii_is_alnum(*at) || *at == '_');
    if (!ok)
        return REFUSE(error, "'%.40s' is not a name; write a letter, then letters, digits or _",
                      name);
    return strlen(name) <= MAX_PARAMETER_NAME ||
           REFUSE(error, "the name is too long; keep to %d characters", MAX_PARAMETER_NAME);
}

static bool parse_parameter(const Option *option, View *view, char *text, Error *error)
{
    if (parse_is_word(text, option->type->keyword)) {
        view_clear_parameters(view);
        return true;
    }
    char *equals = strchr(text, '=');
    if (!equals)
        return REFUSE(error, "write NAME=VALUE, such as a=0.5+0.1i");
    *equals = '\0';
    const char *name = string_trim(text);
    Point value;
    point_init(&value);
    bool ok = check_name(name, error) && parse_point(&value, equals + 1, error) &&
              (view_set_parameter(view, name, &value) ||
               REFUSE(error,
                      "too many parameters; keep to %d, or drop the earlier ones with "
                      "--param none",
                      MAX_PARAMETERS));
    point_destroy(&value);
    return ok;
}

static bool parse_parameters(const Option *option, void *field, const char *text, Error *error)
{
    View changed;
    view_init(&changed);
    view_copy_formula(&changed, field);
    char *list = xstrdup(text);
    bool ok = true;
    for (char *rest = list; ok && rest;)
        ok = parse_parameter(option, &changed, option_next_value(option, &rest), error);
    if (ok)
        view_copy_formula(field, &changed);
    free(list);
    view_destroy(&changed);
    return ok;
}

static bool print_parameters(const Option *option, const void *field, Text *text)
{
    const View *view = field;
    for (int index = 0; index < view->parameter_count; index++) {
        text_add(text, "%s%s=", index ? option->type->separator : "", view->parameters[index].name);
        point_print(text, &view->parameters[index].value);
    }
    return view->parameter_count > 0;
}

static bool parameters_equal(const void *a, const void *b)
{
    return view_same_parameters(a, b);
}

const OptionType OPTION_PARAMETERS = {.parse = parse_parameters,
                                      .print = print_parameters,
                                      .equal = parameters_equal,
                                      .repeats = true,
                                      .keyword = "none",
                                      .separator = ";"};

/* RE,IM is a number everywhere else, but no expression. So it is rewritten as a sum. */
static void add_as_expression(Text *expression, const char *text)
{
    Point point;
    point_init(&point);
    Error no_pair;
    if (strchr(text, ',') && parse_point(&point, text, &no_pair)) {
        decimal_print(expression, &point.re);
        text_add(expression, "%s", mpz_sgn(point.im.digits) < 0 ? "" : "+");
        decimal_print(expression, &point.im);
        text_add(expression, "i");
    } else {
        text_add(expression, "%s", text);
    }
    point_destroy(&point);
}

static bool parse_start(const Option *option, void *field, const char *text, Error *error)
{
    View *view = field;
    if (parse_is_word(text, option->type->keyword)) {
        view->start[0] = '\0';
        return true;
    }
    Text expression = {0};
    add_as_expression(&expression, text);
    const char *start = expression.length > 0 ? string_trim(expression.chars) : "";
    bool ok = (*start || REFUSE(error, "give a number, an expression in c, critical or auto")) &&
              (strlen(start) <= MAX_START_BYTES ||
               REFUSE(error, "too long; keep to %d characters, and give a long number as a --param",
                      MAX_START_BYTES));
    if (ok)
        snprintf(view->start, sizeof view->start, "%s", start);
    text_free(&expression);
    return ok;
}

static bool print_start(const Option *option, const void *field, Text *text)
{
    const View *view = field;
    text_add(text, "%s", view->start[0] ? view->start : option->type->keyword);
    return true;
}

static bool starts_equal(const void *a, const void *b)
{
    return ascii_case_equal(((const View *)a)->start, ((const View *)b)->start);
}

const OptionType OPTION_START = {
    .parse = parse_start, .print = print_start, .equal = starts_equal, .keyword = "auto"};

static bool is_zero(const char *text)
{
    Decimal number;
    decimal_init(&number);
    Error no_number;
    bool zero = parse_decimal(&number, text, &no_number) && mpz_sgn(number.digits) == 0;
    decimal_destroy(&number);
    return zero;
}

static bool parse_tolerance(const Option *option, void *field, const char *text, Error *error)
{
    Error cause;
    if (parse_is_word(text, option->type->keyword))
        *(double *)field = AUTOMATIC_TOLERANCE;
    else if (is_zero(text))
        *(double *)field = 0;
    else if (!parse_double(field, text, option->min, option->max, &cause))
        return REFUSE(error, "%s, 0 for none, or %s", cause.message, option->type->keyword);
    return true;
}

static bool print_tolerance(const Option *option, const void *field, Text *text)
{
    if (*(const double *)field >= 0)
        return OPTION_REAL.print(option, field, text);
    text_add(text, "%s", option->type->keyword);
    return true;
}

const OptionType OPTION_TOLERANCE = {.parse = parse_tolerance,
                                     .print = print_tolerance,
                                     .equal = option_reals_equal,
                                     .print_limit = option_print_real_limit,
                                     .keyword = "auto"};
