/* The user's kernel as a program of its own, for nvcc. */
#ifndef CLI_LAB_STANDALONE_H
#define CLI_LAB_STANDALONE_H

#include "scene/scene.h"

/* It draws the scene's view, with the scene's kernel. */
bool standalone_write(Text *program, const Scene *scene, Error *error);

#endif
