/* Which sample of an exponential map a frame's pixel shows. */
#ifndef KERNELS_COLOUR_MAP_LOOKUP_H
#define KERNELS_COLOUR_MAP_LOOKUP_H

#include "kernels/layout.h"
#include "kernels/math/functions.h"

KERNEL_FN int index_within(float position, int count)
{
    return int_min(int_max((int)position, 0), count - 1);
}

/* From -1/2 to 1/2 of the time that the shutter is open. It differs from pixel to pixel, so that
 * few samples give a fine grain and not ghosts. */
KERNEL_FN float map_moment(const MapLookup *map, int column, int row)
{
    return fraction_f32((float)column * 0.7548777F + (float)row * 0.5698403F + map->moment) - 0.5F;
}

/* In the map: octaves in from its rim, and turns. */
typedef struct {
    float octaves, turns;
} MapPlace;

KERNEL_FN MapPlace map_place(const MapLookup *map, int column, int row)
{
    float x = (map->first_x + (float)column) * map->pixel;
    float y = (map->first_y + (float)row) * map->pixel;
    float moment = map_moment(map, column, map->first_row + row);
    MapPlace place = {moment * map->blur_octaves - 0.5F * portable_log2(x * x + y * y),
                      fraction_f32(portable_angle(x, y) + map->turns + moment * map->blur_turns)};
    return place;
}

KERNEL_FN int map_index_at(const MapLookup *map, MapPlace place)
{
    int all_rows = MAP_STRIPS * map->rows;
    if (place.octaves < MAP_STRIPS) {
        int row =
            index_within(place.octaves * (float)map->rows, all_rows) + map->first_slot * map->rows;
        return (row - (row < all_rows ? 0 : all_rows)) * map->columns +
               index_within(place.turns * (float)map->columns, map->columns);
    }
    float middle = 0.5F * (float)map->core_side;
    float radius = middle * portable_exp2(MAP_STRIPS - place.octaves);
    return all_rows * map->columns +
           index_within(middle + radius * portable_sine(place.turns), map->core_side) *
               map->core_side +
           index_within(middle + radius * portable_sine(place.turns + 0.25F), map->core_side);
}

/* With no map, each pixel has the sample of its own index. */
KERNEL_FN int sample_index(const PaintParams *paint, int pixel)
{
    const MapLookup *map = &paint->map;
    if (map->columns == 0)
        return pixel;
    int row = pixel / map->frame_columns;
    return map_index_at(map, map_place(map, pixel - row * map->frame_columns, row));
}

/* A pixel of the frame, in those by which this sample's distances were measured. */
KERNEL_FN float map_pixel_ratio(const MapLookup *map, int index)
{
    int slot = index / (map->columns * map->rows);
    int strip = slot == MAP_STRIPS ? 0 : (slot + MAP_STRIPS - map->first_slot) % MAP_STRIPS;
    return map->pixel_ratio * (float)(1 << int_min(strip, map->finest_strip));
}

#endif
