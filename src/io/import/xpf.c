#include "io/import/xpf.h"

#include "base/ascii.h"
#include "scene/parse.h"

#include <math.h>
#include <string.h>

enum {
    MAX_WORDS = 5, /* that are kept, of a command and its arguments */
};

typedef struct {
    const char *words[MAX_WORDS];
    int count, line;
} Form;

typedef struct {
    Import *import;
    char *cursor;
    int line;
    const char *formula, *user_formula;
    const char *variation; /* a command that changes the formula */
    bool located, framed;
} Parser;

static void skip_blanks(Parser *parser)
{
    char *at = parser->cursor;
    while (ascii_is_space(*at) || *at == ';') {
        parser->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        at += *at == ';' ? strcspn(at, "\r\n") : 1;
    }
    parser->cursor = at;
}

/* Cuts the word out in place. It is moved back by one byte, over its delimiter, to make room for
 * the terminating zero. */
static const char *take_word(Parser *parser)
{
    bool string = *parser->cursor == '"';
    char *start = parser->cursor + (string || *parser->cursor == '\'');
    size_t length = strcspn(start, string ? "\"" : " \t\r\n\v\f();\"");
    for (size_t index = 0; index < length; index++)
        parser->line += start[index] == '\n';
    parser->cursor = start + length + (string && start[length]);
    memmove(start - 1, start, length);
    (start - 1)[length] = '\0';
    return start - 1;
}

static bool take_form(Parser *parser, Form *form, Error *error)
{
    *form = (Form){.line = parser->line};
    if (*parser->cursor != '(')
        return REFUSE(error, "'%.*s' is not a command in brackets",
                      (int)fmin((double)strcspn(parser->cursor, "\r\n"), 40), parser->cursor);
    parser->cursor++;
    for (skip_blanks(parser); *parser->cursor != ')'; skip_blanks(parser)) {
        if (!*parser->cursor || *parser->cursor == '(')
            return REFUSE(error, "the bracket is not closed");
        const char *word = take_word(parser);
        if (form->count < MAX_WORDS)
            form->words[form->count] = word;
        form->count++;
    }
    parser->cursor++;
    return form->count > 0 || REFUSE(error, "the brackets are empty");
}

static bool has_arguments(const Form *form, int count, Error *error)
{
    return form->count == count + 1 || REFUSE(error, "it takes %d value%s, not %d", count,
                                              count == 1 ? "" : "s", form->count - 1);
}

static bool set_view(Import *import, const char *const *numbers, Error *error)
{
    Scene *scene = import->scene;
    Point size, zero;
    point_init(&size);
    point_init(&zero);
    double tallness = (double)scene->height / scene->width;
    bool ok = import_point(&scene->view.center, numbers[0], numbers[1], error) &&
              import_point(&size, numbers[2], numbers[3], error) &&
              ((mpz_sgn(size.re.digits) > 0 && mpz_sgn(size.im.digits) > 0) ||
               REFUSE(error, "the width and the height must be above 0"));
    bool wide = ok && decimal_log2(&size.re) + log2(tallness) > decimal_log2(&size.im);
    ok = ok && import_set_height(import, &zero.re, wide ? &size.re : &size.im, wide ? tallness : 1,
                                 error);
    point_destroy(&size);
    point_destroy(&zero);
    return ok;
}

static bool is_all_zero(const Form *form)
{
    bool zero = form->count > 1 && form->count <= MAX_WORDS;
    for (int index = 1; zero && index < form->count; index++)
        zero = import_equals(form->words[index], 0) || parse_is_word(form->words[index], "#f");
    return zero;
}

static bool read_single(Parser *parser, const char *name, const char *value, Error *error)
{
    static const char *const truths[] = {"#f", "#t", NULL};
    Import *import = parser->import;
    int julia = 0;
    if (parse_is_word(name, "maxiter"))
        return import_set(import, "iterations", value, error);
    if (parse_is_word(name, "bailout"))
        return import_set_bailout(import, value, error);
    if (parse_is_word(name, "angle"))
        return import_set(import, "rotate", value, error);
    if (parse_is_word(name, "formula"))
        parser->formula = value;
    else if (parse_is_word(name, "usrform"))
        parser->user_formula = value;
    else if (parse_choice(&julia, value, truths, error))
        import->scene->view.julia = julia;
    else
        return false;
    return true;
}

static bool read_form(Parser *parser, const Form *form, Error *error)
{
    static const char *const singles[] = {"maxiter", "bailout", "angle", "formula",
                                          "usrform", "julia",   NULL};
    Import *import = parser->import;
    const char *name = form->words[0];
    parser->framed |= parse_is_word(name, "view");
    parser->located |= parse_is_word(name, "view") || parse_is_word(name, "formula");
    for (const char *const *single = singles; *single; single++) {
        if (parse_is_word(name, *single))
            return has_arguments(form, 1, error) &&
                   read_single(parser, name, form->words[1], error);
    }
    if (parse_is_word(name, "view"))
        return has_arguments(form, 4, error) && set_view(import, form->words + 1, error);
    if (parse_is_word(name, "juliaseed"))
        return has_arguments(form, 2, error) &&
               import_point(&import->scene->view.c, form->words[1], form->words[2], error);
    if (parse_is_word(name, "plane") || parse_is_word(name, "perturbation"))
        parser->variation = is_all_zero(form) ? parser->variation : name;
    else if (parse_is_word(name, "defaultpalette") ||
             (!parse_is_word(name, "initstate") && !is_all_zero(form)))
        import_ignore(import, name);
    return true;
}

static bool read_formula(const Parser *parser, Error *error)
{
    static const char *const powers[] = {"mandel",  "mandel3", "mandel4",
                                         "mandel5", "mandel6", NULL};
    int index = 0;
    if (parse_is_word(parser->formula, "user"))
        return LACKS_FORMULA(error, "the user's %.200s", parser->user_formula);
    /* Each formula has a default view of its own, and only that of mandel is known here. */
    if (!parse_choice(&index, parser->formula, powers, error) || (index > 0 && !parser->framed))
        return LACKS_FORMULA(error, "%.80s%s", parser->formula,
                             index > 0 ? " with no (view ...)" : "");
    parser->import->scene->view.formula = formula_of_power(2 + index);
    return !parser->variation || LACKS_FORMULA(error, "mandel with another %s", parser->variation);
}

bool xpf_read(Import *import, char *text, Error *error)
{
    static const char *const whole_set[] = {"-0.75", "0", "2.5", "2.5"};
    Scene *scene = import->scene;
    scene->view.julia = false;
    scene->iterations = 170;
    scene->escape_radius = 2;
    if (!import_point(&scene->view.c, "0", "0", error) || !set_view(import, whole_set, error))
        return false;
    Parser parser = {import, .line = 1, .formula = "mandel", .user_formula = ""};
    parser.cursor = text;
    for (skip_blanks(&parser); *parser.cursor; skip_blanks(&parser)) {
        Form form;
        if (!take_form(&parser, &form, error))
            return LOCATE(error, "line %d", form.line);
        if (!read_form(&parser, &form, error))
            return LOCATE(error, "line %d: %.40s", form.line, form.words[0]);
    }
    if (!parser.located)
        return REFUSE(error, "this is no XaoS position: it has no (view ...) or (formula ...)");
    scene->view.rotate = 0 - scene->view.rotate;
    import_mirror(&scene->view);
    return read_formula(&parser, error);
}
