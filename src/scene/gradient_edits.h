/* What an editor does to a gradient. All but the first need one whose stops have positions. */
#ifndef SCENE_GRADIENT_EDITS_H
#define SCENE_GRADIENT_EDITS_H

#include "scene/stops.h"

/* Evenly spaced stops get the positions that they are at. */
void gradient_give_positions(Palette *gradient);

/* These two return the index that the stop then has. A full gradient takes no more. In one that has
 * two ends, an end that is moved leaves a copy behind. */
int gradient_insert(Palette *gradient, Stop stop);
int gradient_move(Palette *gradient, int index, int position);

void gradient_remove(Palette *gradient, int index);
void gradient_reverse(Palette *gradient);

/* A ring from dark to light and back, through related hues. */
void gradient_randomise(Palette *gradient, uint64_t seed);

#endif
