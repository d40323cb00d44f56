#include "scene/gradient_edits.h"

#include "base/hash.h"
#include "base/util.h"

#include <math.h>
#include <string.h>

void gradient_give_positions(Palette *gradient)
{
    for (int index = 0; !gradient->positioned && index < gradient->stop_count; index++)
        gradient->stops[index].position = (uint16_t)(index * STOP_POSITIONS / gradient->stop_count);
    gradient->positioned = true;
}

int gradient_insert(Palette *gradient, Stop stop)
{
    Error full;
    palette_add_stop(gradient, stop, &full);
    int index = gradient->stop_count - 1;
    while (index > 0 && gradient->stops[index].position > stop.position)
        index--;
    return index;
}

void gradient_remove(Palette *gradient, int index)
{
    memmove(gradient->stops + index, gradient->stops + index + 1,
            (size_t)(--gradient->stop_count - index) * sizeof(Stop));
}

int gradient_move(Palette *gradient, int index, int position)
{
    Stop stop = gradient->stops[index];
    int last = gradient->stop_count - 1;
    bool is_end = gradient->stops[last].position == STOP_POSITIONS &&
                  (index == last || (index == 0 && stop.position == 0));
    if (position == stop.position)
        return index;
    if (!is_end)
        gradient_remove(gradient, index);
    /* It stays within the ends, or it would become one. */
    bool has_ends = gradient->stops[gradient->stop_count - 1].position == STOP_POSITIONS;
    stop.position = (uint16_t)int_min(int_max(position, has_ends), STOP_POSITIONS - 1);
    return gradient_insert(gradient, stop);
}

/* A stop at the very end makes a gradient one with two ends, so a ring's first stop stays first. */
void gradient_reverse(Palette *gradient)
{
    const Palette before = *gradient;
    bool has_ends = before.stops[before.stop_count - 1].position == STOP_POSITIONS;
    gradient->stop_count = 0;
    for (int index = before.stop_count - 1; index >= 0; index--) {
        Stop stop = before.stops[index];
        stop.position =
            (uint16_t)(has_ends || stop.position > 0 ? STOP_POSITIONS - stop.position : 0);
        gradient_insert(gradient, stop);
    }
}

static double next_fraction(uint64_t *state)
{
    *state = hash_bytes(HASH_START, state, sizeof *state);
    return (double)(*state >> 24 & 0xffff) / 0x10000;
}

void gradient_randomise(Palette *gradient, uint64_t seed)
{
    int count = 5 + (int)(4 * next_fraction(&seed));
    double hue = next_fraction(&seed);
    double sweep = 0.35 + 0.65 * next_fraction(&seed);
    *gradient = (Palette){.stop_count = count};
    for (int index = 0; index < count; index++) {
        double along = (double)index / count;
        double lightness = 0.5 - 0.43 * cos(2 * PI * along);
        double chroma = (0.6 + 0.5 * next_fraction(&seed)) * fmin(lightness, 1 - lightness);
        unsigned char levels[3];
        for (int channel = 0; channel < 3; channel++)
            levels[channel] =
                (unsigned char)(255 * clamp(lightness +
                                                chroma * cos(2 * PI *
                                                             (hue + sweep * along - channel / 3.0)),
                                            0, 1));
        gradient->stops[index] = (Stop){.r = levels[0], .g = levels[1], .b = levels[2]};
    }
    gradient_give_positions(gradient);
}
