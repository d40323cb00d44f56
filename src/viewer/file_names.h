/* Names for the files that the viewer makes, and those of the files that it has used. */
#ifndef VIEWER_FILE_NAMES_H
#define VIEWER_FILE_NAMES_H

#include "base/text.h"

enum {
    MAX_RECENT_FILES = 8,
};

/* Creates an empty file, named by the date and the time, that did not exist. That claims the name
 * even against another viewer. `folder` is empty or ends with a slash. A failure gives no path. */
bool claim_dated_name(Text *path, const char *folder, const char *prefix, const char *extension,
                      Error *error);

/* A name that was typed in the window. It is in `folder`, unless it is a whole path or starts with
 * ~. */
void add_typed_path(Text *path, const char *folder, const char *name);

/* Whole paths, the latest first. Zero has none. */
typedef struct {
    char *paths[MAX_RECENT_FILES];
    int count;
} RecentFiles;

/* Those that still exist. */
void recent_files_load(RecentFiles *recent);
void recent_files_destroy(RecentFiles *recent);

/* Puts the file first in the list that is kept in the user's folder. */
bool recent_files_add(const char *path, Error *error);

#endif
