/* A film's colours and limit. A survey of each frame would make them lurch whenever a new structure
 * comes into view. So key frames are surveyed and smoothed, and the frames between get a blend. */
#ifndef IO_GRADING_H
#define IO_GRADING_H

#include "render/survey.h"

typedef struct {
    Spectrum *keys; /* at even steps along the film */
    int count;
} Grading;

/* The limit never falls on the way in from that key, so what has had a colour stays coloured. */
void grading_raise_limits(Grading *grading, int widest);

/* Averages the typical count over this many keys on each side, and the lowest count over that many.
 * The first and the last key stay as they are, so a film ends in the colours of its scene. */
bool grading_smooth(Grading *grading, int spread_reach, int base_reach, Error *error);

void grading_blend(const Grading *grading, double share, Spectrum *blend);

#endif
