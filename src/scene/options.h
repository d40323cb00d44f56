/* The table of a scene's options. The command line, --help, the man page, completion, scene files,
 * the viewer's prompt, scene_init and scene_diff all follow it. */
#ifndef SCENE_OPTIONS_H
#define SCENE_OPTIONS_H

#include "scene/option_row.h"
#include "scene/scene.h"

/* Its owner is a Scene. */
extern const Option SCENE_OPTIONS[];

#endif
