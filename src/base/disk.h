/* What differs between file systems. A call that fails sets errno. */
#ifndef BASE_DISK_H
#define BASE_DISK_H

#include <stdbool.h>
#include <stdio.h>

/* Where the file's own name starts. What is before it ends with a separator, or is empty. */
const char *disk_last_part(const char *path);

/* The path of the file that a symbolic link points at, which need not exist yet. It is to be freed
 * by the caller. */
char *disk_follow_links(const char *path);

/* The absolute path of what exists, to be freed by the caller; else NULL. */
char *disk_whole_path(const char *path);

/* Whether the two lead to one file, or would once it is made. NULL is standard output. */
bool disk_same_file(const char *a, const char *b);

/* A duplicate of standard output, in binary mode, which the caller may close. */
FILE *disk_open_standard_output(void);

bool disk_make_folder(const char *path);

/* Creates an empty file, and fails with EEXIST if the name is taken. */
bool disk_claim_name(const char *path);

/* Renames a file that is closed, over any other of that name. */
bool disk_replace(const char *from, const char *to);

/* Returns once all that was written is on the disk. */
bool disk_flush(FILE *file);

#endif
