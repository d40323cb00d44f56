#include "scene/palette.h"

#include "base/ascii.h"
#include "base/assets.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/util.h"
#include "scene/gradient_files.h"
#include "scene/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const PALETTE_NAMES[] = {
    "aurora", "ember",  "glacier", "orchid",  "verdigris", "dusk", "coral",
    "moss",   "gilded", "prism",   "harbour", "ink",       NULL,
};

enum {
    BUILT_IN_COUNT = LENGTH(PALETTE_NAMES) - 1,
};

static const char SEPARATORS[] = " \t,;";

/* RRGGBB needs no #. #RGB, #RGBA and #RRGGBBAA do. */
static bool scan_hex_colour(Stop *stop, const char **cursor)
{
    const char *digits = *cursor + (**cursor == '#');
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    bool fits = length == 6 || (digits > *cursor && (length == 3 || length == 4 || length == 8));
    if (!fits || !(strchr(SEPARATORS, digits[length]) || digits[length] == '@'))
        return false;
    size_t width = length > 4 ? 2 : 1;
    unsigned char levels[4] = {0, 0, 0, 255};
    for (size_t channel = 0; channel < length / width; channel++) {
        const char pair[] = {digits[channel * width], digits[channel * width + width - 1], '\0'};
        levels[channel] = (unsigned char)strtoul(pair, NULL, 16);
    }
    *stop = (Stop){levels[0], levels[1], levels[2], .transparency = 255 - levels[3]};
    *cursor = digits + length;
    return true;
}

bool palette_read_colour(Stop *stop, const char *text)
{
    return *text == '#' && scan_hex_colour(stop, &text) && !*text;
}

bool palette_read_rgb(int *rgb, const char *text)
{
    Stop stop;
    bool ok = palette_read_colour(&stop, text) && stop.transparency == 0;
    if (ok)
        *rgb = stop.r << 16 | stop.g << 8 | stop.b;
    return ok;
}

/* From 0 to 1, or a percentage. Six digits are a colour. */
static bool scan_position(uint16_t *position, const char **cursor)
{
    const char *end = *cursor;
    double number = ascii_is_digit(*end) || *end == '.' ? ascii_strtod(*cursor, &end) : 0;
    bool is_colour = end - *cursor == 6 && strcspn(*cursor, ".") >= 6;
    number /= *end == '%' ? 100 : 1;
    end += *end == '%';
    if (end == *cursor || is_colour || !strchr(SEPARATORS, *end) || !(number <= 1))
        return false;
    *position = (uint16_t)lround(number * STOP_POSITIONS);
    *cursor = end;
    return true;
}

/* A colour, with any position before it, or after it and a space or an @. */
static bool scan_stop(Stop *stop, bool *positioned, const char **start)
{
    const char *cursor = *start;
    uint16_t position = 0;
    *positioned = scan_position(&position, &cursor);
    cursor += strspn(cursor, SEPARATORS);
    if (!scan_hex_colour(stop, &cursor))
        return false;
    const char *after = cursor + strspn(cursor, "@ \t");
    if (!*positioned && scan_position(&position, &after)) {
        *positioned = true;
        cursor = after;
    }
    stop->position = position;
    *start = cursor + strspn(cursor, SEPARATORS);
    return true;
}

static bool add_read_stop(Palette *palette, Stop stop, bool positioned, Error *error)
{
    if (palette->stop_count > 0 && positioned != palette->positioned)
        return REFUSE(error, "give a position to every colour, or to none");
    palette->positioned = positioned;
    return palette_add_stop(palette, stop, error);
}

static bool scan_decimal_colour(Stop *stop, const char **start)
{
    const char *cursor = *start;
    unsigned char levels[3];
    for (int channel = 0; channel < 3; channel++) {
        char *end = NULL;
        unsigned long level = strtoul(cursor, &end, 10);
        if (!ascii_is_digit(*cursor) || level > 256 || !strchr(SEPARATORS, *end))
            return false;
        levels[channel] = (unsigned char)(level == 256 ? 255 : level); /* as some maps have it */
        cursor = end + strspn(end, SEPARATORS);
    }
    *stop = (Stop){.r = levels[0], .g = levels[1], .b = levels[2]};
    *start = cursor;
    return true;
}

static bool is_comment(const char *text)
{
    const char dos_end_of_file = 0x1A;
    return !*text || *text == ';' || *text == dos_end_of_file || strncmp(text, "//", 2) == 0 ||
           (text[0] == '#' && !ascii_is_alnum(text[1]));
}

/* Any number of stops, or one R G B and whatever remark follows it. */
static bool read_line(Palette *palette, const char *line, Error *error)
{
    Stop stop;
    if (is_comment(line))
        return true;
    if (scan_decimal_colour(&stop, &line))
        return add_read_stop(palette, stop, false, error);
    for (bool positioned = false; scan_stop(&stop, &positioned, &line);) {
        if (!add_read_stop(palette, stop, positioned, error))
            return false;
    }
    if (parse_is_word(line, "linear") || parse_is_word(line, "smooth")) {
        palette->linear = parse_is_word(line, "linear");
        return true;
    }
    return is_comment(line) ||
           REFUSE(error,
                  "'%.20s' is not a colour; write #RRGGBB, or R G B from 0 to 255, and start a "
                  "comment with '# '",
                  line);
}

