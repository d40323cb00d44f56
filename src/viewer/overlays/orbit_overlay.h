/* The overlay that draws the orbit of the point under the pointer. */
#ifndef VIEWER_OVERLAYS_ORBIT_OVERLAY_H
#define VIEWER_OVERLAYS_ORBIT_OVERLAY_H

#include "base/task.h"
#include "deep/point_orbit.h"
#include "scene/scene.h"
#include "viewer/notice.h"
#include "viewer/ui/draw2d.h"

typedef struct {
    Notice *notice;
    bool wanted;
    Task task;
    Scene asked; /* centred on the point that was last asked about */
    bool has_asked;
    PointOrbit coming, shown;
    bool known; /* there is one to show */
} OrbitOverlay;

void orbit_overlay_init(OrbitOverlay *overlay, Notice *notice);
void orbit_overlay_destroy(OrbitOverlay *overlay);

/* For the point at `at`. `limit` is the scene's, also where that is automatic. */
void orbit_overlay_update(OrbitOverlay *overlay, const Scene *scene, i64 limit, Offset at,
                          Tick *tick);
void orbit_overlay_draw(const OrbitOverlay *overlay, const Scene *scene, const Draw2d *draw,
                        Box area);

/* Such as "count 31" or "inside, period 3". */
void orbit_overlay_describe(const OrbitOverlay *overlay, char *text, size_t size);

#endif
