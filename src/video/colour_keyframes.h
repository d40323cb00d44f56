/* A film's colours and limit. A prepass for each frame would make them lurch whenever a new
 * structure comes into view. So only key frames get one, their stats are smoothed, and the frames
 * between get a blend. */
#ifndef VIDEO_COLOUR_KEYFRAMES_H
#define VIDEO_COLOUR_KEYFRAMES_H

#include "scene/scene.h"

typedef struct {
    IterationStats *keys; /* at even steps along the film */
    double *offsets;      /* of the palette at each, in turns */
    int count;
} ColourKeyframes;

/* The limit never falls on the way in from that key, so what has had a colour stays coloured. */
void colour_keyframes_raise_limits(ColourKeyframes *keyframes, int widest);

/* Averages the typical count over this many keys on each side, and the lowest count over that many.
 * The first and the last key stay as they are, so a film ends in the colours of its scene. */
bool colour_keyframes_smooth(ColourKeyframes *keyframes, int spread_reach, int base_reach,
                             Error *error);

/* As the range follows the view, the palette would slide over the picture. This finds the offsets
 * that hold it still, on average, if the slide would show. The last is 0, and so is the first if it
 * is `pinned`; what is left of the slide, half a turn at most, is then spread evenly. */
void colour_keyframes_hold_palette(ColourKeyframes *keyframes, const Scene *scene, bool pinned);

/* Returns the offset. */
double colour_keyframes_blend(const ColourKeyframes *keyframes, double fraction,
                              IterationStats *blend);

#endif
