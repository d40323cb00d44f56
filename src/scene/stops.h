/* A palette is a ring of colours, its stops. */
#ifndef SCENE_STOPS_H
#define SCENE_STOPS_H

#include "base/error.h"
#include "kernels/layout.h"

#include <stdint.h>

enum {
    MAX_PALETTE_STOPS = 1024,
    MAX_PALETTE_NAME = 1024,
    STOP_POSITIONS = 10000, /* round the ring */
};

typedef struct {
    unsigned char r, g, b; /* sRGB */
    unsigned char transparency;
    uint16_t position;
} Stop;

typedef struct {
    char name[MAX_PALETTE_NAME]; /* built in, a file's path, or empty if it has neither */
    int stop_count;
    bool positioned;               /* else the stops are evenly spaced */
    bool linear;                   /* straight lines in sRGB join them, and not a spline in Oklab */
    Stop stops[MAX_PALETTE_STOPS]; /* in the order of their positions */
} Palette;

/* After any others at its position. */
bool palette_add_stop(Palette *palette, Stop stop, Error *error);

bool palette_equal(const Palette *a, const Palette *b);

#endif
