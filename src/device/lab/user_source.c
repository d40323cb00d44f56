#include "device/lab/user_source.h"

#include "base/ascii.h"

#include <string.h>

size_t user_source_word_length(const char *text)
{
    size_t length = 0;
    while (ascii_is_alnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static const char *after_token(const char *at)
{
    if (strncmp(at, "//", 2) == 0)
        return at + strcspn(at, "\r\n");
    if (strncmp(at, "/*", 2) == 0)
        return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
    if (*at != '"')
        return at + (user_source_word_length(at) ? user_source_word_length(at) : 1);
    for (at++; !strchr("\"\n", *at); at++)
        at += at[0] == '\\' && at[1];
    return at + (*at != '\0');
}

const char *user_source_find(const char *source, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = source; *at; at = after_token(at)) {
        if (user_source_word_length(at) == length && strncmp(at, word, length) == 0)
            return at;
    }
    return NULL;
}

bool user_source_is_whole(const char *source)
{
    return user_source_find(source, "__global__") &&
           !(user_source_find(source, "shade") && user_source_find(source, "Pixel") &&
             !strstr(source, "//:"));
}

bool user_source_refuse(Error *error)
{
    return REFUSE(error,
                  "your file must define `__device__ Sample shade(Pixel pixel)`, or a "
                  "__global__ kernel; `juliascope kernel -o new.cu` writes one to start from");
}

bool user_source_check(const char *source, Error *error)
{
    return user_source_find(source, "shade") || user_source_is_whole(source) ||
           user_source_refuse(error);
}
