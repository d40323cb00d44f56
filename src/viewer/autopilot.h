/* Dives along the edge of the set. A CPU thread keeps drawing a tiny picture of the view, and the
 * camera heads for the part of it that has the most detail. */
#ifndef VIEWER_AUTOPILOT_H
#define VIEWER_AUTOPILOT_H

#include "base/task.h"
#include "render/renderer.h"
#include "viewer/live_scene.h"
#include "viewer/notice.h"

typedef struct {
    Notice *notice;
    bool flying;
    View steered; /* where it left the camera; any other move ends the flight */
    Point aim;
    double aim_depth; /* of the probe that gave the aim */
    bool has_aim;     /* without one it backs out */
    double last_time;
    Task task;
    /* The task's own. */
    Renderer *renderer;
    Scene probe;
    Offset heading; /* the old aim in the probe, and then the new */
    bool found;
    uint64_t probes;
} Autopilot;

void autopilot_init(Autopilot *autopilot, Notice *notice);
void autopilot_destroy(Autopilot *autopilot);

/* From start to stop, a flight is one step of undo. */
void autopilot_toggle(Autopilot *autopilot, LiveScene *live);

/* It waits for the picture, of which `drawn` is the latest. */
void autopilot_update(Autopilot *autopilot, LiveScene *live, const View *drawn, Tick *tick);

#endif
