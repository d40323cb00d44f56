/* A position names its palette by a seed. The palette is straight ramps of one length between key
 * colours, which a linear congruential generator draws. These rules are part of the format. */
#include "io/import/xpf_parts.h"

#include "base/util.h"

#include <stdlib.h>

enum {
    RANDOM_MAX = 0xffffff,
    MAX_KEYS = 4096,
    DEFAULT_RAMP = 8,
    DARK_LEVELS = 35,
    WRAPPED_KEYS = 8,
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

static int draw_keys(Palette *palette, const XpfColours *colours, double reach)
{
    unsigned state = (unsigned)colours->seed;
    unsigned second_seed = (unsigned)next_random(&state);
    bool white = next_random(&state) % 2;
    int sum = 0;
    for (int draw = 0; draw < 4; draw++)
        sum += (int)(next_random(&state) / (double)RANDOM_MAX * 89);
    int ramp = int_max(abs(sum / 2 - 82), DEFAULT_RAMP);
    /* With a power of two, each key falls on an entry of our table. */
    palette->stop_count = 2 * WRAPPED_KEYS;
    while (palette->stop_count < MAX_PALETTE_STOPS &&
           (palette->stop_count - WRAPPED_KEYS) * ramp < reach)
        palette->stop_count *= 2;
    int last = int_min((XPF_PALETTE_COLOURS + ramp - 2) / ramp, MAX_KEYS) - 1;
    for (int index = 0; index <= last; index++) {
        Stop key = stop_of(draw_key(&second_seed, colours->algorithm, white, index));
        key = index == last ? palette->stops[0] : key;
        /* A negative number wraps round to the last keys. */
        if (index < palette->stop_count ||
            (index > last - WRAPPED_KEYS && index % palette->stop_count * ramp > reach))
            palette->stops[index % palette->stop_count] = key;
    }
    return ramp;
}

int xpf_set_palette(Look *look, const XpfColours *colours, double reach)
{
    Palette *palette = &look->palette;
    *palette = (Palette){.linear = true};
    for (; colours->algorithm == 0 && palette->stop_count < LENGTH(DEFAULT_KEYS);
         palette->stop_count++)
        palette->stops[palette->stop_count] = stop_of(DEFAULT_KEYS[palette->stop_count]);
    int ramp = colours->algorithm == 0 ? DEFAULT_RAMP : draw_keys(palette, colours, reach);
    look->interior_rgb = palette->stops->r << 16 | palette->stops->g << 8 | palette->stops->b;
    return ramp * palette->stop_count;
}
