/* The critical points of a Julia set's formula, where its derivative vanishes. Rounding does most
 * harm beside them, and their orbits show how slow any other orbit can be. */
#ifndef DEEP_CRITICAL_H
#define DEEP_CRITICAL_H

#include "deep/map.h"

enum {
    MAX_CRITICAL_POINTS = 12,
};

/* Returns how many it found. Unless the formula is centred, these are the local minima of the
 * derivative that a search from around 0 and from `near` reaches. */
int critical_points_find(const Map *map, Complex c, Complex near, Complex *points);

#endif
