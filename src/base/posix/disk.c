#include "base/disk.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *disk_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *disk_follow_links(const char *path)
{
    return realpath(path, NULL);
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
