#include "base/file.h"

#include "base/disk.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_OPEN_OUTPUTS = 16, /* outputs_abandon misses any more than these */
};

static _Atomic(char *) temporaries[MAX_OPEN_OUTPUTS];

/* The buffer grows as it fills, since a pipe does not tell its size. */
static bool read_text(FILE *file, char **buffer, Error *error)
{
    size_t size = 0;
    for (size_t room = 1 << 12; size <= MAX_TEXT_FILE_BYTES; room *= 2) {
        char *grown = realloc(*buffer, room + 1);
        if (!grown)
            return OUT_OF_MEMORY(error);
        *buffer = grown;
        size += fread(grown + size, 1, room - size, file);
        if (size < room)
            break;
    }
    char *text = *buffer;
    if (ferror(file))
        return REFUSE(error, "%s", strerror(errno));
    if (size > MAX_TEXT_FILE_BYTES)
        return REFUSE(error, "the file is larger than the limit of %d MB",
                      MAX_TEXT_FILE_BYTES >> 20);
    if (memchr(text, 0, size))
        return REFUSE(error, "this is not UTF-8 text; if it is UTF-16, save it again as UTF-8");
    text[size] = '\0';
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        memmove(text, text + 3, size - 2);
    return true;
}

char *stream_read_text(FILE *file, const char *path, Error *error)
{
    char *text = NULL;
    if (read_text(file, &text, error))
        return text;
    error_locate(error, "cannot read %s", path);
    free(text);
    return NULL;
}

char *file_read_text(const char *path, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = stream_read_text(file, path, error);
    fclose(file);
    return text;
}

static bool cannot_write(const char *path, Error *error)
{
    return FAIL(error, "cannot write %s: %s; %s", path, strerror(errno),
                errno == ENOENT   ? "create its folder first"
                : errno == ENOSPC ? "free some space, or choose another place"
                                  : "choose another place");
}

static void swap_temporary(Output *output, char *name)
{
    for (int index = 0; index < MAX_OPEN_OUTPUTS; index++) {
        char *old = output->temporary;
        if (atomic_compare_exchange_strong(&temporaries[index], &old, name))
            break;
    }
    free(output->temporary);
    output->temporary = name;
}

void outputs_abandon(void)
{
    for (int index = 0; index < MAX_OPEN_OUTPUTS; index++) {
        const char *name = temporaries[index];
        if (name)
            remove(name);
    }
}

bool path_is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

bool path_is_whole(const char *path)
{
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

bool output_open(Output *output, const char *path, Error *error)
{
    static atomic_uint serial;
    if (path_is_standard_output(path)) {
        *output = (Output){.path = xstrdup("standard output")};
        output->stream = disk_open_standard_output();
        return output->stream || cannot_write(output->path, error);
    }
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (exists && access(path, W_OK) != 0)
        return cannot_write(path, error);
    bool direct = exists && !S_ISREG(existing.st_mode);
    /* A symbolic link keeps pointing at the file. */
    *output = (Output){.path = direct ? strdup(path) : disk_follow_links(path)};
    if (!output->path)
        return cannot_write(path, error);
    if (direct) {
        output->stream = fopen(path, "wb");
        return output->stream || cannot_write(path, error);
    }

    int folder_length = (int)(disk_last_part(output->path) - output->path);
    Text temporary = {0};
    text_add(&temporary, "%.*s.juliascope-%ld-%u.part", folder_length, output->path, (long)getpid(),
             serial++);
    swap_temporary(output, temporary.chars);
    output->stream = fopen(output->temporary, "wb");
    if (!output->stream)
        return cannot_write(path, error);
    if (exists)
        chmod(output->temporary, existing.st_mode & 0777);
    return true;
}

bool output_write(Output *output, const void *bytes, size_t size, Error *error)
{
    return fwrite(bytes, 1, size, output->stream) == size || cannot_write(output->path, error);
}

bool output_finish(Output *output, Error *error)
{
    FILE *stream = output->stream;
    if (!stream)
        return true;
    if (output->temporary ? !disk_flush(stream) : fflush(stream) != 0)
        return cannot_write(output->path, error);
    output->stream = NULL;
    return fclose(stream) == 0 || cannot_write(output->path, error);
}

bool output_commit(Output *output, Error *error)
{
    if (!output_finish(output, error))
        return false;
    if (output->temporary && !disk_replace(output->temporary, output->path))
        return cannot_write(output->path, error);
    swap_temporary(output, NULL);
    return true;
}

void output_close(Output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        remove(output->temporary);
    swap_temporary(output, NULL);
    free(output->path);
    *output = (Output){0};
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error)
{
    Output output = {0};
    bool ok = output_open(&output, path, error) && output_write(&output, bytes, size, error) &&
              output_commit(&output, error);
    output_close(&output);
    return ok;
}
