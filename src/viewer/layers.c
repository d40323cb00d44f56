#include "viewer/layers.h"

#include "base/util.h"

#include <math.h>
#include <stdlib.h>

/* An offset in the present view, times turn, plus shift, is the offset in the layer's. */
typedef struct {
    const Layer *layer;
    Offset turn, shift;
    double coarseness; /* the size of its pixels on the screen, and at least 1 */
    bool related;
} Placement;

void layers_init(Layers *layers)
{
    *layers = (Layers){0};
    for (Layer *layer = layers->layers; layer < layers->layers + LAYER_COUNT; layer++) {
        layer->texture = gl_texture();
        view_init(&layer->view);
    }
}

void layers_clear(Layers *layers)
{
    for (Layer *layer = layers->layers; layer < layers->layers + LAYER_COUNT; layer++) {
        glDeleteTextures(1, &layer->texture);
        view_clear(&layer->view);
    }
}

const Layer *layers_begin(Layers *layers, const Scene *scene, int stride)
{
    Layer *layer = &layers->layers[LAYER_GROWING];
    int columns = divide_up(scene->width, stride);
    int rows = divide_up(scene->height, stride);
    glBindTexture(GL_TEXTURE_2D, layer->texture);
    if (columns != layer->columns || rows != layer->rows)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, columns, rows, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    *layer = (Layer){layer->texture, columns,      rows,          ++layers->serial,
                     layer->view,    scene->width, scene->height, stride};
    view_copy(&layer->view, &scene->view);
    return layer;
}

void layers_complete(Layers *layers)
{
    Layer complete = layers->layers[LAYER_GROWING];
    Layer *place = &layers->layers[complete.stride == 1 ? LAYER_SHARP : LAYER_DRAFT];
    layers->layers[LAYER_GROWING] = *place;
    layers->layers[LAYER_GROWING].serial = 0;
    *place = complete;
    if (complete.stride == 1)
        layers->layers[LAYER_DRAFT].serial = 0;
}

const Layer *layers_newest(const Layers *layers)
{
    return &layers->layers[layers->layers[LAYER_DRAFT].serial ? LAYER_DRAFT : LAYER_SHARP];
}

void layers_outdate(Layers *layers)
{
    layers->first_current = layers->serial + 1;
}

static Placement place_layer(const Layers *layers, const Layer *layer, const View *view, Box box)
{
    const double most_octaves = 12;
    const double most_heights_apart = 50;
    const double outdated = 1e9;
    Placement placement = {layer, {1, 0}, {0, 0}, outdated, true};
    double scale = 1;
    if (!view_equal(view, &layer->view)) {
        double octaves = view_depth(&layer->view) - view_depth(view);
        Offset shift = view_offset_of(&layer->view, &view->center);
        /* With nothing in common, a frame stays put until another comes. */
        placement.related = view->julia == layer->view.julia && fabs(octaves) < most_octaves &&
                            hypot(shift.x, shift.y) < most_heights_apart * fmax(exp2(octaves), 1);
        if (!placement.related)
            return placement;
        double angle = (view->rotate - layer->view.rotate) * (PI / 180);
        scale = exp2(octaves);
        placement.turn = (Offset){scale * cos(angle), scale * sin(angle)};
        placement.shift = shift;
    }
    if (layer->serial >= layers->first_current)
        placement.coarseness = fmax(layer->stride * (double)box.height / layer->height / scale, 1);
    return placement;
}

static int compare_placements(const void *first, const void *second)
{
    const Placement *a = first;
    const Placement *b = second;
    if (a->coarseness != b->coarseness)
        return compare_doubles(&b->coarseness, &a->coarseness);
    return a->layer->serial < b->layer->serial ? -1 : 1;
}

static void draw_layer(const Placement *placement, GLuint program, Box box, bool stretched)
{
    const Layer *layer = placement->layer;
    float aspect = box.width / box.height;
    float across = (float)(layer->columns * layer->stride);
    float down = (float)(layer->rows * layer->stride);
    float width = (float)layer->width;
    float height = (float)layer->height;
    glUniform2f(glGetUniformLocation(program, "to_clip"), 2 / aspect, 2);
    glUniform2f(glGetUniformLocation(program, "turn"), (float)placement->turn.x,
                (float)placement->turn.y);
    glUniform2f(glGetUniformLocation(program, "shift"), (float)placement->shift.x,
                (float)placement->shift.y);
    glUniform4f(glGetUniformLocation(program, "to_texture"), height / across, -height / down,
                width / 2 / across, height / 2 / down);
    glUniform1f(glGetUniformLocation(program, "outside"), stretched ? 1 : 0);

    /* A frame that fits pixel for pixel must not be touched by filtering. */
    bool fits = layer->stride == 1 && width == box.width && height == box.height &&
                placement->turn.x == 1 && placement->shift.x == 0 && placement->shift.y == 0;
    glBindTexture(GL_TEXTURE_2D, layer->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, fits ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, fits ? GL_NEAREST : GL_LINEAR);
    glRectf(-aspect / 2, -0.5F, aspect / 2, 0.5F);
}

void layers_draw(const Layers *layers, GLuint program, const View *view, Box box, int window_height)
{
    Placement placements[LAYER_COUNT];
    size_t count = 0;
    for (const Layer *layer = layers->layers; layer < layers->layers + LAYER_COUNT; layer++) {
        if (layer->serial > 0)
            placements[count++] = place_layer(layers, layer, view, box);
    }
    qsort(placements, count, sizeof *placements, compare_placements);

    /* The newest complete frame is the ground, and its edges stand in for what nothing covers. */
    const Layer *ground = layers_newest(layers);
    glViewport((GLint)box.x, window_height - (GLint)(box.y + box.height), (GLsizei)box.width,
               (GLsizei)box.height);
    glUseProgram(program);
    for (size_t place = 0; place < count; place++) {
        if (placements[place].layer == ground)
            draw_layer(&placements[place], program, box, true);
    }
    for (size_t place = 0; place < count; place++) {
        const Placement *placement = &placements[place];
        bool superseded = placement->layer->serial < ground->serial &&
                          (!placement->related || placement->layer->serial < layers->first_current);
        if (!superseded && (placement->layer != ground || place > 0))
            draw_layer(placement, program, box, false);
    }
}
