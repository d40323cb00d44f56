/* Finds the nearest minibrot in the background, and flies there. */
#ifndef VIEWER_MINIBROT_SEARCH_H
#define VIEWER_MINIBROT_SEARCH_H

#include "base/task.h"
#include "viewer/live_scene.h"
#include "viewer/notice.h"

typedef struct {
    Notice *notice;
    Task task;
    View view;
    Offset near;
    double fraction;
    int period;
} MinibrotSearch;

void minibrot_search_init(MinibrotSearch *search, Notice *notice);
void minibrot_search_destroy(MinibrotSearch *search);

/* The arguments are those of minibrot_find. */
void minibrot_search_start(MinibrotSearch *search, const View *view, Offset near, double fraction);
void minibrot_search_update(MinibrotSearch *search, LiveScene *live, Tick *tick);
void minibrot_search_cancel(MinibrotSearch *search);

#endif
