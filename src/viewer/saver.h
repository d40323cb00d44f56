/* Files made from the view, in the background, under names that no file has yet. */
#ifndef VIEWER_SAVER_H
#define VIEWER_SAVER_H

#include "viewer/app.h"

enum {
    SAVE_SCREENSHOT,
    SAVE_SCENE, /* at once, even while others wait */
    SAVE_POSTER,
    SAVE_FILM,
};

void saver_add(App *app, int kind);

/* Returns whether there is more to do. */
bool saver_update(App *app);

/* Of the file that is being made. */
const char *saver_activity(const Saver *saver);
void saver_cancel(App *app);

/* Waits for all that was asked for. */
void saver_finish(App *app);

#endif
