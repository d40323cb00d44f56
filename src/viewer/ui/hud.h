/* The heads-up display and the window's title, which report on the other parts of the viewer. */
#ifndef VIEWER_UI_HUD_H
#define VIEWER_UI_HUD_H

#include "viewer/device_switch.h"
#include "viewer/export_queue.h"
#include "viewer/kernel_lab.h"
#include "viewer/kernel_reload.h"
#include "viewer/live_scene.h"
#include "viewer/minibrot_search.h"
#include "viewer/overlays/orbit_overlay.h"
#include "viewer/overlays/warp_overlay.h"
#include "viewer/split_view.h"
#include "viewer/stretch_search.h"

typedef struct {
    /* What it reports on. It changes none of them. */
    const LiveScene *live;
    const SplitView *split;
    const DeviceSwitch *devices;
    const KernelReload *reload;
    const KernelLab *lab;
    const OrbitOverlay *orbit;
    const WarpOverlay *warps;
    const MinibrotSearch *search;
    const StretchSearch *stretch_search;
    const ExportQueue *exports;
    const Notice *notice;

    bool hidden;
    bool offers_panels, over_button;
    Box button;           /* that opens the panels, as last drawn; empty if there is none */
    bool hinting;         /* until the first input */
    double frame_seconds; /* the host's time for a frame, without the swap */
} Hud;

/* One line of status, or each side's figures while two devices are compared. */
void hud_draw(Hud *hud, bool moving, const char *look, const Draw2d *draw, Box area);

/* Messages, progress and the first hint. They show even while the rest is hidden. */
void hud_draw_notices(const Hud *hud, const Draw2d *draw, Box area);

void hud_title(const Hud *hud, bool drawing, Text *title);

#endif
