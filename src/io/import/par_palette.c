/* The values of colors= and map=. */
#include "io/import/par_parts.h"

#include <stdlib.h>
#include <string.h>

enum {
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
    if (gap <= 0 || gap > PAR_COLOURS || *end != '>')
        return 0;
    *cursor = end + 1;
    return (int)gap;
}

/* Three characters of six bits, or as Iterated Dynamics also has it, #RRGGBB. */
static bool take_colour(Stop *stop, const char **cursor)
{
    const char *at = *cursor;
    char hex[8];
    snprintf(hex, sizeof hex, "%.7s", at);
    bool is_hex = strlen(hex) == sizeof hex - 1 && palette_read_colour(stop, hex);
    if (!is_hex && strspn(hex, SIX_BITS) < 3)
        return false;
    if (!is_hex)
        *stop = (Stop){level_of(at[0]), level_of(at[1]), .b = level_of(at[2])};
    *cursor += is_hex ? strlen(hex) : 3;
    return true;
}

static bool decode(Palette *palette, const char *cursor, Error *error)
{
    while (*cursor) {
        int gap = palette->stop_count > 0 ? take_gap(&cursor) : 0;
        Stop to;
        if (!take_colour(&to, &cursor))
            return REFUSE(error, "'%.12s' is not a colour of three characters", cursor);
        if (palette->stop_count + gap >= PAR_COLOURS)
            return REFUSE(error, "more than %d colours", PAR_COLOURS);
        Stop from = gap ? palette->stops[palette->stop_count - 1] : to;
        for (int step = 1; step <= gap + 1; step++)
            palette->stops[palette->stop_count++] =
                (Stop){mix(from.r, to.r, step, gap + 1), mix(from.g, to.g, step, gap + 1),
                       .b = mix(from.b, to.b, step, gap + 1)};
    }
    return palette->stop_count >= 2 || REFUSE(error, "a palette needs two colours or more");
}

static SearchResult keep_path(void *context, const char *path, Error *error)
{
    (void)error;
    text_add(context, "%s", path);
    return SEARCH_FOUND;
}

/* Leaves the palette empty if there is no such map. */
static bool load_map(Import *import, Palette *palette, const char *name, Error *error)
{
    Text path = {0};
    SearchResult result = par_search_files(import, name, ".map", "map", keep_path, &path, error);
    bool ok = result == SEARCH_FOUND
                  ? palette_load(palette, path.chars, error) || LOCATE(error, "%s", path.chars)
                  : result == SEARCH_MISSED;
    text_free(&path);
    if (result == SEARCH_MISSED) {
        char setting[64];
        snprintf(setting, sizeof setting, "the map %.24s (not beside the file)", name);
        import_ignore(import, setting);
    }
    return ok;
}

bool par_read_palette(Import *import, const ParSettings *settings, bool *has_colours, Error *error)
{
    ParKey key = settings->values[KEY_COLORS] ? KEY_COLORS : KEY_MAP;
    const char *value = settings->values[key];
    Palette palette = {0};
    if (value && !(key == KEY_MAP || *value == '@'
                       ? load_map(import, &palette, value + (*value == '@'), error)
                       : decode(&palette, value, error)))
        return par_blame(settings, key, error);
    *has_colours = palette.stop_count > 0;
    if (palette.positioned)
        return REFUSE(error, "a .map file's colours have no positions");
    /* Fractint's palette always has 256 colours. */
    if (palette.stop_count != PAR_COLOURS)
        palette.name[0] = '\0'; /* it is no longer that file's */
    while (palette.stop_count < PAR_COLOURS)
        palette.stops[palette.stop_count++] = (Stop){UNSET_LEVEL, UNSET_LEVEL, .b = UNSET_LEVEL};
    palette.stop_count = PAR_COLOURS;
    if (*has_colours)
        import->scene->look.palette = palette;
    return true;
}
