/* Finds the stretch that undoes the view's skew in the background, and glides to it. */
#ifndef VIEWER_STRETCH_SEARCH_H
#define VIEWER_STRETCH_SEARCH_H

#include "base/task.h"
#include "device/choice.h"
#include "viewer/live_scene.h"
#include "viewer/notice.h"

typedef struct {
    Notice *notice;
    DeviceChoice device;
    Task task;
    Scene scene; /* the task's */
    View asked;  /* the view when it started */
} StretchSearch;

void stretch_search_init(StretchSearch *search, DeviceChoice device, Notice *notice);
void stretch_search_destroy(StretchSearch *search);

/* Starts when the live scene wants it, and is dropped if the view changes before it ends. */
void stretch_search_update(StretchSearch *search, LiveScene *live, Tick *tick);
void stretch_search_cancel(StretchSearch *search);

#endif
