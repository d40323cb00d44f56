/* A scene as one line of --option=value words, which a shell and the program both accept. */
#ifndef SCENE_WORDS_H
#define SCENE_WORDS_H

#include "scene/scene.h"

void words_print(Text *text, const Scene *scene);
void words_add(Text *text, const char *name, const char *value);

/* Applies every option in the line, or none. A value runs to the next option, so it may have
 * spaces. The first option needs no dashes: "zoom 1e9". */
bool words_apply(Scene *scene, const char *line, Error *error);

#endif
