#include "viewer/bookmarks.h"

#include "base/system.h"
#include "io/export.h"
#include "viewer/file_names.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 224,
    HEIGHT = 140,
    TAPS = 4, /* to a side of a pixel */
    CHANNELS = 4,
};

void bookmarks_destroy(Bookmarks *bookmarks)
{
    text_free(&bookmarks->folder);
    folder_listing_destroy(&bookmarks->files);
}

static bool find_folder(Bookmarks *bookmarks, Error *error)
{
    text_free(&bookmarks->folder);
    if (!system_add_user_folder(&bookmarks->folder, USER_STATE, error))
        return false;
    text_add(&bookmarks->folder, "bookmarks/");
    return true;
}

void bookmarks_list(Bookmarks *bookmarks)
{
    static const char *const endings[] = {".png", NULL};
    Error none; /* the folder comes with the first bookmark */
    if (!bookmarks->listed && find_folder(bookmarks, &none))
        folder_list(&bookmarks->files, bookmarks->folder.chars, endings, false, &none);
    bookmarks->listed = true;
}

void bookmarks_path(const Bookmarks *bookmarks, int index, Text *path)
{
    text_add(path, "%s%s", bookmarks->folder.chars, bookmarks->files.entries[index].name);
}

/* The middle of the frame, as much as has the thumbnail's shape. */
static void shrink(unsigned char *small, const unsigned char *large, int columns, int rows)
{
    double step = fmin((double)columns / WIDTH, (double)rows / HEIGHT) / TAPS;
    for (int level = 0; level < WIDTH * HEIGHT * CHANNELS; level++) {
        int left = (level / CHANNELS % WIDTH - WIDTH / 2) * TAPS;
        int top = (level / CHANNELS / WIDTH - HEIGHT / 2) * TAPS;
        int sum = 0;
        for (int tap = 0; tap < TAPS * TAPS; tap++) {
            int down = top + tap / TAPS;
            size_t x = (size_t)(columns / 2.0 + (left + tap % TAPS + 0.5) * step);
            size_t y = (size_t)(rows / 2.0 + (down + 0.5) * step);
            sum += large[(y * (size_t)columns + x) * CHANNELS + (size_t)level % CHANNELS];
        }
        small[level] = (unsigned char)(sum / (TAPS * TAPS));
    }
}

/* It stays black if no frame has been drawn yet. */
static bool capture(unsigned char *thumbnail, const CachedFrame *frame, Error *error)
{
    if (frame->serial == 0)
        return true;
    unsigned char *pixels = cached_frame_read(frame, error);
    if (!pixels)
        return false;
    shrink(thumbnail, pixels, frame->columns, frame->rows);
    free(pixels);
    return true;
}

bool bookmarks_add(Bookmarks *bookmarks, const Scene *scene, const CachedFrame *frame, Error *error)
{
    unsigned char thumbnail[WIDTH * HEIGHT * CHANNELS] = {0};
    Scene kept = *scene; /* borrows its numbers */
    kept.kernel = NULL;  /* the view is kept for any version of the kernel */
    Text path = {0};
    bool ok = find_folder(bookmarks, error) && folder_make_all(bookmarks->folder.chars, error) &&
              capture(thumbnail, frame, error) &&
              claim_dated_name(&path, bookmarks->folder.chars, "", "png", error);
    ok = ok && export_pixels(path.chars, &kept, thumbnail, WIDTH, HEIGHT, error);
    if (!ok && path.length > 0)
        remove(path.chars);
    text_free(&path);
    bookmarks->listed = false;
    return ok;
}

bool bookmarks_remove(Bookmarks *bookmarks, int index, Error *error)
{
    Text path = {0};
    bookmarks_path(bookmarks, index, &path);
    bool ok =
        remove(path.chars) == 0 || FAIL(error, "cannot remove %s: %s", path.chars, strerror(errno));
    text_free(&path);
    bookmarks->listed = false;
    return ok;
}
