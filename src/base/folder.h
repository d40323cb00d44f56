/* Listing a folder, and creating one where it is missing. */
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/error.h"

/* Creates the folder that `path` is in, and every folder above that. */
bool folder_make_all(const char *path, Error *error);

/* Creates only the folder that `path` is in. A missing one above it is probably a typing mistake,
 * and is an error. */
bool folder_make_last(const char *path, Error *error);

bool folder_exists(const char *path);

typedef struct {
    char *name;
    bool is_folder;
} FolderEntry;

/* Zero is empty. */
typedef struct {
    FolderEntry *entries;
    int count;
} FolderListing;

/* Replaces the listing with any folders, and then the files that have one of the endings, which end
 * with NULL. Each kind is sorted by name, and what starts with a dot is left out. */
bool folder_list(FolderListing *listing, const char *path, const char *const *endings,
                 bool with_folders, Error *error);
void folder_listing_destroy(FolderListing *listing);

#endif
