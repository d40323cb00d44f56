/* From a type, or a formula of a file, and the settings that change it, to a script. */
#include "io/import/par_parts.h"

#include "base/file.h"
#include "scene/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    Text *script;
    bool is_named; /* the file, by the entry */
    Error unread;  /* why another could not be read; empty if all could */
} Search;

static bool take_formula(const ParEntries *entries, const Search *search)
{
    const ParEntry *entry = par_entries_find(entries, search->name, true);
    if (entry)
        text_add(search->script, "%s", entry->body);
    return entry != NULL;
}

/* Another file's formula of that name must not stand in for that of the named one. */
static SearchResult search_file(void *context, const char *path, Error *error)
{
    Search *search = context;
    Error cause;
    char *text = file_read_text(path, &cause);
    if (!text) {
        bool fails = search->is_named || cause.kind != ERROR_INPUT;
        *(fails ? error : &search->unread) = cause;
        return fails ? SEARCH_FAILED : SEARCH_MISSED;
    }
    ParEntries entries = {0};
    par_entries_read(&entries, text, true, &cause); /* those before a fault are of use */
    bool found = take_formula(&entries, search);
    par_entries_destroy(&entries);
    free(text);
    return found ? SEARCH_FOUND : SEARCH_MISSED;
}

/* Like Fractint, it tries every formula file if the one that is named lacks it. */
bool par_find_formula(const Import *import, const ParSettings *settings, const ParEntries *own,
                      Text *script, Error *error)
{
    text_add(script, "%s", settings->type.fields[TYPE_FORMULA]);
    Search search = {settings->values[KEY_FORMULANAME], script, .is_named = true};
    const char *file = settings->values[KEY_FORMULAFILE];
    if (script->length > 0)
        return true;
    if (!search.name)
        return REFUSE(error, "type=formula needs a formulaname");
    SearchResult result = take_formula(own, &search) ? SEARCH_FOUND : SEARCH_MISSED;
    if (result == SEARCH_MISSED && file)
        result = par_search_files(import, file, ".frm", "formula", search_file, &search, error);
    search.is_named = false;
    if (result == SEARCH_MISSED)
        result = par_search_files(import, NULL, ".frm", "formula", search_file, &search, error);
    if (result == SEARCH_MISSED)
        return REFUSE(error, "the formula %.80s is not in the file; put %.80s beside it%s%.400s",
                      search.name, file ? file : "a .frm file that has it",
                      search.unread.message[0] ? ". It may be in one that failed: " : "",
                      search.unread.message);
    return result == SEARCH_FOUND;
}

/* The Julia constant keeps all its digits. */
static bool read_params(Import *import, ParSettings *settings, Text *prologue, Error *error)
{
    const char *numbers[PAR_PARAMS];
    for (int index = 0; index < PAR_PARAMS; index++)
        numbers[index] = "0";
    import_split(settings->type.fields[TYPE_PARAMS], numbers, PAR_PARAMS);
    import_split(settings->values[KEY_PARAMS], numbers, PAR_PARAMS);
    for (int index = 0; index < PAR_PARAMS; index++) {
        if (!parse_double(&settings->params[index], numbers[index], -1e300, 1e300, error))
            return par_blame(settings, KEY_PARAMS, error);
        const char name[] = {'p', (char)('1' + index / 2), '\0'};
        if (index % 2)
            import_define(prologue, name, settings->params[index - 1], settings->params[index]);
    }
    return !strstr(settings->type.fields[TYPE_FORMULA], "julia_c") ||
           import_point(&import->scene->view.c, numbers[0], numbers[1], error) ||
           par_blame(settings, KEY_PARAMS, error);
}

/* In a circle of this squared radius. What is automatic is left out, or -1 for the radius. */
static bool add_inversion(const Import *import, const ParSettings *settings, double height,
                          Text *prologue, Error *error)
{
    const Point *center = &import->scene->view.center;
    double circle[] = {0, decimal_to_double(&center->re),
                       decimal_to_double(&center->im) * (import->mirrored ? -1 : 1)};
    if (par_read_numbers(settings, KEY_INVERT, circle, 3, error) < 0)
        return false;
    if (circle[0] == 0)
        return true;
    import_define(prologue, "inversion", circle[0] < 0 ? height / 6 : circle[0], 0);
    import_define(prologue, "pole", circle[1], circle[2]);
    text_add(prologue, "pixel=pole+inversion/conj(pixel-pole),");
    return true;
}

static bool write_prologue(Import *import, ParSettings *settings, Text *prologue, Error *error)
{
    const int usual_rows = 600;
    double height = 4 / decimal_to_double(&import->scene->view.zoom);
    double first[2] = {0};
    bool has_first = settings->values[KEY_INITORBIT] && *settings->values[KEY_INITORBIT] != 'p';
    if (!read_params(import, settings, prologue, error) ||
        !add_inversion(import, settings, height, prologue, error) ||
        (has_first && par_read_numbers(settings, KEY_INITORBIT, first, 2, error) < 0))
        return false;
    import_define(prologue, "maxit", (double)import->scene->iterations, 0);
    import_define(prologue, "ismand",
                  !settings->values[KEY_ISMAND] || *settings->values[KEY_ISMAND] == 'y', 0);
    if (!*settings->type.fields[TYPE_FORMULA])
        return true;
    import_define(prologue, "bailout", settings->bailout, 0);
    import_define(prologue, "version", settings->version, 0);
    import_define(prologue, "spacing", height / usual_rows, 0);
    import_define(prologue, "first", first[0], first[1]);
    text_add(prologue, "%s", has_first ? "" : "first=pixel");
    return true;
}

static bool add_test(const ParSettings *settings, Text *script, Error *error)
{
    static const char *const names[] = {"mod", "real", "imag", "or", "and", "manh", "manr", NULL};
    static const char *const tests[] = {
        "|z|<bailout",
        "real(z)^2<bailout",
        "imag(z)^2<bailout",
        "real(z)^2<bailout && imag(z)^2<bailout",
        "real(z)^2<bailout || imag(z)^2<bailout",
        "(cabs(real(z))+cabs(imag(z)))^2<bailout",
        "(real(z)+imag(z))^2<bailout",
    };
    int index = 0;
    if (settings->values[KEY_BAILOUTEST] &&
        !parse_choice(&index, settings->values[KEY_BAILOUTEST], names, error))
        return par_blame(settings, KEY_BAILOUTEST, error);
    text_add(script, "%s", tests[index]);
    return true;
}

bool par_set_formula(Import *import, ParSettings *settings, const char *script,
                     Translation *translation, Error *error)
{
    char *const *type = settings->type.fields;
    Text prologue = {0}, whole = {0};
    text_add(&whole, "%s", script);
    bool ok = write_prologue(import, settings, &prologue, error) &&
              (!string_ends_with(type[TYPE_FORMULA], ",") || add_test(settings, &whole, error));
    TranslationSource source = {
        {prologue.chars, whole.chars, {"sin", "sqr", "sinh", "cosh"}, NULL, NULL},
        .keeps_last_z = par_needs_last_z(settings)};
    import_split(type[TYPE_FUNCTIONS], source.script.functions, SCRIPT_FUNCTIONS);
    import_split(settings->values[KEY_FUNCTION], source.script.functions, SCRIPT_FUNCTIONS);
    ok = ok &&
         import_translate(import, source, *type[0] ? type[0] : settings->values[KEY_FORMULANAME],
                          translation, error);
    if (ok)
        translation->count_offset -= (int)strtol(type[TYPE_UNCOUNTED], NULL, 10);
    text_free(&prologue);
    text_free(&whole);
    return ok;
}
