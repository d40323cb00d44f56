/* The last few frames, each with the view that it shows. They are moved and scaled to fit the
 * present view, the sharpest on top, so that motion never waits for a render. */
#ifndef VIEWER_LAYERS_H
#define VIEWER_LAYERS_H

#include "scene/scene.h"
#include "viewer/gl.h"

enum {
    LAYER_SHARP,   /* the last complete frame at full resolution */
    LAYER_DRAFT,   /* the last complete one below that */
    LAYER_GROWING, /* the one under way, clear where it is not yet known */
    LAYER_COUNT,
};

typedef struct {
    GLuint texture;
    int columns, rows;
    unsigned serial; /* later ones are higher; 0 holds nothing */
    View view;
    int width, height, stride;
} Layer;

typedef struct {
    Layer layers[LAYER_COUNT];
    unsigned serial;
    unsigned first_current; /* earlier layers show another set, limit or look */
} Layers;

void layers_init(Layers *layers);
void layers_clear(Layers *layers);

/* Makes the growing layer one of this scene, and binds its texture for filling. */
const Layer *layers_begin(Layers *layers, const Scene *scene, int stride);
void layers_complete(Layers *layers);

/* Of the complete frames. */
const Layer *layers_newest(const Layers *layers);

/* What is held now shows only until something newer covers it. */
void layers_outdate(Layers *layers);

/* `program` is the layer shader. */
void layers_draw(const Layers *layers, GLuint program, const View *view, Box box,
                 int window_height);

#endif
