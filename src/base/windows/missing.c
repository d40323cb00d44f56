#include "base/windows/missing.h"

#include <string.h>

char *strsep(char **rest, const char *separators)
{
    char *field = *rest;
    char *end = field ? strpbrk(field, separators) : NULL;
    if (end)
        *end++ = '\0';
    *rest = end;
    return field;
}

char *strcasestr(const char *string, const char *part)
{
    size_t length = strlen(part);
    for (; _strnicmp(string, part, length) != 0; string++) {
        if (!*string)
            return NULL;
    }
    return (char *)string;
}
