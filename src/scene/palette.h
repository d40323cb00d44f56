/* Palettes as text. The built-in ones and the user's have the same text format. */
#ifndef SCENE_PALETTE_H
#define SCENE_PALETTE_H

#include "base/text.h"
#include "scene/stops.h"

/* The names of the built-in palettes, ending with NULL. */
extern const char *const PALETTE_NAMES[];

/* The text of a built-in palette. Its first line is a comment that describes it. */
const char *palette_source(const char *name);

/* Takes a built-in name, a list of colours such as #102030,#ffe0c0, or the path of a file. */
bool palette_load(Palette *palette, const char *source, Error *error);

/* Whether palette_load would take this for a path. A palette's name wins over a file of that name.
 */
bool palette_is_file(const char *source);

/* The whole text is #RGB or #RRGGBB, and for the first there may be an opacity too. */
bool palette_read_colour(Stop *stop, const char *text);
bool palette_read_rgb(int *rgb, const char *text);

/* Kalles Fraktaler's list of colours: B,G,R,B,G,R and so on. */
bool palette_read_bgr(Palette *palette, const char *list, Error *error);

/* The text that palette_load turns into this palette. */
void palette_print(Text *text, const Palette *palette);

/* The same, but never the path of a file, which may move or change. */
void palette_print_whole(Text *text, const Palette *palette);

/* Changes to the next (1) or the previous (-1) built-in palette. */
void palette_step(Palette *palette, int direction);

#endif
