/* A string that grows. A zeroed Text is empty. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    char *chars;
    size_t length;
} Text;

PRINTF_LIKE(2) void text_add(Text *text, const char *format, ...);
VPRINTF_LIKE(2) void text_add_va(Text *text, const char *format, va_list arguments);

/* As %.*g, but with a full stop in any locale. The libraries print no fraction in another way. */
void text_add_rounded(Text *text, double value, int significant);

/* The shortest decimal that reads back as this very number. */
void text_add_double(Text *text, double value);

/* The value may be a part of the text. */
void text_set(Text *text, const char *value);

/* Adds a name to a list that commas separate. */
void text_add_item(Text *text, const char *item);

const char *text_string(const Text *text);
void text_free(Text *text);

/* Cuts the white space from both ends, in place. */
char *string_trim(char *string);

/* The next line of `*rest`, trimmed in place, or NULL after the last. */
char *string_next_line(char **rest);

/* The line of `position`, from 1. */
int string_line_of(const char *string, const char *position);

/* Whether the string ends so, in either letter case. */
bool string_ends_with(const char *string, const char *ending);

#endif
