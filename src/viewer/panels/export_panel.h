/* A picture, a poster or a film of the view, and the queue of those that are being made. */
#ifndef VIEWER_PANELS_EXPORT_PANEL_H
#define VIEWER_PANELS_EXPORT_PANEL_H

#include "viewer/device_switch.h"
#include "viewer/export_queue.h"
#include "viewer/panels/key_scenes.h"
#include "viewer/ui/draw2d.h"

enum {
    EXPORT_KINDS = 3,
};

typedef struct {
    ExportQueue *queue;
    const DeviceSwitch *devices;
    int kind;
    int sizes[EXPORT_KINDS][2]; /* 0 follows the window */
    KeyScenes key_scenes;
} ExportPanel;

void export_panel_show(ExportPanel *panel, Form *form);

/* Dims what the export would leave out of the picture. */
void export_panel_draw_crop(const ExportPanel *panel, const Scene *scene, const Draw2d *draw);

void export_panel_take_timeline(ExportPanel *panel, const Timeline *timeline);

#endif
