/* A look says how samples become colours. */
#ifndef SCENE_LOOK_H
#define SCENE_LOOK_H

#include "scene/iteration_stats.h"
#include "scene/layers.h"

#define NAMED_LOOKS "looks.txt" /* a list of presets.h, with layers in place of options */
#define MIN_DENSITY 0.01
#define MAX_DENSITY 100.0
#define MIN_LINE_WIDTH 1e-5
#define MAX_LINE_WIDTH 1e5

enum {
    COLOURING_COUNT = 4,
};

typedef enum {
    LOCK_OFF,
    LOCK_WANTED, /* until the view has been measured */
    LOCK_HELD,
} LockState;

/* Keeps the ranges that one view had, for any other. */
typedef struct {
    LockState state;
    IterationStats stats;
} ColourLock;

typedef struct {
    Layers layers;
    bool shade_interior;
    int interior_rgb; /* 0xRRGGBB, where it is not shaded */
    /* These three act on the layers that have the palette. */
    i64 cycle_length;
    double density, offset;
    double line_width; /* of an outline, in pixels */
    Palette palette;
    ColourLock lock;
} Look;

/* The first of the named looks, which --colouring takes. They end with NULL. */
extern const char *const COLOURING_NAMES[];

/* Gives it the layers of a name, a file or a text, and any palette that those come with. */
bool look_load(Look *look, const char *source, bool may_read_files, Error *error);
bool look_is_file(const char *source);

/* Of the named look that has these layers, among the first `count`; -1 if there is none. */
int look_index(const Look *look, int count);

/* The counts to a turn of this layer's gradient, or 0 if it follows the view. */
int look_cycle_length(const Look *look, const Layer *layer);

bool look_uses_palette(const Look *look);

/* The sources of all its layers, with a bit for each. */
unsigned look_sources(const Look *look);

/* The channels that painting reads, but for those of a formula's roots. */
unsigned look_channels(const Look *look);

/* Whether all that its colours follow is in these stats, which may be NULL. */
bool look_has_ranges(const Look *look, const IterationStats *stats);

#endif
