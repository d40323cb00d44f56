#include "scene/stops.h"

#include <string.h>

bool palette_add_stop(Palette *palette, Stop stop, Error *error)
{
    if (palette->stop_count == MAX_PALETTE_STOPS)
        return REFUSE(error, "more than %d colours", MAX_PALETTE_STOPS);
    int index = palette->stop_count++;
    for (; index > 0 && palette->stops[index - 1].position > stop.position; index--)
        palette->stops[index] = palette->stops[index - 1];
    palette->stops[index] = stop;
    return true;
}

bool palette_equal(const Palette *a, const Palette *b)
{
    return a->stop_count == b->stop_count && a->positioned == b->positioned &&
           a->linear == b->linear &&
           memcmp(a->stops, b->stops, (size_t)a->stop_count * sizeof(Stop)) == 0;
}
