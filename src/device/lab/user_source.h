/* What can be told of the user's kernel from its text, before any compiler has seen it. */
#ifndef DEVICE_LAB_USER_SOURCE_H
#define DEVICE_LAB_USER_SOURCE_H

#include "base/error.h"

#include <stddef.h>

/* Of the C identifier or number that starts there. */
size_t user_source_word_length(const char *text);

/* The first use of this identifier outside comments and strings, or NULL. */
const char *user_source_find(const char *source, const char *word);

/* Whether it has __global__ kernels of its own, and not the function `shade`. */
bool user_source_is_whole(const char *source);

/* Says what the file must define, and returns false. */
bool user_source_refuse(Error *error);

/* Refuses one that has neither. */
bool user_source_check(const char *source, Error *error);

#endif
