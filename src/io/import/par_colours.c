#include "io/import/par_colours.h"

#include "base/disk.h"
#include "scene/parse.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_COLOURS = 256,
    UNSET_LEVEL = 162, /* 40 of 63 */
};

static const char SIX_BITS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";

static unsigned char level_of(char digit)
{
    return (unsigned char)(((strchr(SIX_BITS, digit) - SIX_BITS) * 255 + 31) / 63);
}

static unsigned char mix(int from, int to, int step, int steps)
{
    return (unsigned char)((from * (steps - step) + to * step + steps / 2) / steps);
}

/* <n> stands for n colours between its neighbours. */
static int take_gap(const char **cursor)
{
    char *end = NULL;
    long gap = **cursor == '<' ? strtol(*cursor + 1, &end, 10) : 0;
    if (gap <= 0 || gap > MAX_COLOURS || *end != '>')
        return 0;
    *cursor = end + 1;
    return (int)gap;
}

static bool decode(Palette *palette, const char *cursor, Error *error)
{
    for (; *cursor; cursor += 3) {
        int gap = palette->stop_count > 0 ? take_gap(&cursor) : 0;
        if (strspn(cursor, SIX_BITS) < 3)
            return REFUSE(error, "'%.12s' is not a colour of three characters", cursor);
        if (palette->stop_count + gap >= MAX_COLOURS)
            return REFUSE(error, "more than %d colours", MAX_COLOURS);
        Stop to = {level_of(cursor[0]), level_of(cursor[1]), .b = level_of(cursor[2])};
        Stop from = gap ? palette->stops[palette->stop_count - 1] : to;
        for (int step = 1; step <= gap + 1; step++)
            palette->stops[palette->stop_count++] =
                (Stop){mix(from.r, to.r, step, gap + 1), mix(from.g, to.g, step, gap + 1),
                       .b = mix(from.b, to.b, step, gap + 1)};
    }
    return palette->stop_count >= 2 || REFUSE(error, "a palette needs two colours or more");
}

/* Leaves the palette empty if there is no such map. */
static bool load_map(Import *import, Palette *palette, const char *name, Error *error)
{
    const char *file = import->path ? import->path : "";
    Text path = {0};
    text_add(&path, "%.*s%s%s", (int)(disk_last_part(file) - file), file, name,
             string_ends_with(name, ".map") ? "" : ".map");
    bool found = *file && disk_last_part(name) == name && access(text_string(&path), F_OK) == 0;
    bool ok = !found || palette_load(palette, text_string(&path), error) ||
              LOCATE(error, "%s", text_string(&path));
    text_free(&path);
    if (!found) {
        char setting[64];
        snprintf(setting, sizeof setting, "colors=@%.24s (not beside the file)", name);
        import_ignore(import, setting);
    }
    return ok;
}

bool par_colours_read(Import *import, const char *value, Error *error)
{
    Palette palette = {0};
    if (!(*value == '@' ? load_map(import, &palette, value + 1, error)
                        : decode(&palette, value, error)))
        return false;
    if (palette.stop_count == 0)
        return true;
    if (palette.positioned)
        return REFUSE(error, "a .map file's colours have no positions");
    /* Fractint's palette always has 256 colours, and each count has the next. */
    if (palette.stop_count < MAX_COLOURS)
        palette.name[0] = '\0'; /* it is no longer that file's */
    while (palette.stop_count < MAX_COLOURS)
        palette.stops[palette.stop_count++] = (Stop){UNSET_LEVEL, UNSET_LEVEL, .b = UNSET_LEVEL};
    import->scene->look.palette = palette;
    import->scene->look.cycle_length = palette.stop_count;
    return true;
}

void par_colours_set_inside(Import *import, const char *value)
{
    Look *look = &import->scene->look;
    bool has_colours = look->cycle_length != AUTOMATIC;
    int index = 1;
    Error other; /* a method's name, such as bof60 */
    bool numbered = !value || parse_int(&index, value, 0, MAX_COLOURS - 1, &other);
    if (numbered && has_colours) {
        Stop stop = look->palette.stops[index];
        look->interior_rgb = stop.r << 16 | stop.g << 8 | stop.b;
    } else if (value && index != 0) {
        import_ignore(import, "inside");
    }
}
