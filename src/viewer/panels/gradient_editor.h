/* A gradient as a bar with stops to drag, and a picker for the colour of one. */
#ifndef VIEWER_PANELS_GRADIENT_EDITOR_H
#define VIEWER_PANELS_GRADIENT_EDITOR_H

#include "viewer/panels/form.h"

/* Zero is a fresh one. */
typedef struct {
    int selected;
    bool dragging;
    float grip; /* how far from the stop the pointer took hold of it */
} GradientEditor;

/* Returns whether it changed the gradient, which then has no name. */
bool gradient_editor_show(GradientEditor *editor, Form *form, Palette *gradient);

void gradient_draw(Box box, const Palette *gradient);

#endif
