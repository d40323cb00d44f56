/* From a scene's look to what the paint kernel reads. */
#ifndef RENDER_STYLE_H
#define RENDER_STYLE_H

#include "scene/scene.h"

float style_escape_level(const Scene *scene);

/* The channels that painting the scene with this look reads. */
unsigned style_channels(const Scene *scene, const Look *look);

/* What iteration must gather for those channels. */
StatisticsSpec style_statistics(const Scene *scene, const Look *look);
bool style_statistics_serve(const StatisticsSpec *have, const StatisticsSpec *wanted);

/* Only what layer_value reads. */
PaintLayer style_source(const Layers *layers, int index);

/* All but the step, the pixels and the samples' format. */
PaintParams style_params(const Scene *scene, const IterationStats *stats);

/* Whether the bottom layer lays the palette along the count by the view's own range. */
bool style_follows_range(const Scene *scene);

/* For such a scene: where these smooth counts lie on the palette, in turns and on average. */
double style_mean_turns(const Scene *scene, const IterationStats *stats, const double *counts,
                        int count);

/* It starts zeroed. A gradient's table is kept while it serves, since making one takes longer than
 * a GPU does to draw a small view. */
typedef struct {
    PaintTables tables;
    Palette gradients[MAX_LAYERS + 1];
} StyleTables;

/* Returns how many bytes of the tables are in use. */
size_t style_tables(StyleTables *style, const Scene *scene, const IterationStats *stats);

#endif
