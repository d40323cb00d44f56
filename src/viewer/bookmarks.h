/* Scenes that the user keeps. Each is a small PNG that carries its scene, in the user's folder. */
#ifndef VIEWER_BOOKMARKS_H
#define VIEWER_BOOKMARKS_H

#include "base/folder.h"
#include "viewer/frame_cache.h"

/* Zero has not looked for any yet. */
typedef struct {
    Text folder;
    FolderListing files; /* the oldest first */
    bool listed;
} Bookmarks;

void bookmarks_destroy(Bookmarks *bookmarks);

/* Fills `files`, unless they are known. */
void bookmarks_list(Bookmarks *bookmarks);

/* Its thumbnail is made of the frame. */
bool bookmarks_add(Bookmarks *bookmarks, const Scene *scene, const CachedFrame *frame,
                   Error *error);
bool bookmarks_remove(Bookmarks *bookmarks, int index, Error *error);

void bookmarks_path(const Bookmarks *bookmarks, int index, Text *path);

#endif
