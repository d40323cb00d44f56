/* The look's layers, and the settings, the light and the gradient of the one that is selected. */
#ifndef VIEWER_PANELS_LAYER_STACK_H
#define VIEWER_PANELS_LAYER_STACK_H

#include "viewer/panels/gradient_editor.h"

/* Zero is a fresh one. */
typedef struct {
    int selected;
    GradientEditor editor;
} LayerStack;

void layer_stack_show(LayerStack *stack, Form *form);

#endif
