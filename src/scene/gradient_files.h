/* Other programs' gradients. Each reader may cut up its text. */
#ifndef SCENE_GRADIENT_FILES_H
#define SCENE_GRADIENT_FILES_H

#include "scene/stops.h"

/* Ultra Fractal's .ugr: the gradient of this name, or the first if it is NULL. */
bool gradient_read_ugr(Palette *palette, char *text, const char *name, Error *error);

/* GIMP's .ggr. */
bool gradient_read_ggr(Palette *palette, char *text, Error *error);

#endif
