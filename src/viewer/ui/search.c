#include "viewer/ui/search.h"

#include "base/ascii.h"
#include "scene/option_help.h"
#include "scene/options.h"
#include "scene/presets.h"

#include <string.h>

typedef struct {
    Matches *matches;
    const char *words;
    bool by_label;
} Search;

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *at; at++) {
        if ((at == text || !ascii_is_alnum(at[-1])) && ascii_case_starts_with(at, word))
            return true;
    }
    return false;
}

static bool has_words(const char *label, const char *detail, const char *words)
{
    bool found = true;
    for (const char *at = words; found && *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        char word[40];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, " "), at);
        found = has_word(label, word) || has_word(detail, word);
    }
    return found;
}

static void consider(const Search *search, const Match *match)
{
    const char *keywords = match->action && match->action->keywords ? match->action->keywords : "";
    bool by_label = has_words(match->label, "", search->words);
    if (search->matches->count < MAX_MATCHES && by_label == search->by_label &&
        (has_words(match->label, match->detail, search->words) ||
         has_words(match->label, keywords, search->words)))
        search->matches->items[search->matches->count++] = *match;
}

static void consider_value(const Search *search, const char *option, const char *value,
                           const char *caption)
{
    Match match = {0};
    snprintf(match.label, sizeof match.label, "%s %s", option, value);
    snprintf(match.detail, sizeof match.detail, "%.*s", (int)strcspn(caption, "\n"), caption);
    consider(search, &match);
}

static void consider_actions(const Search *search, const Action *actions)
{
    for (const Action *action = actions; action->label; action++) {
        if (!action->keys[0])
            continue;
        Match match = {.action = action};
        snprintf(match.label, sizeof match.label, "%s", action->label);
        snprintf(match.detail, sizeof match.detail, "%s", action->key_names);
        consider(search, &match);
    }
}

static void consider_options(const Search *search)
{
    for (const Option *option = SCENE_OPTIONS; option->name; option++) {
        Match match = {.needs_value = !option->type->is_flag};
        Text help = {0};
        option_add_help(&help, option);
        snprintf(match.label, sizeof match.label, "%s", option->name);
        snprintf(match.detail, sizeof match.detail, "%s", text_string(&help));
        text_free(&help);
        if (option->group != GROUP_NONE)
            consider(search, &match);
    }
}

static void consider_names(const Search *search)
{
    NamedFormula named;
    for (int index = 0; named_formula_at(formula_list(), index, &named); index++)
        consider_value(search, "formula", named.name, named.caption);
    Preset entry;
    for (int index = 0; preset_at(NAMED_LOOKS, index, &entry); index++)
        consider_value(search, "look", entry.name, entry.caption);
    for (const char *const *name = PALETTE_NAMES; *name; name++)
        consider_value(search, "palette", *name, palette_source(*name) + sizeof "#");
    for (int index = 0; preset_at(GALLERY, index, &entry); index++)
        consider_value(search, "gallery", entry.name, entry.caption);
}

void search_find(Matches *matches, const Action *actions, const char *words)
{
    matches->count = 0;
    for (int pass = 0; words[strspn(words, " ")] && pass < 2; pass++) {
        Search search = {matches, words, .by_label = pass == 0};
        consider_actions(&search, actions);
        consider_options(&search);
        consider_names(&search);
    }
}
