#include "io/import/par_entries.h"

#include "base/ascii.h"
#include "base/disk.h"
#include "base/folder.h"
#include "base/memory.h"
#include "scene/parse.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED_CHARS = 600,
};

/* Drops the comments and joins continued lines. The line breaks that this removes come back after
 * the word, so that lines keep their numbers. */
static void tidy(char *text)
{
    char *to = text;
    int owed = 0;
    for (const char *at = text; *at;) {
        const char *next = *at == '\\' ? at + 1 + strspn(at + 1, " \t") : at;
        if (*at == ';') {
            at += strcspn(at, "\r\n");
        } else if (*at == '\\' && (*next == '\r' || *next == '\n')) {
            at = next + (next[0] == '\r' && next[1] == '\n' ? 2 : 1);
            at += strspn(at, " \t");
            owed++;
        } else {
            for (; owed > 0 && ascii_is_space(*at); owed--)
                *to++ = '\n';
            *to++ = *at++;
        }
    }
    *to = '\0';
}

/* The name is what stands before the brace, on the last line that has anything. */
static char *name_before(char *start, char *brace)
{
    *brace = '\0';
    char *name = string_trim(start);
    char *line = name + strlen(name);
    while (line > name && !strchr("\r\n", line[-1]))
        line--;
    return string_trim(line);
}

static void add_entry(ParEntries *entries, ParEntry entry)
{
    if ((entries->count & (entries->count - 1)) == 0)
        entries->items = xrealloc(entries->items, (size_t)(2 * entries->count + 1) * sizeof entry);
    entries->items[entries->count++] = entry;
}

bool par_entries_read(ParEntries *entries, char *text, bool are_formulas, Error *error)
{
    static const char prefix[] = "frm:";
    tidy(text);
    int line = 1;
    for (char *brace = NULL; (brace = strchr(text, '{'));) {
        line += string_line_of(text, brace) - 1;
        char *end = strchr(brace, '}');
        char *name = name_before(text, brace);
        if (!end)
            return REFUSE(error, "line %d: the entry '%.40s' has no closing }", line, name);
        bool has_prefix = ascii_case_starts_with(name, prefix);
        name = string_trim(name + (has_prefix ? strlen(prefix) : 0));
        if (are_formulas || has_prefix)
            name[strcspn(name, "([ \t")] = '\0';
        if (!strchr(name, ':') && !ascii_case_equal(name, "comment") && (*name || !are_formulas))
            add_entry(entries, (ParEntry){name, brace + 1, line, are_formulas || has_prefix});
        line += string_line_of(brace + 1, end) - 1;
        *end = '\0';
        text = end + 1;
    }
    return true;
}

void par_entries_destroy(ParEntries *entries)
{
    free(entries->items);
    *entries = (ParEntries){0};
}

const ParEntry *par_entries_find(const ParEntries *entries, const char *name, bool is_formula)
{
    for (int index = 0; index < entries->count; index++) {
        const ParEntry *entry = &entries->items[index];
        if (entry->is_formula == is_formula && (!name || parse_is_word(name, entry->name)))
            return entry;
    }
    return NULL;
}

const ParEntry *par_entries_choose(const ParEntries *entries, const char *name, bool is_formula,
                                   Error *error)
{
    Text names = {0};
    int count = 0;
    for (int index = 0; index < entries->count; index++) {
        count += entries->items[index].is_formula == is_formula;
        if (entries->items[index].is_formula == is_formula && names.length < MAX_LISTED_CHARS)
            text_add_item(&names, entries->items[index].name);
    }
    const ParEntry *entry = name || count == 1 ? par_entries_find(entries, name, is_formula) : NULL;
    if (count == 0)
        error_set(error, ERROR_INPUT, "this is no Fractint %s file: it has no name { ... }",
                  is_formula ? "formula" : "parameter");
    else if (!entry)
        error_set(error, ERROR_INPUT, "%s; choose one of its %d with --entry: %.700s%s",
                  name ? "it has no such entry" : "it has several entries", count,
                  text_string(&names), names.length < MAX_LISTED_CHARS ? "" : ", ...");
    text_free(&names);
    return entry;
}

static bool is_named(const char *file, const char *name, const char *ending)
{
    return !name || ascii_case_equal(file, name) ||
           (ascii_case_starts_with(file, name) && ascii_case_equal(file + strlen(name), ending));
}

SearchResult par_search_files(const Import *import, const char *name, const char *ending,
                              const char *sibling, FileVisitor *visit, void *context, Error *error)
{
    const char *const endings[] = {ending, NULL};
    SearchResult result = SEARCH_MISSED;
    for (int place = 0; place < 2 && import->path && result == SEARCH_MISSED; place++) {
        Text folder = {0};
        text_add(&folder, "%.*s", (int)(disk_last_part(import->path) - import->path), import->path);
        if (place == 1)
            text_add(&folder, "../%s/", sibling);
        FolderListing listing = {0};
        const char *listed = folder.length > 0 ? folder.chars : ".";
        if (folder_exists(listed) && !folder_list(&listing, listed, endings, false, error))
            result = SEARCH_FAILED;
        for (int index = 0; index < listing.count && result == SEARCH_MISSED; index++) {
            Text path = {0};
            text_add(&path, "%s%s", text_string(&folder), listing.entries[index].name);
            if (is_named(listing.entries[index].name, name, ending))
                result = visit(context, path.chars, error);
            text_free(&path);
        }
        folder_listing_destroy(&listing);
        text_free(&folder);
    }
    return result;
}
