#include "base/folder.h"

#include "base/disk.h"
#include "base/memory.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool make(const char *path, const char *part, Error *error)
{
    if (part - path <= 1)
        return true;
    Text folder = {0};
    text_add(&folder, "%.*s", (int)(part - 1 - path), path);
    bool ok =
        disk_make_folder(text_string(&folder)) || errno == EEXIST ||
        FAIL(error, "cannot create the folder %s: %s; %s", text_string(&folder), strerror(errno),
             errno == ENOENT ? "create the one above it first" : "choose another place");
    text_free(&folder);
    return ok;
}

bool folder_make_all(const char *path, Error *error)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        if (!make(path, slash + 1, error))
            return false;
    }
    return true;
}

bool folder_make_last(const char *path, Error *error)
{
    return make(path, disk_last_part(path), error);
}

bool folder_exists(const char *path)
{
    /* Windows finds no name that ends with a separator. */
    Text name = {0};
    text_add(&name, "%s%s", path, *path && !*disk_last_part(path) ? "." : "");
    struct stat status;
    bool exists = stat(text_string(&name), &status) == 0 && S_ISDIR(status.st_mode);
    text_free(&name);
    return exists;
}

void folder_listing_destroy(FolderListing *listing)
{
    for (int index = 0; index < listing->count; index++)
        free(listing->entries[index].name);
    free(listing->entries);
    *listing = (FolderListing){0};
}

static bool add_entry(FolderListing *listing, const char *name, bool is_folder, Error *error)
{
    FolderEntry *grown = realloc(listing->entries, (size_t)(listing->count + 1) * sizeof *grown);
    if (!grown)
        return OUT_OF_MEMORY(error);
    listing->entries = grown;
    grown[listing->count++] = (FolderEntry){xstrdup(name), is_folder};
    return true;
}

static int folders_first(const void *first, const void *second)
{
    const FolderEntry *a = first;
    const FolderEntry *b = second;
    return a->is_folder != b->is_folder ? b->is_folder - a->is_folder : strcmp(a->name, b->name);
}

bool folder_list(FolderListing *listing, const char *path, const char *const *endings,
                 bool with_folders, Error *error)
{
    folder_listing_destroy(listing);
    DIR *folder = opendir(path);
    if (!folder)
        return REFUSE(error, "cannot read %s: %s", path, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry = NULL; ok && (entry = readdir(folder));) {
        Text whole = {0};
        text_add(&whole, "%s/%s", path, entry->d_name);
        bool is_folder = folder_exists(whole.chars);
        text_free(&whole);
        bool wanted = is_folder && with_folders;
        for (const char *const *ending = endings; !is_folder && *ending; ending++)
            wanted |= string_ends_with(entry->d_name, *ending);
        ok = !wanted || entry->d_name[0] == '.' ||
             add_entry(listing, entry->d_name, is_folder, error);
    }
    closedir(folder);
    if (listing->count > 0)
        qsort(listing->entries, (size_t)listing->count, sizeof *listing->entries, folders_first);
    return ok;
}
