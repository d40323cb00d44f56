/* Reading a small text file, and writing a file whole or not at all. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/error.h"

#include <stdio.h>

enum {
    MAX_TEXT_FILE_BYTES = 16 << 20, /* a scene has up to six numbers of MAX_DIGITS */
};

/* The contents without a byte-order mark, to be freed by the caller. */
char *file_read_text(const char *path, Error *error);

/* The same for a file that is open. A pipe cannot be opened twice. */
char *stream_read_text(FILE *file, const char *path, Error *error);

/* Whether it is "-", which as an output's name means standard output. It may be NULL. */
bool path_is_standard_output(const char *path);

/* Whether it starts at a root or a drive, on any system. */
bool path_is_whole(const char *path);

/* Output goes to a temporary file beside the destination, which it replaces only once it is
 * complete. Standard output, a device or a pipe is written to directly. A zeroed Output is not
 * open. */
typedef struct {
    FILE *stream;
    char *path;
    char *temporary;
} Output;

bool output_open(Output *output, const char *path, Error *error);
bool output_write(Output *output, const void *bytes, size_t size, Error *error);

/* Flushes and closes the file, so that nothing but the renaming can still fail. */
bool output_finish(Output *output, Error *error);

/* Finishes the file and renames it to its destination. */
bool output_commit(Output *output, Error *error);

/* Removes what was not committed. */
void output_close(Output *output);

/* All of the above, for contents that are ready. */
bool file_write(const char *path, const void *bytes, size_t size, Error *error);

/* Removes every temporary file, for a program that must end at once. */
void outputs_abandon(void);

#endif
