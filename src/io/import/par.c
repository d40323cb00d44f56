#include "io/import/par.h"

#include "base/ascii.h"
#include "base/util.h"
#include "io/import/par_parts.h"
#include "io/import/par_view.h"
#include "scene/parse.h"

#include <string.h>

static const char BLANKS[] = " \t\r\n\v\f";

static const char *const KEY_NAMES[] = {
    "reset",   "type",       "formulaname", "formulafile", "function",  "params",
    "ismand",  "initorbit",  "invert",      "maxiter",     "bailout",   "bailoutest",
    "corners", "center-mag", "colors",      "map",         "inside",    "outside",
    "logmap",  "logmode",    "decomp",      "biomorph",    "potential", NULL,
};
_Static_assert(LENGTH(KEY_NAMES) == KEY_COUNT + 1, "a name for each key");

/* These change the picture in a way that is not followed. Any other key chooses how Fractint works,
 * sounds or saves. */
static const char *const EFFECTS[] = {"ranges", "distest",     "finattract", "fillcolor",
                                      "3d",     "viewwindows", "symmetry",   NULL};

bool par_blame(const ParSettings *settings, ParKey key, Error *error)
{
    return LOCATE(error, "line %d: %s", settings->lines[key], KEY_NAMES[key]);
}

bool par_is(const ParSettings *settings, ParKey key, const char *value)
{
    return settings->values[key] && strcmp(settings->values[key], value) == 0;
}

int par_read_numbers(const ParSettings *settings, ParKey key, double *numbers, int max,
                     Error *error)
{
    Text copy = {0};
    text_add(&copy, "%s", settings->values[key] ? settings->values[key] : "");
    const char *parts[PAR_PARAMS] = {0};
    int count = import_split(copy.chars, parts, max);
    for (int index = 0; index < count; index++) {
        if (*parts[index] && !parse_double(&numbers[index], parts[index], -1e300, 1e300, error))
            count = par_blame(settings, key, error) - 1;
    }
    text_free(&copy);
    return count;
}

static void keep_setting(Import *import, ParSettings *settings, const char *key, char *value,
                         int line)
{
    int index = 0;
    Error other;
    if (!parse_choice(&index, key, KEY_NAMES, &other)) {
        if (parse_choice(&index, key, EFFECTS, &other) && !strchr("nN", *value))
            import_ignore(import, EFFECTS[index]);
        if (parse_is_word(key, "passes") && parse_is_word(value, "o")) /* it plots the orbits */
            import_ignore(import, "passes=o");
        return;
    }
    if (!*value && index != KEY_RESET)
        return;
    if (index == KEY_CORNERS || index == KEY_CENTER_MAG)
        settings->values[KEY_CORNERS] = settings->values[KEY_CENTER_MAG] = NULL;
    for (char *at = value; *at && index != KEY_COLORS && index != KEY_FORMULANAME; at++)
        *at = ascii_to_lower(*at);
    settings->values[index] = value;
    settings->lines[index] = line;
}

static bool read_settings(Import *import, ParSettings *settings, const ParEntry *entry,
                          Error *error)
{
    int line = entry->line;
    for (char *cursor = entry->body; *cursor;) {
        char *word = cursor + strspn(cursor, BLANKS);
        line += string_line_of(cursor, word) - 1;
        char *end = word + strcspn(word, BLANKS);
        char *value = word + strcspn(word, "= \t\r\n\v\f");
        if (*value != '=' && end[strspn(end, " \t")] == '=')
            return REFUSE(error, "line %d: %.*s: write key=value, with no spaces", line,
                          int_min((int)(end - word), 40), word);
        bool ends_line = *end == '\n' || (*end == '\r' && end[1] != '\n');
        cursor = end + (*end != '\0');
        *end = '\0';
        if (*value)
            *value++ = '\0';
        keep_setting(import, settings, word, value, line);
        line += ends_line;
    }
    return true;
}

/* Older files end a type's name with fp. */
static bool find_type(ParSettings *settings, Error *error)
{
    static const char table[] = "foreign/fractint.txt";
    const char *type = settings->values[KEY_TYPE] ? settings->values[KEY_TYPE] : "mandel";
    char plain[32];
    snprintf(plain, sizeof plain, "%.*s",
             (int)strlen(type) - (string_ends_with(type, "fp") ? 2 : 0), type);
    for (int index = 0; index < MAX_ROW_FIELDS; index++)
        settings->type.fields[index] = settings->type.text;
    return strcmp(type, "formula") == 0 || import_find_row(&settings->type, table, plain) ||
           LACKS_FORMULA(error, "%.80s", type);
}

