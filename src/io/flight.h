/* The way that a film's view takes. The zoom changes at a constant ratio. Between places that are
 * out of each other's sight, it goes out to a view of both and in again. */
#ifndef IO_FLIGHT_H
#define IO_FLIGHT_H

#include "scene/scene.h"

typedef struct {
    View start, summit, end;
    double summit_share; /* 0 if the flight is straight, and the summit is its start */
} Flight;

/* To the scene's view. With no `from`, it starts at the whole set, with the same centre. */
void flight_init(Flight *flight, const View *from, const Scene *scene);
void flight_clear(Flight *flight);

/* Doublings of the zoom, out and in together. */
double flight_octaves(const Flight *flight);

void flight_view(const Flight *flight, double share, View *view);

/* The deeper end of the leg that the share is on. */
const View *flight_deep_end(const Flight *flight, double share);

#endif
