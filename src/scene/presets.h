/* Named scenes or looks in an embedded file. An entry is a line "[name] caption", and then its
 * text. */
#ifndef SCENE_PRESETS_H
#define SCENE_PRESETS_H

#include "base/text.h"

#define GALLERY "gallery.txt"
#define BENCH_SCENES "bench.txt"

typedef struct {
    char name[32];
    char caption[96];
} Preset;

/* Returns false past the last one. */
bool preset_at(const char *presets, int index, Preset *entry);

/* The index of that name, or -1. */
int preset_find(const char *presets, const char *name, Error *error);

/* Adds what follows the entry's first line. */
void preset_text(Text *text, const char *presets, int index);

#endif
