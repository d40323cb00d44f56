/* The scenes that undo and redo step through. They leave out the size, which is the window's, and
 * the user's kernel, which is its file's, with its time, frame and pointer. */
#ifndef VIEWER_HISTORY_H
#define VIEWER_HISTORY_H

#include "scene/scene.h"

enum {
    HISTORY_LENGTH = 128, /* beyond this, the oldest scene is forgotten */
};

typedef struct {
    Scene scenes[HISTORY_LENGTH]; /* a ring */
    int initialised;              /* of those; each is set up when it is first needed */
    int oldest, count;
    int current; /* counted from the oldest */
} History;

void history_init(History *history, const Scene *first);
void history_destroy(History *history);

/* Unless it equals the current scene, it follows that one, in place of all that could be redone. */
void history_record(History *history, const Scene *scene);

/* A colour lock comes to hold by itself, which is no step. */
void history_hold_lock(History *history, const Scene *wanting, ColourLock lock);

/* Back (-1) or forward (1). Returns the scene there, or NULL at the end. */
const Scene *history_step(History *history, int direction);

#endif
