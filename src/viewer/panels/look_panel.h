/* The named looks, the palette and the layers. */
#ifndef VIEWER_PANELS_LOOK_PANEL_H
#define VIEWER_PANELS_LOOK_PANEL_H

#include "viewer/panels/layer_stack.h"

/* Zero is a fresh one. */
typedef struct {
    int page;
    GradientEditor editor;
    LayerStack stack;
} LookPanel;

/* `name` is that of the scene's look, or empty. */
void look_panel_show(LookPanel *panel, Form *form, const char *name);

#endif
