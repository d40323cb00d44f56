#include "viewer/file_names.h"

#include "base/disk.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool claim_dated_name(Text *path, const char *folder, const char *prefix, const char *extension,
                      Error *error)
{
    time_t now = time(NULL);
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    for (int attempt = 1;; attempt++) {
        text_add(path, "%s%s%s", folder, prefix, stamp);
        if (attempt > 1)
            text_add(path, "-%d", attempt);
        text_add(path, ".%s", extension);
        if (disk_claim_name(path->chars))
            return true;
        bool taken = errno == EEXIST;
        error_set(error, ERROR_WORK, "cannot write %s: %s; choose a folder that you can write to",
                  path->chars, strerror(errno));
        text_free(path);
        if (!taken)
            return false;
    }
}

static bool find_list(Text *path, Error *error)
{
    if (!system_add_user_folder(path, USER_STATE, error))
        return false;
    text_add(path, "recent.txt");
    return true;
}

void recent_files_destroy(RecentFiles *recent)
{
    while (recent->count > 0)
        free(recent->paths[--recent->count]);
}

void add_typed_path(Text *path, const char *folder, const char *name)
{
    const char *home = getenv("HOME");
    if (home && name[0] == '~' && (name[1] == '/' || !name[1]))
        text_add(path, "%s%s", home, name + 1);
    else
        text_add(path, "%s%s", path_is_whole(name) ? "" : folder, name);
}

void recent_files_load(RecentFiles *recent)
{
    recent_files_destroy(recent);
    Text path = {0};
    Error none; /* the list comes with its first file */
    char *list = find_list(&path, &none) ? file_read_text(path.chars, &none) : NULL;
    char *rest = list;
    for (const char *line = NULL;
         list && recent->count < MAX_RECENT_FILES && (line = string_next_line(&rest));) {
        if (access(line, F_OK) == 0)
            recent->paths[recent->count++] = xstrdup(line);
    }
    free(list);
    text_free(&path);
}

bool recent_files_add(const char *path, Error *error)
{
    char *whole = disk_whole_path(path);
    if (!whole)
        return true; /* such as a pipe */
    RecentFiles recent = {0};
    recent_files_load(&recent);
    Text list = {0};
    text_add(&list, "%s\n", whole);
    for (int index = 0; index < recent.count; index++) {
        if (strcmp(recent.paths[index], whole) != 0)
            text_add(&list, "%s\n", recent.paths[index]);
    }
    Text kept = {0};
    bool ok = find_list(&kept, error) && folder_make_all(kept.chars, error) &&
              file_write(kept.chars, list.chars, list.length, error);
    text_free(&kept);
    text_free(&list);
    recent_files_destroy(&recent);
    free(whole);
    return ok;
}
