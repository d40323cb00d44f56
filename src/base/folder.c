#include "base/folder.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool make(const char *path, const char *slash, Error *error)
{
    if (!slash || slash == path)
        return true;
    Text folder = {0};
    text_add(&folder, "%.*s", (int)(slash - path), path);
    bool good =
        mkdir(text_string(&folder), 0777) == 0 || errno == EEXIST ||
        FAIL(error, "cannot create the folder %s: %s; %s", text_string(&folder), strerror(errno),
             errno == ENOENT ? "create the one above it first" : "choose another place");
    text_free(&folder);
    return good;
}

bool folder_make_all(const char *path, Error *error)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        if (!make(path, slash, error))
            return false;
    }
    return true;
}

bool folder_make_last(const char *path, Error *error)
{
    return make(path, strrchr(path, '/'), error);
}
