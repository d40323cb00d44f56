#include "base/disk.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *disk_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* realpath would refuse a link to a file that is not there. */
char *disk_follow_links(const char *path)
{
    const int max_links = 40;
    char *followed = xstrdup(path);
    for (int link = 0; link < max_links; link++) {
        char target[PATH_MAX];
        ssize_t length = readlink(followed, target, sizeof target);
        if (length <= 0)
            return followed;
        Text next = {0};
        text_add(&next, "%.*s%.*s", *target == '/' ? 0 : (int)(disk_last_part(followed) - followed),
                 followed, (int)length, target);
        free(followed);
        followed = next.chars;
    }
    free(followed);
    errno = ELOOP;
    return NULL;
}

char *disk_whole_path(const char *path)
{
    return realpath(path, NULL);
}

/* A file that does not exist yet is identified by its folder, and by its name, added to `name`. */
static bool identify(const char *path, struct stat *status, Text *name)
{
    if (!path)
        return fstat(STDOUT_FILENO, status) == 0;
    if (stat(path, status) == 0)
        return true;
    char *target = disk_follow_links(path);
    if (!target)
        return false;
    size_t folder_length = (size_t)(disk_last_part(target) - target);
    text_add(name, "%s", target + folder_length);
    target[folder_length] = '\0';
    bool found = stat(*target ? target : ".", status) == 0;
    free(target);
    return found;
}

bool disk_same_file(const char *a, const char *b)
{
    struct stat first, second;
    Text names[2] = {{0}};
    bool same = identify(a, &first, &names[0]) && identify(b, &second, &names[1]) &&
                first.st_dev == second.st_dev && first.st_ino == second.st_ino &&
                strcmp(text_string(&names[0]), text_string(&names[1])) == 0;
    text_free(&names[0]);
    text_free(&names[1]);
    return same;
}

FILE *disk_open_standard_output(void)
{
    int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "wb");
    if (copy >= 0 && !stream)
        close(copy);
    return stream;
}

bool disk_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool disk_claim_name(const char *path)
{
    FILE *file = fopen(path, "wx");
    return file && fclose(file) == 0;
}

bool disk_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool disk_flush(FILE *file)
{
    return fflush(file) == 0 && fsync(fileno(file)) == 0;
}
