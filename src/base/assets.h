/* Files that the build embeds: shaders, the font, palettes, the gallery and the CUDA code. */
#ifndef BASE_ASSETS_H
#define BASE_ASSETS_H

#include <stddef.h>

typedef struct {
    const char *name; /* such as "palettes/ember.txt" */
    const void *data; /* a zero byte follows, so text is a string */
    size_t size;
} Asset;

/* Ends with an entry that has no name. */
extern const Asset ASSETS[];

/* NULL if this build lacks it. */
const Asset *asset_find(const char *name);

#endif
