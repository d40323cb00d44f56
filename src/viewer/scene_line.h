/* Changing a scene by a line that the user types or pastes, by a file, or by the choice of a
 * formula. */
#ifndef VIEWER_SCENE_LINE_H
#define VIEWER_SCENE_LINE_H

#include "viewer/live_scene.h"

/* One step of undo, to the scene that the line's options give. A bare number is a centre. */
bool scene_line_apply(LiveScene *live, const char *line, Error *error);

/* Likewise, to a view of the gallery. */
bool scene_visit_gallery(LiveScene *live, const char *name, Error *error);

/* Likewise, by a file of a scene, a gradient or a look. `entry` may be NULL. */
bool scene_open_file(LiveScene *live, const char *path, const char *entry, Error *error);

/* Takes a named formula, at the view that it opens with. The look stays. */
bool scene_open_formula(Scene *scene, const char *name, Error *error);

/* Takes a formula that was typed. It keeps the values of the parameters that it still names, and a
 * new one is 1. */
bool scene_retype_formula(Scene *scene, const char *text, Error *error);

#endif
