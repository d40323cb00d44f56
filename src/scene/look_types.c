#include "scene/look_types.h"

#include "base/memory.h"
#include "scene/parse.h"
#include "scene/presets.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool same_layers(const void *a, const void *b)
{
    return layers_equal(&((const Look *)a)->layers, &((const Look *)b)->layers);
}

static bool parse_colouring(const Option *option, void *field, const char *text, Error *error)
{
    int index = 0;
    return parse_choice(&index, text, option->choices, error) &&
           look_load(field, option->choices[index], false, error);
}

static bool print_colouring(const Option *option, const void *field, Text *text)
{
    int index = look_index(field, COLOURING_COUNT);
    if (index >= 0)
        text_add(text, "%s", option->choices[index]);
    return index >= 0;
}

const OptionType OPTION_COLOURING = {
    .parse = parse_colouring, .print = print_colouring, .equal = same_layers};

static bool parse_look(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    return look_load(field, text, true, error);
}

static bool parse_saved_look(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    return look_load(field, text, false, error);
}

/* In full, so that it stays as it is whatever becomes of a named look. */
static bool print_saved_look(const Option *option, const void *field, Text *text)
{
    (void)option;
    bool applies = look_index(field, COLOURING_COUNT) < 0;
    if (applies)
        layers_print(text, &((const Look *)field)->layers);
    return applies;
}

static bool print_look(const Option *option, const void *field, Text *text)
{
    Preset entry;
    int index = look_index(field, INT_MAX);
    if (index < COLOURING_COUNT || !preset_at(NAMED_LOOKS, index, &entry))
        return print_saved_look(option, field, text);
    text_add(text, "%s", entry.name);
    return true;
}

const OptionType OPTION_LOOK = {.parse = parse_look,
                                .print = print_look,
                                .equal = same_layers,
                                .parse_saved = parse_saved_look,
                                .print_saved = print_saved_look,
                                .reads_file = look_is_file};

static bool parse_layer(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    Look *look = field;
    return layers_add(&look->layers, &look->palette, text, true, error);
}

static bool parse_saved_layer(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    Look *look = field;
    return layers_add(&look->layers, &look->palette, text, false, error);
}

const OptionType OPTION_LAYER = {.parse = parse_layer,
                                 .equal = same_layers,
                                 .parse_saved = parse_saved_layer,
                                 .repeats = true,
                                 .separator = ";"};

static bool parse_palette(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    return palette_load(field, text, error);
}

static bool print_palette(const Option *option, const void *field, Text *text)
{
    (void)option;
    palette_print(text, field);
    return true;
}

static bool palettes_equal(const void *a, const void *b)
{
    return palette_equal(a, b);
}

/* A scene that is passed round must not make its reader open other files. */
static bool parse_saved_palette(const Option *option, void *field, const char *text, Error *error)
{
    int index = 0;
    if (text[0] != '#' && !parse_choice(&index, text, PALETTE_NAMES, error))
        return LOCATE(error, "a scene holds a list such as #102030,#ffe0c0, or a name");
    return parse_palette(option, field, text, error);
}

static bool print_saved_palette(const Option *option, const void *field, Text *text)
{
    (void)option;
    palette_print_whole(text, field);
    return true;
}

const OptionType OPTION_PALETTE = {.parse = parse_palette,
                                   .print = print_palette,
                                   .equal = palettes_equal,
                                   .parse_saved = parse_saved_palette,
                                   .print_saved = print_saved_palette,
                                   .reads_file = palette_is_file};

static bool parse_interior(const Option *option, void *field, const char *text, Error *error)
{
    int rgb = 0;
    bool coloured = palette_read_rgb(&rgb, text);
    int index = 0;
    Error cause;
    if (!coloured && !parse_choice(&index, text, option->choices, &cause))
        return REFUSE(error, "%s, or a colour such as #102030", cause.message);
    Look *look = field;
    look->shade_interior = index;
    look->interior_rgb = rgb;
    return true;
}

static bool print_interior(const Option *option, const void *field, Text *text)
{
    const Look *look = field;
    if (look->shade_interior || look->interior_rgb == 0)
        text_add(text, "%s", option->choices[look->shade_interior]);
    else
        text_add(text, "#%06x", (unsigned)look->interior_rgb);
    return true;
}

static bool interiors_equal(const void *a, const void *b)
{
    const Look *first = a;
    const Look *second = b;
    return first->shade_interior == second->shade_interior &&
           first->interior_rgb == second->interior_rgb;
}

const OptionType OPTION_INTERIOR = {.parse = parse_interior,
                                    .print = print_interior,
                                    .equal = interiors_equal,
                                    .takes_colour = true};

static const char *const LOCK_NAMES[] = {"off", "on", NULL};

static bool parse_lock(const Option *option, void *field, const char *text, Error *error)
{
    (void)option;
    ColourLock lock = {.state = LOCK_HELD};
    char *copy = xstrdup(text);
    char *rest = string_trim(copy);
    char *fields[STATS_FIELDS];
    for (int index = 0; index < STATS_FIELDS; index++)
        fields[index] = strsep(&rest, "/");
    int word = 0;
    bool ok = parse_choice(&word, text, LOCK_NAMES, error);
    if (ok)
        lock.state = word ? LOCK_WANTED : LOCK_OFF;
    else
        ok = fields[STATS_FIELDS - 1] && !rest && iteration_stats_parse(&lock.stats, fields, error);
    free(copy);
    if (ok)
        *(ColourLock *)field = lock;
    return ok || REFUSE(error, "give on or off, or copy the whole of a scene's lock");
}

static bool print_lock(const Option *option, const void *field, Text *text)
{
    (void)option;
    const ColourLock *lock = field;
    if (lock->state == LOCK_HELD)
        iteration_stats_print(text, &lock->stats);
    else
        text_add(text, "%s", LOCK_NAMES[lock->state]);
    return true;
}

static bool locks_equal(const void *a, const void *b)
{
    const ColourLock *first = a;
    const ColourLock *second = b;
    return first->state == second->state &&
           (first->state != LOCK_HELD || iteration_stats_equal(&first->stats, &second->stats));
}

const OptionType OPTION_COLOUR_LOCK = {
    .parse = parse_lock, .print = print_lock, .equal = locks_equal};
