/* The ranges of a look's sources, from the samples of the prepass. */
#ifndef RENDER_SOURCE_RANGES_H
#define RENDER_SOURCE_RANGES_H

#include "render/prepass.h"
#include "scene/scene.h"

/* Gives `stats` a range for each layer that needs one: its own, if it has it, and else a measured
 * one. */
bool source_ranges_fill(IterationStats *stats, const Scene *scene, const Prepass *prepass,
                        Device *device, Error *error);

#endif
