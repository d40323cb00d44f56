#include "formula/named.h"

#include "base/ascii.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *next_entry(const char *text)
{
    text = strstr(text, "\n[");
    return text ? text + 2 : NULL;
}

/* Up to one of the characters in `ends`. */
static void copy_with_power(char *to, size_t size, const char *from, const char *ends, int power)
{
    size_t length = 0;
    for (; !strchr(ends, *from) && length + 3 < size; from++) {
        if (*from == '{') {
            length += (size_t)snprintf(to + length, size - length, "%d", power - (from[1] == 'm'));
            from += 2;
        } else {
            to[length++] = *from;
        }
    }
    to[length] = '\0';
}

static void read_entry(const char *entry, int power, NamedFormula *named)
{
    *named = (NamedFormula){.has_power = entry[strcspn(entry, "{]")] == '{'};
    copy_with_power(named->name, sizeof named->name, entry, "]", power);
    copy_with_power(named->caption, sizeof named->caption, strchr(entry, ']') + 2, "\r\n", power);
#define FIELD(key, member)                                \
    {                                                     \
        "\n" key " ", named->member, sizeof named->member \
    }
    const struct {
        const char *key;
        char *value;
        size_t size;
    } fields[] = {
        FIELD("step", expression),
        FIELD("start", start),
        FIELD("param", parameter),
        FIELD("converges", converges),
        FIELD("radius", radius),
        FIELD("opens", opens),
        FIELD("c", c),
        FIELD("julia", julia),
        FIELD("mandelbrot", mandelbrot),
    };
    const char *end = next_entry(entry);
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) {
        const char *line = strstr(entry, fields[index].key);
        if (line && (!end || line < end))
            copy_with_power(fields[index].value, fields[index].size,
                            line + strlen(fields[index].key), "\r\n", power);
    }
}

bool named_formula_at(const char *list, int index, NamedFormula *named)
{
    for (int seen = 0; list && seen <= index; seen++)
        list = next_entry(list);
    if (list)
        read_entry(list, EXAMPLE_POWER, named);
    return list != NULL;
}

/* Returns the power that the text gives, EXAMPLE_POWER if the name has none, or 0. */
static int match_name(const char *text, const char *name)
{
    const char *const gaps = " \t\r\n-_";
    for (;; text++, name++) {
        text += strspn(text, gaps);
        name += strspn(name, gaps);
        if (*name == '{' && ascii_is_digit(*text)) {
            char *end = NULL;
            long power = strtol(text, &end, 10);
            bool fits = power >= MIN_NAMED_POWER && power <= MAX_NAMED_POWER;
            return fits && !end[strspn(end, gaps)] ? (int)power : 0;
        }
        if (*name == ']' || ascii_to_lower(*text) != *name)
            return *name == ']' && !*text ? EXAMPLE_POWER : 0;
    }
}

bool named_formula_find(const char *list, const char *text, NamedFormula *named)
{
    *named = (NamedFormula){0};
    while ((list = next_entry(list))) {
        int power = match_name(text, list);
        if (power) {
            read_entry(list, power, named);
            return true;
        }
    }
    return false;
}
