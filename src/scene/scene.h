/* A scene is the value that says what to draw. Equal scenes give equal pixels. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "scene/palette.h"
#include "scene/view.h"

enum {
    MOST_SIDE = 131072,
    MOST_ITERATIONS = 2000000000,
    MOST_SAMPLES = 1024,
    AUTOMATIC = 0, /* for iterations, precision and cycle_length */
};

#define LEAST_DENSITY 0.01
#define MOST_DENSITY 100.0

/* How samples become colours. */
typedef struct {
    int colouring; /* COLOURING_SMOOTH and so on */
    bool shade_interior;
    int cycle_length;
    double density, offset;
    Palette palette;
} Look;

typedef struct {
    View view;
    int width, height;
    int iterations;
    double escape_radius;
    int precision; /* 32 or 64 */
    int samples;
    Look look;
} Scene;

/* The Julia set of -0.8+0.156i. */
void scene_init(Scene *scene);
void scene_clear(Scene *scene);
void scene_copy(Scene *to, const Scene *from);

/* Whether the two have the same counts at the same pixels. */
bool scene_same_counts(const Scene *a, const Scene *b);

bool look_equal(const Look *a, const Look *b);

/* Whether the look needs derivatives or the orbit's nearest approach. */
bool look_is_detailed(const Look *look);

#endif
