/* The formula, its constants, and the named formulas. */
#ifndef VIEWER_PANELS_FRACTAL_PANEL_H
#define VIEWER_PANELS_FRACTAL_PANEL_H

#include "viewer/panels/form.h"

/* Zero is a fresh one. */
typedef struct {
    bool shows_own;
    Offset held, pointer; /* the value of a pad that is being dragged, and where that was */
} FractalPanel;

void fractal_panel_show(FractalPanel *panel, Form *form);

#endif
