#include "cli/list.h"

#include "base/util.h"
#include "scene/presets.h"

#include <jansson.h>
#include <string.h>

static json_t *preset_entries(const char *presets)
{
    json_t *entries = json_array();
    Preset entry;
    for (int index = 0; preset_at(presets, index, &entry); index++)
        json_array_append_new(entries,
                              json_pack("{ss ss}", "name", entry.name, "caption", entry.caption));
    return entries;
}

static json_t *gallery_entries(void)
{
    return preset_entries(GALLERY);
}

static json_t *look_entries(void)
{
    return preset_entries(NAMED_LOOKS);
}

static json_t *palette_entries(void)
{
    json_t *entries = json_array();
    for (const char *const *name = PALETTE_NAMES; *name; name++) {
        const char *caption = palette_source(*name) + sizeof "#";
        json_array_append_new(entries, json_pack("{ss ss%}", "name", *name, "caption", caption,
                                                 strcspn(caption, "\n")));
    }
    return entries;
}

/* One of any power is given with an example of that. */
static json_t *formula_entries(void)
{
    json_t *entries = json_array();
    NamedFormula named;
    for (int index = 0; named_formula_at(formula_list(), index, &named); index++) {
        Text caption = {0};
        text_add(&caption, "%s", named.caption);
        if (named.has_power)
            text_add(&caption, ", from %d to %d", MIN_NAMED_POWER, MAX_NAMED_POWER);
        json_array_append_new(entries, json_pack("{ss ss ss}", "name", named.name, "caption",
                                                 caption.chars, "expression", named.expression));
        text_free(&caption);
    }
    return entries;
}

static const struct {
    const char *key, *heading;
    json_t *(*entries)(void);
} SECTIONS[] = {
    {"gallery", "Views, for --gallery", gallery_entries},
    {"palettes", "Palettes, for --palette", palette_entries},
    {"formulas", "Formulas, for --formula", formula_entries},
    {"looks", "Looks, for --look", look_entries},
};

static void print_entries(const json_t *entries)
{
    int width = 0;
    for (size_t index = 0; index < json_array_size(entries); index++)
        width = int_max(width, (int)json_string_length(
                                   json_object_get(json_array_get(entries, index), "name")));
    for (size_t index = 0; index < json_array_size(entries); index++) {
        const json_t *entry = json_array_get(entries, index);
        printf("  %-*s %s\n", int_max(width, 14), json_string_value(json_object_get(entry, "name")),
               json_string_value(json_object_get(entry, "caption")));
    }
}

bool command_list(const CliArgs *args, Error *error)
{
    (void)error; /* a failure to write shows when standard output is flushed */
    json_t *all = json_object();
    for (int index = 0; index < LENGTH(SECTIONS); index++) {
        json_t *entries = SECTIONS[index].entries();
        if (!args->json) {
            printf("%s%s:\n", index ? "\n" : "", SECTIONS[index].heading);
            print_entries(entries);
        }
        json_object_set_new(all, SECTIONS[index].key, entries);
    }
    if (args->json) {
        json_dumpf(all, stdout, JSON_INDENT(2));
        printf("\n");
    }
    json_decref(all);
    return true;
}
