/* Some rows of an image, on the host. */
#ifndef IO_STRIP_H
#define IO_STRIP_H

#include "kernels/layout.h"
#include "scene/offset.h"

typedef struct {
    int columns, rows;
    const void *pixels; /* RGBA */
    Sample *samples;
    float *channels[CHANNEL_COUNT]; /* NULL for those that were not read */
    float escape_level;
} Strip;

enum {
    STRIP_CHANNELS = CHANNELS_GRADIENT | 1 << CHANNEL_ANGLE, /* that a StripValues is made of */
};

/* All but the count are 0 for a pixel that did not escape. */
typedef struct {
    i64 count;       /* -1 if it did not */
    float fraction;  /* the smooth count, less the count */
    float angle;     /* of the last z, in turns */
    Offset distance; /* in pixels and with y down, pointing away from the set */
} StripValues;

StripValues strip_values(const Strip *strip, int pixel);

#endif