/* Frees the text. A .map may have lines of prose. */
static bool read_lines(Palette *palette, char *text, bool is_map, Error *error)
{
    bool ok = true;
    char *rest = text;
    const char *line = NULL;
    for (int number = 1; ok && (line = string_next_line(&rest)); number++)
        ok = read_line(palette, line, error) || (is_map && ascii_is_alpha(*line)) ||
             LOCATE(error, "line %d", number);
    free(text);
    return ok && (palette->stop_count >= 2 || REFUSE(error, "a palette needs two colours or more"));
}

bool palette_read_bgr(Palette *palette, const char *list, Error *error)
{
    Palette read = {0};
    while (*list) {
        Stop stop;
        if (!scan_decimal_colour(&stop, &list))
            return REFUSE(error, "'%.20s' is not a colour; write B,G,R from 0 to 255", list);
        if (!palette_add_stop(&read, (Stop){.r = stop.b, .g = stop.g, .b = stop.r}, error))
            return false;
    }
    if (read.stop_count == 0)
        return REFUSE(error, "the list has no colours");
    if (read.stop_count == 1)
        read.stops[read.stop_count++] = read.stops[0];
    *palette = read;
    return true;
}

/* Frees the text. */
static bool read_kfp(Palette *palette, char *text, Error *error)
{
    char *rest = text;
    char *line = NULL;
    int number = 1;
    while ((line = string_next_line(&rest)) && !parse_is_word(strsep(&line, ":"), "Colors"))
        number++;
    bool ok = line ? palette_read_bgr(palette, string_trim(line), error) ||
                         LOCATE(error, "line %d", number)
                   : REFUSE(error, "it has no line 'Colors: B,G,R,...'");
    free(text);
    return ok;
}

const char *palette_source(const char *name)
{
    char asset[64];
    snprintf(asset, sizeof asset, "palettes/%s.txt", name);
    return asset_find(asset)->data;
}

static int built_in_index(const char *name)
{
    int index = -1;
    Error unknown;
    parse_choice(&index, name, PALETTE_NAMES, &unknown);
    return index;
}

bool palette_is_file(const char *source)
{
    return source[0] != '#' && built_in_index(source) < 0;
}

/* `entry` is a name within a .ugr file, or NULL. */
static bool read_file(Palette *palette, const char *path, const char *entry, Error *error)
{
    char *text = file_read_text(path, error);
    if (!text)
        return false;
    if (string_ends_with(path, ".kfp") || string_ends_with(path, ".kfr"))
        return read_kfp(palette, text, error);
    if (!string_ends_with(path, ".ugr") && !string_ends_with(path, ".ggr"))
        return read_lines(palette, text, string_ends_with(path, ".map"), error);
    bool ok = string_ends_with(path, ".ugr") ? gradient_read_ugr(palette, text, entry, error)
                                             : gradient_read_ggr(palette, text, error);
    free(text);
    return ok;
}

static bool read_source(Palette *palette, const char *source, Error *error)
{
    int index = 0;
    Error choices;
    if (parse_choice(&index, source, PALETTE_NAMES, &choices)) {
        snprintf(palette->name, sizeof palette->name, "%s", PALETTE_NAMES[index]);
        return read_lines(palette, xstrdup(palette_source(PALETTE_NAMES[index])), false, error);
    }
    if (source[0] == '#')
        return read_lines(palette, xstrdup(source), false, error);
    char *path = xstrdup(source);
    char *entry = access(path, F_OK) != 0 ? strrchr(path, ':') : NULL;
    if (entry)
        *entry++ = '\0';
    bool found = access(path, F_OK) == 0 && (!entry || string_ends_with(path, ".ugr"));
    bool ok = found ? read_file(palette, path, entry, error)
                    : REFUSE(error, "no such palette or file; %s", choices.message);
    free(path);
    if (!ok)
        return false;
    if (strlen(source) < sizeof palette->name)
        snprintf(palette->name, sizeof palette->name, "%s", source);
    return true;
}

bool palette_load(Palette *palette, const char *source, Error *error)
{
    Palette read = {0};
    if (!read_source(&read, source, error))
        return false;
    *palette = read;
    return true;
}

void palette_print(Text *text, const Palette *palette)
{
    if (palette->name[0])
        text_add(text, "%s", palette->name);
    else
        palette_print_whole(text, palette);
}

void palette_print_whole(Text *text, const Palette *palette)
{
    if (built_in_index(palette->name) >= 0) {
        text_add(text, "%s", palette->name);
        return;
    }
    for (int index = 0; index < palette->stop_count; index++) {
        Stop stop = palette->stops[index];
        text_add(text, "%s#%02x%02x%02x", index ? "," : "", stop.r, stop.g, stop.b);
        if (stop.transparency > 0)
            text_add(text, "%02x", 255U - stop.transparency);
        if (palette->positioned) {
            text_add(text, "@");
            text_add_double(text, (double)stop.position / STOP_POSITIONS);
        }
    }
    if (palette->linear)
        text_add(text, ",linear");
}

void palette_step(Palette *palette, int direction)
{
    int index = built_in_index(palette->name);
    int next = index < 0 ? 0 : (index + direction + BUILT_IN_COUNT) % BUILT_IN_COUNT;
    Error ignored; /* the palette stays as it is */
    palette_load(palette, PALETTE_NAMES[next], &ignored);
}
