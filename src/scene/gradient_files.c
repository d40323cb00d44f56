#include "scene/gradient_files.h"

#include "base/ascii.h"
#include "base/text.h"
#include "base/util.h"
#include "scene/palette_table.h"
#include "scene/parse.h"

#include <math.h>
#include <string.h>

static unsigned char byte_of(double level)
{
    return (unsigned char)lround(clamp(level, 0, 1) * 255);
}

/* ---- Ultra Fractal ---- */

enum {
    UGR_POSITIONS = 400,
};

/* Its colours and its opacities have stops of their own. */
typedef struct {
    Palette colours, opacities;
    Palette *section;
    int index;
} Ugr;

static bool read_ugr_setting(Ugr *ugr, const char *key, const char *value, Error *error)
{
    const int max_index = 1000000;
    int number = 0;
    if (parse_is_word(key, "smooth"))
        ugr->section->linear = !parse_is_word(value, "yes");
    if (parse_is_word(key, "index"))
        return parse_int(&ugr->index, value, -max_index, max_index, error) ||
               LOCATE(error, "index");
    bool is_colour = parse_is_word(key, "color");
    if (!is_colour && !parse_is_word(key, "opacity"))
        return true;
    if (!parse_int(&number, value, 0, is_colour ? 0xffffff : 255, error))
        return LOCATE(error, "%s", key);
    int place = (ugr->index % UGR_POSITIONS + UGR_POSITIONS) % UGR_POSITIONS;
    Stop stop = {(unsigned char)number, (unsigned char)(number >> 8), (unsigned char)(number >> 16),
                 .position = (uint16_t)(place * (STOP_POSITIONS / UGR_POSITIONS))};
    return palette_add_stop(is_colour ? &ugr->colours : &ugr->opacities, stop, error);
}

/* The next word, in which quotes keep spaces; NULL after the last. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t\r\n");
    char *end = word;
    for (bool quoted = false; *end && (quoted || !ascii_is_space(*end)); end++)
        quoted ^= *end == '"';
    *rest = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}

/* The colours get a stop at each of the opacities', and each stop gets its opacity. */
static bool join_opacities(Ugr *ugr, Palette *palette, Error *error)
{
    *palette = ugr->colours;
    bool opaque = true;
    for (int index = 0; index < ugr->opacities.stop_count; index++)
        opaque = opaque && ugr->opacities.stops[index].r == 255;
    if (opaque)
        return true;
    for (int index = 0; index < ugr->opacities.stop_count; index++) {
        uint16_t position = ugr->opacities.stops[index].position;
        Stop stop = palette_stop_at(&ugr->colours, position);
        bool has_one = false;
        for (int other = 0; other < palette->stop_count; other++)
            has_one = has_one || palette->stops[other].position == position;
        if (!has_one && !palette_add_stop(palette, stop, error))
            return false;
    }
    ugr->opacities.linear = true;
    for (Stop *stop = palette->stops; stop < palette->stops + palette->stop_count; stop++)
        stop->transparency = 255 - palette_stop_at(&ugr->opacities, stop->position).r;
    return true;
}

/* Returns the text after the entry's brace, or NULL. */
static char *find_ugr_entry(char *rest, const char *name)
{
    for (char *brace = NULL; (brace = strchr(rest, '{')); rest = brace + 1) {
        char *line = brace;
        while (line > rest && line[-1] != '\n' && line[-1] != '\r')
            line--;
        *brace = '\0';
        line = string_trim(line);
        if (*line != ';' && !parse_is_word(line, "comment") && (!name || parse_is_word(line, name)))
            return brace + 1;
    }
    return NULL;
}

