/* The view that the viewer showed last, kept as a scene file in the user's state folder. */
#ifndef IO_LAST_VIEW_H
#define IO_LAST_VIEW_H

#include "scene/scene.h"

bool last_view_save(const Scene *scene, Error *error);
bool last_view_load(Scene *scene, Error *error);

#endif
