#include "io/import/xpf.h"

#include "base/ascii.h"
#include "base/util.h"
#include "io/import/xpf_parts.h"
#include "scene/parse.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    MAX_WORDS = 5, /* that are kept, of a command and its arguments */
};

/* The fields of assets/foreign/xaos.txt. */
enum {
    FIELD_VIEW = 1,
    FIELD_SEED,
    FIELD_START,
    FIELD_UNCOUNTED,
    FIELD_FORMULA,
};

typedef struct {
    const char *words[MAX_WORDS];
    int count, line;
} Form;

typedef struct {
    Import *import;
    char *cursor;
    int line;
    bool located;
    Row formula;
    const char *user, *user_start;
    bool julia;
    int plane;
    double bailout, angle, perturbation[2];
    XpfColours colours;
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

/* A formula brings its own view, plane and seed. */
static bool set_formula(Parser *parser, const char *name, Error *error)
{
    if (!import_find_row(&parser->formula, "foreign/xaos.txt", name))
        return LACKS_FORMULA(error, "%.80s", name);
    const char *view[] = {"0", "0", "2.5", "2.5"};
    const char *seed[] = {"0", "0"};
    import_split(parser->formula.fields[FIELD_VIEW], view, LENGTH(view));
    parser->julia = import_split(parser->formula.fields[FIELD_SEED], seed, LENGTH(seed)) > 0;
    parser->angle = 0;
    parser->colours.is_magnet = ascii_case_starts_with(name, "magnet");
    return set_view(parser->import, view, error) &&
           import_point(&parser->import->scene->view.c, seed[0], seed[1], error);
}

typedef enum {
    COMMAND_FORMULA,
    COMMAND_USRFORM,
    COMMAND_USRFORMINIT,
    COMMAND_JULIA,
    COMMAND_MAXITER,
    COMMAND_BAILOUT,
    COMMAND_ANGLE,
    COMMAND_PLANE,
    COMMAND_OUTCOLORING,
    COMMAND_INCOLORING,
    COMMAND_DEFAULTPALETTE,
    COMMAND_SHIFTPALETTE,
    COMMAND_JULIASEED, /* from here they have more than one value */
    COMMAND_PERTURBATION,
    COMMAND_FILTER,
    COMMAND_PALETTE,
    COMMAND_VIEW,
} XpfCommand;

static const char *const COMMAND_NAMES[] = {
    "formula",   "usrform",      "usrformInit", "julia",      "maxiter",        "bailout",
    "angle",     "plane",        "outcoloring", "incoloring", "defaultpalette", "shiftpalette",
    "juliaseed", "perturbation", "filter",      "palette",    "view",           NULL};

static bool read_shift(XpfColours *colours, const char *value, bool adds, Error *error)
{
    int shift = 0;
    bool ok = parse_int(&shift, value, -2000000000, 2000000000, error);
    colours->shift =
        ((adds ? colours->shift : 0) + shift % XPF_PALETTE_COLOURS) % XPF_PALETTE_COLOURS;
    return ok;
}

static bool read_colours(Parser *parser, XpfCommand command, const char *const *values,
                         Error *error)
{
    XpfColours *colours = &parser->colours;
    const int max_mode = 99;
    switch (command) {
    case COMMAND_OUTCOLORING:
        return parse_int(&colours->outside, *values, 0, max_mode, error);
    case COMMAND_INCOLORING:
        return parse_int(&colours->inside, *values, 0, max_mode, error);
    case COMMAND_PALETTE:
        return parse_int(&colours->algorithm, values[0], 0, 3, error) &&
               parse_int(&colours->seed, values[1], -INT_MAX, INT_MAX, error) &&
               read_shift(colours, values[2], false, error);
    case COMMAND_FILTER: /* the other two leave the picture much as it is */
        if (parse_is_word(values[1], "#t") && !parse_is_word(*values, "anti") &&
            !parse_is_word(*values, "truecolor"))
            import_ignore(parser->import, "filter");
        return true;
    default:
        colours->algorithm = command == COMMAND_DEFAULTPALETTE ? 0 : colours->algorithm;
        return read_shift(colours, *values, command == COMMAND_SHIFTPALETTE, error);
    }
}

static bool read_command(Parser *parser, XpfCommand command, const char *const *values,
                         Error *error)
{
    static const char *const truths[] = {"#f", "#t", NULL};
    Import *import = parser->import;
    int truth = 0;
    switch (command) {
    case COMMAND_FORMULA:
        return set_formula(parser, *values, error);
    case COMMAND_USRFORM:
    case COMMAND_USRFORMINIT:
        *(command == COMMAND_USRFORM ? &parser->user : &parser->user_start) = *values;
        return true;
    case COMMAND_JULIA:
        parser->julia = parse_is_word(*values, "#t");
        return parse_choice(&truth, *values, truths, error);
    case COMMAND_MAXITER:
        return import_set(import, "iterations", *values, error);
    case COMMAND_BAILOUT:
        return parse_double(&parser->bailout, *values, 1e-18, 1e18, error);
    case COMMAND_ANGLE:
        return parse_double(&parser->angle, *values, -1e6, 1e6, error);
    case COMMAND_PLANE:
        return parse_int(&parser->plane, *values, 0, 6, error);
    case COMMAND_JULIASEED:
        return import_point(&import->scene->view.c, values[0], values[1], error);
    case COMMAND_PERTURBATION:
        return parse_double(&parser->perturbation[0], values[0], -1e6, 1e6, error) &&
               parse_double(&parser->perturbation[1], values[1], -1e6, 1e6, error);
    case COMMAND_VIEW:
        return set_view(import, values, error);
    default:
        return read_colours(parser, command, values, error);
    }
}

/* Any other command is about an animation, or about how XaoS works. */
static bool read_form(Parser *parser, const Form *form, Error *error)
{
    int command = 0;
    if (!parse_choice(&command, form->words[0], COMMAND_NAMES, error))
        return true;
    parser->located |= command == COMMAND_VIEW || command == COMMAND_FORMULA;
    int count = command < COMMAND_JULIASEED ? 1 : int_max(2, command - COMMAND_FILTER + 2);
    return has_arguments(form, count, error) &&
           read_command(parser, (XpfCommand)command, form->words + 1, error);
}

static bool apply_formula(Parser *parser, Translation *translation, Error *error)
{
    static const char *const planes[] = {"pixel",
                                         "1/pixel",
                                         "1/pixel+0.25",
                                         "pixel/2-pixel^2/4",
                                         "0.5/pixel-0.25/pixel^2",
                                         "0.25-0.25/pixel^2",
                                         "1/pixel-1.40115"};
    char *const *fields = parser->formula.fields;
    Text prologue = {0}, script = {0}, name = {0};
    import_define(&prologue, "bailout", parser->bailout, 0);
    import_define(&prologue, "z", parser->perturbation[0], parser->perturbation[1]);
    text_add(&prologue, "pixel=%s, %s", planes[parser->plane],
             parser->julia          ? "z=pixel, c=julia_c"
             : *fields[FIELD_START] ? "c=pixel"
                                    : "z=z+pixel, c=pixel");
    text_add(&script, "%s%s", fields[FIELD_FORMULA],
             string_ends_with(fields[FIELD_FORMULA], ",") ? "|z|<bailout" : "");
    parser->colours.is_users = strcmp(fields[0], "user") == 0;
    text_add(&name, "%s", parser->colours.is_users ? parser->user : fields[0]);
    TranslationSource source = {{prologue.chars, script.chars, .user = parser->user,
                                 .user_start = *parser->user_start ? parser->user_start : "z"},
                                .tests_start = true,
                                .keeps_last_z = xpf_needs_last_z(&parser->colours)};
    bool ok = import_translate(parser->import, source, name.chars, translation, error);
    parser->colours.uncounted = *fields[FIELD_UNCOUNTED] != '\0';
    text_free(&prologue);
    text_free(&script);
    text_free(&name);
    return ok;
}

bool xpf_read(Import *import, char *text, Error *error)
{
    import->scene->iterations = 170;
    Parser parser = {import, .line = 1, .user = "(abs(re(z))+i*abs(im(z)))^2+c", .user_start = "",
                     .bailout = 4};
    parser.cursor = text;
    if (!set_formula(&parser, "mandel", error))
        return false;
    for (skip_blanks(&parser); *parser.cursor; skip_blanks(&parser)) {
        Form form;
        if (!take_form(&parser, &form, error))
            return LOCATE(error, "line %d", form.line);
        if (!read_form(&parser, &form, error))
            return LOCATE(error, "line %d: %.40s", form.line, form.words[0]);
    }
    if (!parser.located)
        return REFUSE(error, "this is no XaoS position: it has no (view ...) or (formula ...)");
    /* Its screen's y points down. */
    Translation translation;
    return import_set_axes(import, matrix_multiply(import_turn(-parser.angle), import_reflection()),
                           1, error) &&
           apply_formula(&parser, &translation, error) &&
           xpf_set_look(import, &parser.colours, &translation, error);
}