static bool read_view(Import *import, ParSettings *settings, Error *error)
{
    const char *numbers[PAR_PARAMS] = {"-2", "2", "-1.5", "1.5"};
    ParKey key = settings->values[KEY_CENTER_MAG] ? KEY_CENTER_MAG : KEY_CORNERS;
    if (!settings->values[key]) {
        import_split(settings->type.fields[TYPE_CORNERS], numbers, PAR_PARAMS);
        return par_view_by_corners(import, numbers, 4, error);
    }
    char *list = settings->values[key];
    if (string_ends_with(list, "/"))
        list[strlen(list) - 1] = '\0';
    int count = import_split(list, numbers, 6);
    return (key == KEY_CORNERS ? par_view_by_corners : par_view_by_center)(import, numbers, count,
                                                                           error) ||
           par_blame(settings, key, error);
}

/* Iterated Dynamics counts its versions from 1 again. */
static bool read_version(ParSettings *settings, Error *error)
{
    const int newest = 2004;
    double version = settings->values[KEY_RESET] ? 0 : newest;
    if (par_read_numbers(settings, KEY_RESET, &version, 1, error) < 0)
        return false;
    settings->version = version >= 1 && version < 1000 ? newest : (int)clamp(version, 0, newest);
    return true;
}

static bool read_bailout(ParSettings *settings, Error *error)
{
    const char *end = NULL;
    const char *usual = settings->type.fields[TYPE_BAILOUT];
    double biomorph = -1;
    if (par_read_numbers(settings, KEY_BIOMORPH, &biomorph, 1, error) < 0 ||
        par_read_numbers(settings, KEY_POTENTIAL, settings->potential, 3, error) < 0)
        return false;
    settings->biomorph = (int)clamp(biomorph, -1, PAR_COLOURS - 1);
    settings->bailout = biomorph >= 0 ? 100 : *usual ? ascii_strtod(usual, &end) : 4;
    if (settings->values[KEY_BAILOUT] &&
        !parse_double(&settings->bailout, settings->values[KEY_BAILOUT], 1e-18, 1e18, error))
        return par_blame(settings, KEY_BAILOUT, error);
    if (settings->potential[0] != 0 && settings->potential[2] > 0)
        settings->bailout = settings->potential[2];
    return true;
}

/* A formula that is lacking is reported before any bad value, since it matters more. */
static bool apply_settings(Import *import, ParSettings *settings, const ParEntries *entries,
                           Error *error)
{
    const char *limit = settings->values[KEY_MAXITER];
    Text script = {0};
    Translation translation;
    bool ok = find_type(settings, error) &&
              par_find_formula(import, settings, entries, &script, error) &&
              (import_set(import, "iterations", limit ? limit : "150", error) ||
               par_blame(settings, KEY_MAXITER, error)) &&
              read_view(import, settings, error) && read_version(settings, error) &&
              read_bailout(settings, error) &&
              par_set_formula(import, settings, script.chars, &translation, error) &&
              par_set_look(import, settings, &translation, error);
    text_free(&script);
    return ok;
}

static bool read_entry(Import *import, char *text, bool is_formula, Error *error)
{
    char type[] = "formula", name[256];
    ParEntries entries = {0};
    ParSettings settings = {0};
    const ParEntry *entry = par_entries_read(&entries, text, is_formula, error)
                                ? par_entries_choose(&entries, import->entry, is_formula, error)
                                : NULL;
    if (entry && is_formula) {
        snprintf(name, sizeof name, "%s", entry->name);
        settings.values[KEY_TYPE] = type;
        settings.values[KEY_FORMULANAME] = name;
    }
    bool ok = entry && (is_formula || read_settings(import, &settings, entry, error)) &&
              apply_settings(import, &settings, &entries, error);
    par_entries_destroy(&entries);
    return ok;
}

bool par_read(Import *import, char *text, Error *error)
{
    return read_entry(import, text, false, error);
}

bool frm_read(Import *import, char *text, Error *error)
{
    return read_entry(import, text, true, error);
}
