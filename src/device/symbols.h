/* Fills a struct of function pointers from a library that was opened at run time. */
#ifndef DEVICE_SYMBOLS_H
#define DEVICE_SYMBOLS_H

#include <stddef.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the name is being declared */
#define STATUS_MEMBER(name, ...) int (*name)(__VA_ARGS__);

typedef struct {
    const char *name;
    size_t offset; /* in the struct */
} Symbol;

/* `symbols` ends with one that has no name. Returns the name of the first that is missing, or NULL.
 */
const char *symbols_bind(void *functions, void *library, const Symbol *symbols);

#endif
