/* The program's manifest makes UTF-8 the code page, so paths need no conversion. */
#include "base/disk.h"

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

const char *disk_last_part(const char *path)
{
    const char *part = path;
    for (const char *separator; (separator = strpbrk(part, "/\\"));)
        part = separator + 1;
    return part;
}

/* Links are rare here, since making one takes a privilege, and are replaced like files. */
char *disk_follow_links(const char *path)
{
    return strdup(path);
}

bool disk_make_folder(const char *path)
{
    if (_mkdir(path) == 0)
        return true;
    /* A drive's root is refused for another reason. */
    int cause = errno;
    errno = _access(path, F_OK) == 0 ? EEXIST : cause;
    return false;
}

bool disk_claim_name(const char *path)
{
    int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    return file >= 0 && _close(file) == 0;
}

bool disk_replace(const char *from, const char *to)
{
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING))
        return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_INVALID_NAME:
        errno = EINVAL;
        break;
    default:
        errno = EACCES; /* mostly because another program has the file open */
    }
    return false;
}

bool disk_flush(FILE *file)
{
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}
