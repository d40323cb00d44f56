#include "io/import/toml.h"

#include "base/ascii.h"
#include "base/text.h"
#include "io/import/import.h"

#include <string.h>

typedef struct {
    char *at;
    int line;
} Cursor;

static void advance(Cursor *cursor, size_t length)
{
    cursor->line += string_line_of(cursor->at, cursor->at + length) - 1;
    cursor->at += length;
}

static void skip_blanks(Cursor *cursor)
{
    while (ascii_is_space(*cursor->at) || *cursor->at == '#')
        advance(cursor, *cursor->at == '#' ? strcspn(cursor->at, "\r\n") : 1);
}

/* A backslash at the end of a line joins it to the next. */
static bool take_string(Cursor *cursor, Text *value, Error *error)
{
    char quotes[4] = {0};
    memcpy(quotes, cursor->at,
           cursor->at[1] == *cursor->at && cursor->at[2] == *cursor->at ? 3 : 1);
    advance(cursor, strlen(quotes));
    const char stops[] = {*quotes, '\\', '\r', '\n', '\0'};
    while (strncmp(cursor->at, quotes, strlen(quotes)) != 0) {
        if (!*cursor->at || (!quotes[1] && strchr("\r\n", *cursor->at)))
            return REFUSE(error, "the string has no closing quote");
        size_t plain = strcspn(cursor->at + 1, stops) + 1;
        if (*cursor->at == '\\' && *quotes == '"' && cursor->at[1]) {
            advance(cursor, 1);
            plain = ascii_is_space(*cursor->at) ? 0 : 1;
            advance(cursor, strspn(cursor->at, " \t\r\n"));
        }
        text_add(value, "%.*s", (int)plain, cursor->at);
        advance(cursor, plain);
    }
    advance(cursor, strlen(quotes));
    return true;
}

static bool take_value(Cursor *cursor, Text *value, Error *error)
{
    advance(cursor, strspn(cursor->at, " \t"));
    text_add(value, "%s", "");
    if (*cursor->at == '"' || *cursor->at == '\'')
        return take_string(cursor, value, error);
    if (*cursor->at == '{')
        return REFUSE(error, "write a table under its [name], and not in braces");
    size_t length = strcspn(cursor->at, *cursor->at == '[' ? "]" : "#\r\n");
    for (size_t done = 0; done < length; done++) { /* without the _ of 1_000 */
        size_t part = strcspn(cursor->at + done, "_#]\r\n");
        text_add(value, "%.*s", (int)part, cursor->at + done);
        done += part;
    }
    advance(cursor, length + (cursor->at[length] == ']'));
    return true;
}

/* Adds a name, without its spaces and quotes. */
static bool take_name(Cursor *cursor, char ending, char *name, size_t size)
{
    size_t length = strlen(name);
    for (; *cursor->at != ending; cursor->at++) {
        if (strchr("\r\n", *cursor->at) || length == size - 1)
            return false;
        if (!strchr(" \t\"'[", *cursor->at))
            name[length++] = *cursor->at;
    }
    name[length] = '\0';
    cursor->at += ending == ']' && cursor->at[1] == ']' ? 2 : 1;
    return true;
}

bool toml_read(char *text, TomlVisitor *visit, void *context, Error *error)
{
    Cursor cursor = {.line = 1};
    cursor.at = text;
    char table[64] = "";
    for (skip_blanks(&cursor); *cursor.at; skip_blanks(&cursor)) {
        int line = cursor.line;
        char key[2 * sizeof table] = "";
        Text value = {0};
        bool ok = true;
        if (*cursor.at == '[') {
            bool repeats = cursor.at[1] == '[';
            *table = '\0';
            ok = (take_name(&cursor, ']', table, sizeof table) || REFUSE(error, "] is missing")) &&
                 (!repeats || visit(context, table, NULL, error));
        } else {
            snprintf(key, sizeof key, "%s%s", table, *table ? "." : "");
            ok = (take_name(&cursor, '=', key, sizeof key) ||
                  REFUSE(error, "write key = value, on one line")) &&
                 (take_value(&cursor, &value, error) || LOCATE(error, "%s", key)) &&
                 (visit(context, key, string_trim(value.chars), error) || LOCATE(error, "%s", key));
        }
        text_free(&value);
        if (!ok)
            return LOCATE(error, "line %d", line);
    }
    return true;
}
