/* What the paint kernel is given, to turn samples into pixels. */
#ifndef KERNELS_INTERFACE_PAINT_H
#define KERNELS_INTERFACE_PAINT_H

#include "kernels/interface/layer.h"
#include "kernels/interface/sample.h"

enum {
    PAINT_PIXELS = 4, /* to a GPU's thread */
    PALETTE_SIZE = 1024,
    HISTOGRAM_BINS_PER_OCTAVE = 48,
    HISTOGRAM_LOWEST_OCTAVE = -6,
    HISTOGRAM_HIGHEST_OCTAVE = 60, /* above every count */
    HISTOGRAM_BINS =
        (HISTOGRAM_HIGHEST_OCTAVE - HISTOGRAM_LOWEST_OCTAVE) * HISTOGRAM_BINS_PER_OCTAVE,
};

typedef struct {
    float cdf[HISTOGRAM_BINS + 1];     /* the fraction of the view's escapes below each bin */
    PaintLayer layers[MAX_LAYERS + 1]; /* one more shades the interior */
    /* The scene's palette is first. Only those in use are sent to a device. */
    Colour gradients[MAX_LAYERS + 1][PALETTE_SIZE + 1];
} PaintTables;

typedef enum {
    PAINT_SHOW,    /* samples to pixels */
    PAINT_BEGIN,   /* samples to the sums of linear light */
    PAINT_ADD,     /* samples onto the sums */
    PAINT_RESOLVE, /* sums to pixels */
} PaintStep;

/* An exponential map samples the plane on circles about a zoom's centre, in rows of equal ratio. A
 * strip of it spans one doubling. The samples hold MAP_STRIPS of them, in slots that are used in
 * turn, and then a flat square for the core inside those. */
enum {
    MAP_STRIPS = 6,
};

typedef struct {
    int columns, rows; /* of a strip; with no columns there is no map */
    int core_side;
    int first_slot;   /* of the outermost strip */
    int finest_strip; /* those inside it were drawn with pixels of its size */
    int frame_columns, first_row;
    float first_x, first_y; /* of the first pixel, from the frame's centre; y is down */
    float pixel;            /* in radii of the rim */
    float pixel_ratio;      /* to a pixel of the outermost strip and the core */
    float turns;
    float blur_octaves, blur_turns, moment; /* while the shutter is open */
} MapLookup;

typedef struct {
    i64 base_count; /* with base_fraction, the lowest smooth count in view */
    float base_fraction;
    int step;
    int pixels, ready_pixels; /* those past the ready ones are pending */
    int pending_is_black;     /* rather than clear */
    int channel_bits;         /* 8 or 16 */
    int layer_count;
    int is_plain;       /* the look is only the palette by the count, and so needs no layers */
    CountScale scale;   /* of the plain look, */
    float offset;       /* and so is this */
    int interior;       /* 0xRRGGBB, under the layers */
    int degree;         /* of the formula */
    float escape_level; /* log2 log2 R^2 */
    float image_height; /* in pixels */
    float line_width;   /* of an outline, in pixels */
    float sample_weight;
    int padding; /* Rusticl refuses a kernel argument that ends with any */
    MapLookup map;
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
