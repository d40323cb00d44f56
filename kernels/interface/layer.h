/* One layer of a look, as the paint kernel reads it. docs/colours.md says what each part does. */
#ifndef KERNELS_INTERFACE_LAYER_H
#define KERNELS_INTERFACE_LAYER_H

#include "kernels/math/dialect.h"

enum {
    MAX_LAYERS = 8,
    MAX_EXPRESSION_STEPS = 64,
    MAX_EXPRESSION_DEPTH = 8,
    QUANTILES = 17,
};

/* An expression is in reverse Polish notation. Its steps are sources, and then operations by the
 * number of their operands. */
typedef enum {
    SOURCE_FLAT,
    SOURCE_SMOOTH,
    SOURCE_BANDS,
    SOURCE_COUNT,
    SOURCE_N,
    SOURCE_FRACTION,
    SOURCE_DISTANCE,
    SOURCE_OUTLINE,
    SOURCE_SLOPE,
    SOURCE_ANGLE,
    SOURCE_DECOMPOSITION,
    SOURCE_FIELD,
    SOURCE_ROOT,
    SOURCE_RE,
    SOURCE_IM,
    SOURCE_STRIPES, /* these six are in the order of the statistics */
    SOURCE_TRIANGLE,
    SOURCE_CURVATURE,
    SOURCE_EXPONENTIAL,
    SOURCE_LENGTH,
    SOURCE_TRAP,
    SOURCE_NEAREST, /* these four are of the interior alone */
    SOURCE_PERIOD,
    SOURCE_MULTIPLIER,
    SOURCE_PHASE,
    STEP_CONSTANT,

    STEP_NEGATE,
    STEP_ABS,
    STEP_SQRT,
    STEP_EXP,
    STEP_LOG,
    STEP_SIN,
    STEP_COS,
    STEP_FLOOR,
    STEP_FRAC,
    STEP_TRUNC,
    STEP_HEAVISIDE,

    STEP_MIN,
    STEP_MAX,
    STEP_MOD,
    STEP_ATAN2,
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_POWER,
} StepKind;

typedef struct {
    int length;
    struct {
        int kind;
        float number;
    } steps[MAX_EXPRESSION_STEPS];
} Expression;

enum {
    WHERE_AUTO,
    WHERE_OUTSIDE, /* this and the next are bits */
    WHERE_INSIDE,
    WHERE_BOTH,
};

enum {
    TRANSFER_AUTO,
    TRANSFER_LINEAR,
    TRANSFER_ROOT,
    TRANSFER_LOG,
    TRANSFER_HISTOGRAM,
};

enum {
    WRAP_AUTO,
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
};

enum {
    BLEND_NORMAL,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_DIFFERENCE,
    BLEND_ADD,
    BLEND_SUBTRACT,
    BLEND_HUE, /* from here, the channels are not blended one by one */
    BLEND_SATURATION,
    BLEND_COLOUR,
    BLEND_LUMINANCE,
};

/* Any other gradient is an index into the tables. */
enum {
    GRADIENT_GREY = -1,
    GRADIENT_FLAT = -2,
};

typedef struct ALIGNED(16) {
    float r, g, b, alpha; /* sRGB, 0 to 1 */
} Colour;

/* From a smooth count to a position on a gradient. */
typedef struct {
    int cycle_length; /* counts to a turn; 0 follows the view's own range */
    float inverse_spread;
    float logarithm_turns, histogram_turns; /* their weights */
} CountScale;

typedef struct {
    Colour tint;
    float x, y, scale; /* x and y times `scale` point to it */
    float bias;        /* a high light darkens all steep ground */
    float depth;       /* 0 for no light */
    float highlight, shadow, shine;
} Light;

typedef struct {
    Colour colour; /* of GRADIENT_FLAT */
    Light light;
    CountScale scale;
    int by_count; /* `scale` gives the position, in place of the range and the transfer */
    int by_root;
    int where, transfer, wrap, blend, gradient;
    int frequency;
    int trap; /* which of the look's */
    float density, offset, opacity;
    float low, inverse_range;
    float quantiles[QUANTILES];
    Expression source;
} PaintLayer;

#endif
