/* A scene part of the way from one to another, but for its view. */
#ifndef SCENE_SCENE_BETWEEN_H
#define SCENE_SCENE_BETWEEN_H

#include "scene/scene.h"

/* Every number moves, those of layers too, and colours and palettes fade. What has no values
 * between, such as a blend or another stack of layers, is that of `to`. `between` keeps its view.
 */
void scene_between(Scene *between, const Scene *from, const Scene *to, double fraction);

#endif
