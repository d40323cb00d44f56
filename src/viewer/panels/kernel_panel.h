/* The user's kernel: its sliders, its profile, and its source with each line's counts and PTX. */
#ifndef VIEWER_PANELS_KERNEL_PANEL_H
#define VIEWER_PANELS_KERNEL_PANEL_H

#include "viewer/overlays/profile_overlay.h"
#include "viewer/panels/form.h"

typedef struct {
    KernelLab *lab;
    ProfileOverlay *overlay;
    int open_line; /* whose PTX shows; 0 for none */
    bool shows_all_ptx;
} KernelPanel;

void kernel_panel_show(KernelPanel *panel, Form *form);

#endif