bool gradient_read_ugr(Palette *palette, char *text, const char *name, Error *error)
{
    char *rest = find_ugr_entry(text, name);
    if (!rest)
        return name ? REFUSE(error, "it has no gradient named '%.40s'", name)
                    : REFUSE(error, "it has no gradient, which begins NAME {");
    Ugr ugr = {.colours = {.positioned = true, .linear = true}, .opacities = {.positioned = true}};
    ugr.section = &ugr.colours;
    char *word = NULL;
    while ((word = next_word(&rest)) && *word != '}') {
        if (parse_is_word(word, "opacity:"))
            ugr.section = &ugr.opacities;
        bool is_last = word[strlen(word) - 1] == '}';
        const char *key = strsep(&word, "=");
        if (word && !read_ugr_setting(&ugr, key, strsep(&word, "}"), error))
            return false;
        if (is_last)
            break;
    }
    if (ugr.colours.stop_count == 0)
        return REFUSE(error, "the gradient has no colours");
    return (ugr.colours.stop_count > 1 ||
            palette_add_stop(&ugr.colours, ugr.colours.stops[0], error)) &&
           join_opacities(&ugr, palette, error);
}

/* ---- GIMP ---- */

/* The numbers of a segment's line. Each colour has four. */
enum {
    GGR_LEFT,
    GGR_MIDDLE,
    GGR_RIGHT,
    GGR_LEFT_COLOUR,
    GGR_RIGHT_COLOUR = GGR_LEFT_COLOUR + 4,
    GGR_CURVE = GGR_RIGHT_COLOUR + 4,
    GGR_SPACE,
    GGR_NUMBERS,
};

enum {
    CURVE_LINEAR,
    CURVE_POWER,
    CURVE_SINE,
    CURVE_RISING_SPHERE,
    CURVE_FALLING_SPHERE,
    CURVE_STEP,
};

enum {
    SPACE_RGB,
    SPACE_HUE_RISING,
    SPACE_HUE_FALLING,
};

/* How much of the right colour there is, at this fraction of a segment. */
static double segment_weight(int curve, double middle, double along)
{
    double even = along < middle ? along / middle / 2 : 1 - (1 - along) / (1 - middle) / 2;
    switch (curve) {
    case CURVE_POWER:
        return pow(along, log(0.5) / log(middle));
    case CURVE_SINE:
        return (1 - cos(PI * even)) / 2;
    case CURVE_RISING_SPHERE:
        return sqrt(even * (2 - even));
    case CURVE_FALLING_SPHERE:
        return 1 - sqrt(1 - even * even);
    default:
        return even;
    }
}

/* With the hue from 0 to 6. */
static void to_hsv(const double *rgb, double *hsv)
{
    int top = rgb[0] >= fmax(rgb[1], rgb[2]) ? 0 : rgb[1] >= rgb[2] ? 1 : 2;
    double chroma = rgb[top] - fmin(rgb[(top + 1) % 3], rgb[(top + 2) % 3]);
    hsv[0] =
        chroma > 0 ? fmod(2 * top + 6 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma, 6) : 0;
    hsv[1] = chroma > 0 ? chroma / rgb[top] : 0;
    hsv[2] = rgb[top];
}

static void mix_round_hues(const double *segment, double weight, double *rgb)
{
    double left[3], right[3];
    to_hsv(segment + GGR_LEFT_COLOUR, left);
    to_hsv(segment + GGR_RIGHT_COLOUR, right);
    if ((int)segment[GGR_SPACE] == SPACE_HUE_RISING)
        right[0] += right[0] <= left[0] ? 6 : 0;
    else
        right[0] -= right[0] >= left[0] ? 6 : 0;
    for (int part = 0; part < 3; part++)
        left[part] += (right[part] - left[part]) * weight;
    for (int channel = 0; channel < 3; channel++) {
        double sector = fmod(left[0] + 11 - 2 * channel, 6);
        rgb[channel] = left[2] * (1 - left[1] * clamp(fmin(sector, 4 - sector), 0, 1));
    }
}

