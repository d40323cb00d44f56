#include "scene/option_row.h"

#include "base/ascii.h"

#include <string.h>

bool option_is_named(const Option *option, const char *name)
{
    return ascii_case_equal(name, option->name) ||
           (option->spelling && ascii_case_equal(name, option->spelling));
}

const Option *option_find(const Option *table, const char *name)
{
    for (const Option *option = table; option->name; option++) {
        if (option_is_named(option, name))
            return option;
    }
    return NULL;
}

static const void *field_of(const Option *option, const void *owner)
{
    return (const char *)owner + option->offset;
}

bool option_parse(const Option *option, void *owner, const char *text, Error *error)
{
    if (option->type->is_flag && *text)
        return REFUSE(error, "it takes no value");
    return option->type->parse(option, (char *)owner + option->offset, text, error);
}

bool option_apply(const Option *option, void *owner, const char *text, Error *error)
{
    if (option_parse(option, owner, text, error))
        return true;
    option_blame(error, option->name, text);
    return false;
}

bool option_print(const Option *option, const void *owner, Text *text)
{
    return option->type->print && option->type->print(option, field_of(option, owner), text);
}

bool option_parse_saved(const Option *option, void *owner, const char *text, Error *error)
{
    return option->type->parse_saved
               ? option->type->parse_saved(option, (char *)owner + option->offset, text, error)
               : option_parse(option, owner, text, error);
}

bool option_print_saved(const Option *option, const void *owner, Text *text)
{
    return option->type->print_saved
               ? option->type->print_saved(option, field_of(option, owner), text)
               : option_print(option, owner, text);
}

char *option_next_value(const Option *option, char **rest)
{
    char *value = *rest;
    char *end = option->type->repeats ? strstr(value, option->type->separator) : NULL;
    *rest = end ? end + strlen(option->type->separator) : NULL;
    if (end)
        *end = '\0';
    return value;
}

bool option_omits(const Option *option, const Text *value)
{
    return option->omit_default && strcmp(text_string(value), option->initial) == 0;
}

bool option_equal(const Option *option, const void *owner, const void *other)
{
    return option->type->equal(field_of(option, owner), field_of(option, other));
}

static void set_default(const Option *option, void *owner, const char *text)
{
    Error none; /* test_options.c checks that every default is accepted */
    if (text)
        option_parse(option, owner, text, &none);
}

void options_set_defaults(const Option *table, void *owner)
{
    for (const Option *option = table; option->name; option++)
        set_default(option, owner, option->initial);
}

void options_set_viewer_defaults(const Option *table, void *owner)
{
    for (const Option *option = table; option->name; option++)
        set_default(option, owner, option->viewer_initial);
}

void option_blame(Error *error, const char *name, const char *text)
{
    const int max_quoted = 80;
    error_locate(error, "--%s '%.*s%s'", name, max_quoted, text,
                 strlen(text) > (size_t)max_quoted ? "..." : "");
}
