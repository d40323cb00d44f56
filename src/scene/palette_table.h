/* The colours between a palette's stops. */
#ifndef SCENE_PALETTE_TABLE_H
#define SCENE_PALETTE_TABLE_H

#include "scene/stops.h"

/* The table has PALETTE_SIZE + 1 entries, from position 0 to 1. */
void palette_table(Colour *table, const Palette *palette);

Colour stop_colour(Stop stop);

/* Of a positioned palette. */
Stop palette_stop_at(const Palette *palette, int position);

#endif