static bool add_segment_stop(Palette *palette, const double *segment, double along, double weight,
                             Error *error)
{
    double levels[4];
    for (int channel = 0; channel < 4; channel++)
        levels[channel] = segment[GGR_LEFT_COLOUR + channel] * (1 - weight) +
                          segment[GGR_RIGHT_COLOUR + channel] * weight;
    if ((int)segment[GGR_SPACE] != SPACE_RGB)
        mix_round_hues(segment, weight, levels);
    double position = segment[GGR_LEFT] + (segment[GGR_RIGHT] - segment[GGR_LEFT]) * along;
    Stop stop = {byte_of(levels[0]), byte_of(levels[1]), byte_of(levels[2]), byte_of(1 - levels[3]),
                 (uint16_t)lround(clamp(position, 0, 1) * STOP_POSITIONS)};
    bool repeats = palette->stop_count > 0 &&
                   memcmp(&stop, &palette->stops[palette->stop_count - 1], sizeof stop) == 0;
    return repeats || palette_add_stop(palette, stop, error);
}

/* A curve becomes straight pieces, on each side of its middle. */
static bool add_segment(Palette *palette, const double *segment, Error *error)
{
    const double pieces_per_ring = 128;
    double width = segment[GGR_RIGHT] - segment[GGR_LEFT];
    if (width <= 0)
        return true;
    double middle = clamp((segment[GGR_MIDDLE] - segment[GGR_LEFT]) / width, 1e-6, 1 - 1e-6);
    int curve = (int)segment[GGR_CURVE];
    bool ok = add_segment_stop(palette, segment, 0, 0, error);
    if (curve == CURVE_STEP)
        return ok && add_segment_stop(palette, segment, middle, 0, error) &&
               add_segment_stop(palette, segment, middle, 1, error) &&
               add_segment_stop(palette, segment, 1, 1, error);
    bool straight = curve == CURVE_LINEAR && (int)segment[GGR_SPACE] == SPACE_RGB;
    int pieces = straight ? 1 : (int)ceil(width * pieces_per_ring / 2);
    for (int piece = 1; ok && piece <= 2 * pieces; piece++) {
        double part = (double)piece / pieces;
        double along = piece <= pieces ? middle * part : middle + (1 - middle) * (part - 1);
        ok = add_segment_stop(palette, segment, along,
                              clamp(segment_weight(curve, middle, fmin(along, 1)), 0, 1), error);
    }
    return ok;
}

static bool read_segment(Palette *palette, char *line, Error *error)
{
    const double slack = 0.01;
    double segment[GGR_NUMBERS];
    for (int index = 0; index < GGR_NUMBERS; index++) {
        const char *word = next_word(&line);
        double max = index == GGR_CURVE ? CURVE_STEP : index == GGR_SPACE ? SPACE_HUE_FALLING : 1;
        if (!word)
            return REFUSE(error, "a segment has %d numbers or more", GGR_NUMBERS);
        if (!parse_double(&segment[index], word, -slack, max + slack, error))
            return LOCATE(error, "number %d", index + 1);
    }
    return add_segment(palette, segment, error);
}

bool gradient_read_ggr(Palette *palette, char *text, Error *error)
{
    *palette = (Palette){.positioned = true, .linear = true};
    int segments = -1;
    char *line = string_next_line(&text);
    if (!line || !parse_is_word(line, "GIMP Gradient"))
        return REFUSE(error, "it does not begin with the line 'GIMP Gradient'");
    for (int number = 2; segments != 0 && (line = string_next_line(&text)); number++) {
        if (!*line || ascii_case_starts_with(line, "Name:"))
            continue;
        bool ok = segments < 0 ? parse_int(&segments, line, 1, MAX_PALETTE_STOPS, error)
                               : (segments--, read_segment(palette, line, error));
        if (!ok)
            return LOCATE(error, "line %d", number);
    }
    return (segments == 0 && palette->stop_count >= 2) ||
           REFUSE(error, "it ends before its last segment");
}
