/* A scene is the value that says what to draw. Equal scenes give equal pixels. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "scene/grade.h"
#include "scene/look.h"
#include "scene/view.h"

enum {
    MAX_SIDE = 131072,
    MAX_SAMPLES = 1024,
    AUTOMATIC = 0, /* for iterations, precision and cycle_length */
};

typedef struct {
    View view;
    int width, height;
    i64 iterations;
    double escape_radius;
    int precision; /* 32 or 64 */
    int samples;
    int channel_bits; /* of a PNG: 8 or 16 */
    int dpi;          /* that a PNG or a JPEG states; 0 for none */
    Look look;
    Grade grade; /* read it through scene_grade */
    /* The user's CUDA C, which takes the formula's place; may be NULL. The CPU cannot run it. */
    char *kernel;
    char kernel_name[64]; /* for the compiler's messages */
} Scene;

/* With the defaults of SCENE_OPTIONS. */
void scene_init(Scene *scene);
void scene_destroy(Scene *scene);
void scene_copy(Scene *to, const Scene *from);

/* Copies the text, which may be NULL. */
void scene_set_kernel(Scene *scene, const char *text);

/* Which kernels draw it: FAMILY_USER if it has the user's kernel, and else the formula's. */
int scene_family(const Scene *scene);

/* An infinite one makes the view unbounded. */
void scene_set_escape_radius(Scene *scene, double radius);

/* Gives a new formula its default escape radius, if that is not the last one's. */
void scene_suit_formula(Scene *scene, const Formula *before);

/* Keeps the picture the same at another size, by scaling the line width with the height. */
void scene_resize(Scene *scene, int width, int height);

/* Of the view, the limit, the escape radius and the precision; the same on every platform. */
uint64_t scene_checksum(const Scene *scene);

/* NULL if there is none, or if the scene is no longer the frame that it was made for. */
const Grade *scene_grade(const Scene *scene);

#endif
