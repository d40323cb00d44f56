/* An overlay that shows where a GPU's time goes: the fraction of each warp's lanes that idle while
 * they wait for its slowest pixel. */
#ifndef VIEWER_OVERLAYS_WARP_OVERLAY_H
#define VIEWER_OVERLAYS_WARP_OVERLAY_H

#include "render/warps.h"
#include "viewer/notice.h"
#include "viewer/ui/draw2d.h"
#include "viewer/viewport.h"

/* Zero but for the notice is one that is switched off. */
typedef struct {
    Notice *notice;
    bool wanted;
    int shape; /* 0 is that of our own kernels */
    Warps warps;
} WarpOverlay;

/* Switches it on, or else gives the warps their next shape. */
void warp_overlay_next_shape(WarpOverlay *overlay);
void warp_overlay_destroy(WarpOverlay *overlay);

/* It goes when the scene's counts change, and comes back once the viewport has all of them. */
void warp_overlay_update(WarpOverlay *overlay, const Viewport *viewport, const Scene *scene,
                         Tick *tick);
void warp_overlay_draw(const WarpOverlay *overlay, const Draw2d *draw, Box area);

#endif
