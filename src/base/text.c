#include "base/text.h"

#include "base/ascii.h"
#include "base/memory.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_add_va(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t room = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *grown = xrealloc(text->chars, text->length + room);
    vsnprintf(grown + text->length, room, format, again);
    va_end(again);
    text->chars = grown;
    text->length += room - 1;
}

void text_add(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_va(text, format, arguments);
    va_end(arguments);
}

void text_add_rounded(Text *text, double value, int significant)
{
    char digits[64];
    snprintf(digits, sizeof digits, "%.*g", significant, value);
    ascii_fix_decimal_point(digits);
    text_add(text, "%s", digits);
}

/* printf and strtod agree on the decimal point in any locale. */
static bool reads_back(double value, int significant)
{
    char digits[64];
    snprintf(digits, sizeof digits, "%.*g", significant, value);
    return strtod(digits, NULL) == value;
}

void text_add_double(Text *text, double value)
{
    int significant = DBL_DIG;
    while (significant < DBL_DECIMAL_DIG && !reads_back(value, significant))
        significant++;
    text_add_rounded(text, value, significant);
}

void text_set(Text *text, const char *value)
{
    Text copy = {0};
    text_add(&copy, "%s", value);
    text_free(text);
    *text = copy;
}

void text_add_item(Text *text, const char *item)
{
    text_add(text, "%s%s", text->length ? ", " : "", item);
}

const char *text_string(const Text *text)
{
    return text->chars ? text->chars : "";
}

void text_free(Text *text)
{
    free(text->chars);
    *text = (Text){0};
}

char *string_trim(char *string)
{
    while (ascii_is_space(*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && ascii_is_space(string[length - 1]))
        string[--length] = '\0';
    return string;
}

char *string_next_line(char **rest)
{
    char *line = *rest;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    return string_trim(line);
}

int string_line_of(const char *string, const char *position)
{
    int line = 1;
    for (; string < position; string++)
        line += *string == '\n' || (*string == '\r' && string[1] != '\n');
    return line;
}

bool string_ends_with(const char *string, const char *ending)
{
    size_t length = strlen(string);
    return length >= strlen(ending) && ascii_case_equal(string + length - strlen(ending), ending);
}
