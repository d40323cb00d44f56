/* A scene as one line of --option=value words, which a shell and the program both accept. */
#ifndef SCENE_SCENE_ARGS_H
#define SCENE_SCENE_ARGS_H

#include "scene/scene.h"

void scene_args_print(Text *text, const Scene *scene);
void scene_args_add(Text *text, const char *name, const char *value);

/* Applies every option in the line, or none. A value runs to the next option, so it may have
 * spaces. The first option needs no dashes: "zoom 1e9". */
bool scene_args_apply(Scene *scene, const char *line, Error *error);

/* Whether the line names this option, by any of its names. */
bool scene_args_have(const char *line, const char *option);

/* The two halves of that: one that cuts a line up in place, and one that applies an option. */
typedef bool OptionVisitor(void *context, const char *name, const char *value, Error *error);
bool scene_args_each(char *line, OptionVisitor *visit, void *context, Error *error);
bool scene_args_apply_one(void *scene, const char *name, const char *value, Error *error);

/* Applies an entry of presets.h. What that does not set goes back to its default, but for the size,
 * samples and bits. */
bool preset_load(const char *presets, const char *name, Scene *scene, Error *error);

#endif
