/* What the paint kernel is given, to turn samples into pixels. */
#ifndef KERNELS_INTERFACE_PAINT_H
#define KERNELS_INTERFACE_PAINT_H

#include "kernels/interface/sample.h"

enum {
    COLOURING_SMOOTH,
    COLOURING_HISTOGRAM,
    COLOURING_DISTANCE,
    COLOURING_RELIEF,
};

/* Whether a pixel's colour is simply the palette's, at its count. */
KERNEL_FN bool colouring_is_by_count(int colouring)
{
    return colouring == COLOURING_SMOOTH || colouring == COLOURING_HISTOGRAM;
}

/* The channels that it reads of an escaped pixel. */
KERNEL_FN unsigned colouring_channels(int colouring)
{
    bool by_gradient = colouring == COLOURING_DISTANCE || colouring == COLOURING_RELIEF;
    return by_gradient ? CHANNELS_GRADIENT : 0U;
}

enum {
    PAINT_PIXELS = 4, /* to a GPU's thread */
    INTERIOR_SHADED = -1,
    PALETTE_SIZE = 1024,
    HISTOGRAM_BINS_PER_OCTAVE = 48,
    HISTOGRAM_LOWEST_OCTAVE = -6,
    HISTOGRAM_HIGHEST_OCTAVE = 60, /* above every count */
    HISTOGRAM_BINS =
        (HISTOGRAM_HIGHEST_OCTAVE - HISTOGRAM_LOWEST_OCTAVE) * HISTOGRAM_BINS_PER_OCTAVE,
};

typedef struct ALIGNED(16) {
    float r, g, b, alpha; /* sRGB, 0 to 1 */
} Colour;

typedef struct {
    Colour palette[PALETTE_SIZE + 1]; /* the last repeats the first */
    float cdf[HISTOGRAM_BINS + 1];    /* the fraction of the view's escapes below each bin */
} PaintTables;

typedef enum {
    PAINT_SHOW,    /* samples to pixels */
    PAINT_BEGIN,   /* samples to the sums of linear light */
    PAINT_ADD,     /* samples onto the sums */
    PAINT_RESOLVE, /* sums to pixels */
} PaintStep;

typedef struct {
    i64 base_count; /* with base_fraction, the lowest smooth count in view */
    float base_fraction;
    int step;
    int pixels, ready_pixels; /* those past the ready ones are pending */
    int pending_is_black;     /* rather than clear */
    int channel_bits;         /* 8 or 16 */
    int colouring;
    int interior;     /* INTERIOR_SHADED, or a flat colour as 0xRRGGBB */
    int cycle_length; /* counts to a turn of the palette; 0 follows the view's own range */
    float inverse_spread;
    float logarithm_turns, histogram_turns; /* their weights in the position on the palette */
    float offset;
    float escape_level; /* log2 log2 R^2 */
    float image_height; /* in pixels */
    float line_width;   /* of the distance colouring, in pixels */
    float sample_weight;
    int padding;
    SampleFormat format;
} PaintParams;

typedef struct {
    SampleBuffers samples;
    GLOBAL const PaintTables *tables;
    GLOBAL float *sums;      /* three to a pixel */
    GLOBAL unsigned *pixels; /* RGBA; alpha is 0 where pending */
} PaintBuffers;

/* For an iteration kernel that paints each pixel as it ends. It does not if `pixels` is NULL. */
typedef struct {
    PaintParams params;
    PaintBuffers buffers;
} Painting;

#endif
