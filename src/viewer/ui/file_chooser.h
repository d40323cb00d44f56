/* The window that chooses a file to open or to save, or a folder. Zero is closed. */
#ifndef VIEWER_UI_FILE_CHOOSER_H
#define VIEWER_UI_FILE_CHOOSER_H

#include "base/folder.h"
#include "viewer/file_names.h"
#include "viewer/ui/box.h"

typedef enum {
    CHOOSE_NOTHING,
    CHOOSE_TO_OPEN,
    CHOOSE_TO_SAVE,
    CHOOSE_FOLDER,
} ChooserPurpose;

typedef struct {
    ChooserPurpose purpose;
    Text folder; /* a whole path, with a slash at its end; it stays for the next time */
    Text name, entry;
    FolderListing files;
    RecentFiles recent;
    bool shows_recent;
    bool wants_focus;
    bool may_replace; /* the user has been told that the file exists */
    Error error;      /* may be empty */
} FileChooser;

void file_chooser_open(FileChooser *chooser, ChooserPurpose purpose);
void file_chooser_destroy(FileChooser *chooser);

/* Returns true, and adds its path, when the user has chosen. The chooser stays open, so that the
 * caller can either close it or put an error into it. */
bool file_chooser_show(FileChooser *chooser, Box window, Text *path);

#endif
