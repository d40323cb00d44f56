/* A position names its palette by a seed. The palette is straight ramps of one length between key
 * colours, which a linear congruential generator draws. These rules are part of the format. */
#include "io/import/xpf_parts.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum {
    RANDOM_MAX = 0xffffff,
    MAX_KEYS = 4096,
    DEFAULT_RAMP = 8,
    DARK_LEVELS = 35,
    MIN_STOPS = 16,
    WRAPPED_COLOURS = 256,
};

static const int DEFAULT_KEYS[] = {
    0x000000, 0x7877ee, 0x180719, 0xc5421c, 0x1d120b, 0x872e47, 0x181b0d, 0xf1e680,
    0x111f18, 0xf0a28b, 0x0b041e, 0x6a57bd, 0x1d150e, 0x0c8c76, 0x0a061d, 0x32904d,
    0x160018, 0x94bcf3, 0x042007, 0xe7920e, 0x0a0d14, 0xb89344, 0x0d1c03, 0xa9f898,
    0x040022, 0x3e5330, 0x071516, 0x9861b8, 0x08030c, 0xf75ceb, 0x1f2010,
};

static int next_random(unsigned *state)
{
    *state = (*state * 1103515245U + 12345U) & RANDOM_MAX;
    return (int)*state;
}

static int random_colour(unsigned *state, int levels)
{
    int rgb = 0;
    for (int channel = 0; channel < 3; channel++)
        rgb = rgb << 8 | next_random(state) % levels;
    return rgb;
}

/* All three are from 0 to 255, in whole numbers throughout. */
static int from_hsv(int hue, int saturation, int value)
{
    enum {
        TOP,
        LOW,
        FALLING,
        RISING
    };
    static const int channels[6][3] = {{TOP, RISING, LOW}, {FALLING, TOP, LOW},
                                       {LOW, TOP, RISING}, {LOW, FALLING, TOP},
                                       {RISING, LOW, TOP}, {TOP, LOW, FALLING}};
    int sixths = hue % 256 * 6;
    int along = sixths % 256;
    const int levels[] = {value, value * (256 - saturation) / 256,
                          value * (256 - saturation * along / 256) / 256,
                          value * (65536 - saturation * (256 - along)) / 65536};
    int rgb = 0;
    for (int channel = 0; channel < 3; channel++)
        rgb = rgb << 8 | levels[channels[sixths / 256][channel]] % 256;
    return rgb;
}

static int draw_key(unsigned *state, int algorithm, bool white, int index)
{
    const int black_rgb = 0, white_rgb = 0xffffff;
    if (algorithm == 1) /* dark and bright by turns */
        return white && index == 0 ? white_rgb
                                   : random_colour(state, index % 2 == white ? DARK_LEVELS : 256);
    if (algorithm == 2) /* a colour between black and white */
        return index % 3 == 1              ? random_colour(state, 256)
               : (index % 3 == 2) == white ? white_rgb
                                           : black_rgb;
    if (index % 3 == 0)
        return index % 6 ? white_rgb : black_rgb;
    int saturation = next_random(state) % 256;
    int hue = next_random(state) % 96;
    int value = next_random(state) % 128;
    bool is_cool = (index % 6 > 3) != (index % 3 == 1);
    return is_cool ? from_hsv(hue + 58, saturation, value)
                   : from_hsv(hue + 186, saturation, value + 192);
}

static Stop stop_of(int rgb)
{
    return (Stop){(unsigned char)(rgb >> 16), (unsigned char)(rgb >> 8), .b = (unsigned char)rgb};
}

/* The ramps go through the keys in a cycle, and the last one ends on the first key. */
typedef struct {
    int keys[MAX_KEYS];
    int key_count, length;
} Ramps;

static int ramp_count(const Ramps *ramps)
{
    return (XPF_PALETTE_COLOURS + ramps->length - 2) / ramps->length;
}

static void draw_ramps(Ramps *ramps, const XpfColours *colours)
{
    unsigned state = (unsigned)colours->seed;
    unsigned second_seed = (unsigned)next_random(&state);
    bool white = next_random(&state) % 2;
    int sum = 0;
    for (int draw = 0; draw < 4; draw++)
        sum += (int)(next_random(&state) / (double)RANDOM_MAX * 89);
    ramps->length = int_max(abs(sum / 2 - 82), DEFAULT_RAMP);
    ramps->key_count = int_min(ramp_count(ramps), MAX_KEYS);
    for (int index = 0; index < ramps->key_count; index++)
        ramps->keys[index] = draw_key(&second_seed, colours->algorithm, white, index);
    ramps->keys[ramps->key_count - 1] = ramps->keys[0];
}

/* A negative number wraps round to the last ramps. Returns the first of those. */
static int first_wrapped(const Ramps *ramps)
{
    return ramp_count(ramps) - WRAPPED_COLOURS / ramps->length - 2;
}

/* Whether our table, going round after so many stops, has room for the wrapped ramps too. */
static bool has_room(const Ramps *ramps, int stops, double reach)
{
    int first = first_wrapped(ramps) % stops;
    return first * ramps->length > reach &&
           first + ramp_count(ramps) - first_wrapped(ramps) <= stops;
}

/* With a power of two, each key falls on an entry of our table. The default keys need go round only
 * once, unless numbers can be negative. */
static int count_stops(const Ramps *ramps, const XpfColours *colours, double reach)
{
    int stops = MIN_STOPS;
    while (stops < MAX_PALETTE_STOPS && !has_room(ramps, stops, reach))
        stops *= 2;
    bool wraps = (xpf_needs_last_z(colours) || colours->shift < 0) && has_room(ramps, stops, reach);
    return colours->algorithm == 0 && !wraps ? ramps->key_count : stops;
}

int xpf_set_palette(Look *look, const XpfColours *colours, double reach)
{
    Ramps ramps = {.key_count = LENGTH(DEFAULT_KEYS), .length = DEFAULT_RAMP};
    memcpy(ramps.keys, DEFAULT_KEYS, sizeof DEFAULT_KEYS);
    if (colours->algorithm > 0)
        draw_ramps(&ramps, colours);
    int stops = count_stops(&ramps, colours, reach);
    look->palette = (Palette){.stop_count = stops, .linear = true};
    for (int index = 0; index <= ramp_count(&ramps); index++) {
        bool wrapped = index >= first_wrapped(&ramps) && index % stops * ramps.length > reach;
        if (index < stops || wrapped)
            look->palette.stops[index % stops] =
                stop_of(ramps.keys[index % ramp_count(&ramps) % ramps.key_count]);
    }
    look->interior_rgb = ramps.keys[0];
    return ramps.length * stops;
}
