/* The program's manifest makes UTF-8 the code page, so paths need no conversion. */
#include "base/disk.h"

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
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

char *disk_whole_path(const char *path)
{
    return _access(path, F_OK) == 0 ? _fullpath(NULL, path, 0) : NULL;
}

typedef struct {
    BY_HANDLE_FILE_INFORMATION file;
    WCHAR name[MAX_PATH]; /* empty, unless the file is not there yet and that is its folder */
} Identity;

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *file)
{
    HANDLE handle = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    bool ok = GetFileInformationByHandle(handle, file);
    CloseHandle(handle);
    return ok;
}

static bool identify(const char *path, Identity *identity)
{
    if (!path)
        return GetFileInformationByHandle(GetStdHandle(STD_OUTPUT_HANDLE), &identity->file);
    if (describe(path, &identity->file))
        return true;
    char *full = _fullpath(NULL, path, 0); /* it drops the dots and spaces that end a name */
    if (!full)
        return false;
    char *name = full + (disk_last_part(full) - full);
    bool ok = MultiByteToWideChar(CP_ACP, 0, name, -1, identity->name, MAX_PATH) > 0;
    *name = '\0';
    ok = ok && describe(full, &identity->file);
    free(full);
    return ok;
}

bool disk_same_file(const char *a, const char *b)
{
    Identity first = {0}, second = {0};
    return identify(a, &first) && identify(b, &second) &&
           first.file.dwVolumeSerialNumber == second.file.dwVolumeSerialNumber &&
           first.file.nFileIndexHigh == second.file.nFileIndexHigh &&
           first.file.nFileIndexLow == second.file.nFileIndexLow &&
           CompareStringOrdinal(first.name, -1, second.name, -1, TRUE) == CSTR_EQUAL;
}

FILE *disk_open_standard_output(void)
{
    int copy = _dup(_fileno(stdout));
    FILE *stream = copy < 0 || _setmode(copy, _O_BINARY) < 0 ? NULL : _fdopen(copy, "wb");
    if (copy >= 0 && !stream)
        _close(copy);
    return stream;
}

bool disk_make_folder(const char *path)
{
    if (_mkdir(path) == 0)
        return true;
    /* Creating a drive's root fails with an error other than EEXIST, although it exists. */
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
