#include "scene/presets.h"

#include "base/assets.h"
#include "scene/parse.h"

#include <stdio.h>
#include <string.h>

static const char *find_entry(const char *presets, int index)
{
    const char *text = asset_find(presets)->data;
    for (int seen = 0; text && seen <= index; seen++)
        text = strstr(text + 1, "\n[");
    return text ? text + 1 : NULL;
}

bool preset_at(const char *presets, int index, Preset *entry)
{
    const char *text = find_entry(presets, index);
    return text && sscanf(text, "[%31[^]]] %95[^\n]", entry->name, entry->caption) == 2;
}

void preset_text(Text *text, const char *presets, int index)
{
    const char *entry = find_entry(presets, index);
    const char *body = entry ? entry + strcspn(entry, "\n") : "";
    text_add(text, "%.*s", (int)strcspn(body, "["), body);
}

int preset_find(const char *presets, const char *name, Error *error)
{
    Preset entry;
    Text names = {0};
    for (int index = 0; preset_at(presets, index, &entry); index++) {
        if (parse_is_word(name, entry.name)) {
            text_free(&names);
            return index;
        }
        text_add_item(&names, entry.name);
    }
    error_set(error, ERROR_INPUT, "choose one of %s", text_string(&names));
    text_free(&names);
    return -1;
}
