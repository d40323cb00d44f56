/* As much of TOML as locations use: tables, arrays of tables, dotted keys, strings and plain
 * values. */
#ifndef IO_IMPORT_TOML_H
#define IO_IMPORT_TOML_H

#include "base/error.h"

/* `key` has its table's name before it, as in "location.real". The value has no quotes. The start
 * of an element of an array of tables comes as its name, with a value of NULL. */
typedef bool TomlVisitor(void *context, const char *key, char *value, Error *error);

/* Cuts the text up in place. A refusal has the line. */
bool toml_read(char *text, TomlVisitor *visit, void *context, Error *error);

#endif
