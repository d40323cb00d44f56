/* The panels, as tabs beside the picture. */
#ifndef VIEWER_PANELS_SIDE_PANEL_H
#define VIEWER_PANELS_SIDE_PANEL_H

#include "viewer/panels/device_panel.h"
#include "viewer/panels/export_panel.h"
#include "viewer/panels/fractal_panel.h"
#include "viewer/panels/kernel_panel.h"
#include "viewer/panels/look_panel.h"
#include "viewer/panels/view_panel.h"

enum {
    SIDE_PANEL_WIDTH = 372, /* at scale 1 */
    KERNEL_PANEL_WIDTH =
        600, /* of all tabs if there is that one, so that the picture keeps its size */
};

typedef enum {
    TAB_FRACTAL,
    TAB_VIEW,
    TAB_LOOK,
    TAB_EXPORT,
    TAB_DEVICE,
    TAB_KERNEL,
} PanelTab;

typedef struct {
    bool open, has_kernel;
    PanelTab tab;
    double own_seconds; /* of a frame, on average */
    FractalPanel fractal;
    ViewPanel view;
    LookPanel look;
    ExportPanel export;
    DevicePanel device;
    KernelPanel kernel;
} SidePanel;

void side_panel_show(SidePanel *panel, Form *form, Box box);

#endif
