/* From a scene's look to what the paint kernel reads. */
#ifndef RENDER_STYLE_H
#define RENDER_STYLE_H

#include "render/prepass.h"
#include "scene/scene.h"

float style_escape_level(const Scene *scene);

/* The channels that painting the scene with this look reads. */
unsigned style_channels(const Scene *scene, const Look *look);

/* All but the step, the pixels and the samples' format. */
PaintParams style_params(const Scene *scene, const IterationStats *stats);

/* The two halves of the tables. The first takes longer than a GPU does to draw a small view. */
void style_palette(PaintTables *tables, const Palette *palette);
void style_histogram(PaintTables *tables, const IterationStats *stats);

#endif
