/* The stack of layers that colours a picture, and its text. docs/colours.md gives the language. */
#ifndef SCENE_LAYERS_H
#define SCENE_LAYERS_H

#include "scene/expression.h"
#include "scene/option_row.h"
#include "scene/palette.h"

typedef enum {
    COLOURS_OF_PALETTE, /* the scene's */
    COLOURS_GREY,
    COLOURS_BUILT_IN,
    COLOURS_OWN, /* with one stop, it is flat */
} ColoursKind;

typedef struct {
    ColoursKind kind;
    int built_in;               /* among PALETTE_NAMES */
    int first_stop, stop_count; /* among those of the Layers */
    bool positioned, linear;
} LayerColours;

/* NAN stands for `auto` and `none`. */
typedef struct {
    char source[MAX_SOURCE_BYTES + 1];
    Expression expression;
    LayerColours colours;
    int where, transfer, wrap, blend;
    int frequency, shape, tint;
    i64 cycle_length;
    double range[2], density, offset, opacity;
    double memory, at[2], turn, radius;
    double light, height, depth, highlight, shadow, shine;
} Layer;

/* From the bottom up. */
typedef struct {
    int count;
    Layer items[MAX_LAYERS];
    int stop_count;
    Stop stops[MAX_PALETTE_STOPS];
} Layers;

/* A layer's settings, but for its source and its gradient. Its owner is a Layer. */
extern const Option LAYER_OPTIONS[];

/* Adds the layers of a text, which lines or semicolons part. `palette` takes any that the text
 * names. A refusal leaves both as they were. */
bool layers_add(Layers *layers, Palette *palette, const char *text, bool may_read_files,
                Error *error);

/* One line, which needs no file. It ends with a semicolon, and so is never a look's name. */
void layers_print(Text *text, const Layers *layers);

/* A part of that line. */
void layer_print(Text *text, const Layers *layers, int index);

/* Puts the layers of a text, which may be empty, in place of `removed` from `index` on, and checks
 * the whole stack. A refusal leaves it as it was. */
bool layers_splice(Layers *layers, int index, int removed, const char *text, Error *error);

bool layers_equal(const Layers *a, const Layers *b);

/* Those of COLOURS_BUILT_IN and COLOURS_OWN. */
void layer_gradient(const Layers *layers, const Layer *layer, Palette *gradient);

/* The sources that it reads, with a bit for each. */
unsigned layer_sources(const Layer *layer);

/* WHERE_OUTSIDE, WHERE_INSIDE or WHERE_BOTH. */
int layer_where(const Layer *layer);

/* Whether its gradient is laid along the count by the view's own range, or by a cycle. */
bool layer_is_by_count(const Layer *layer);

/* Whether the view must give the range of its source. */
bool layer_is_ranged(const Layer *layer);

/* The same for any layers whose sources have the same values. Never 0. */
uint32_t layer_source_key(const Layer *layer);

/* Which of the look's traps is this layer's. */
int layers_trap_of(const Layers *layers, int index);

#endif
