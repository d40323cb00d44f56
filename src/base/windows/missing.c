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
