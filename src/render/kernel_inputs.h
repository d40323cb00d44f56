/* What a scene gives to the user's kernel. */
#ifndef RENDER_KERNEL_INPUTS_H
#define RENDER_KERNEL_INPUTS_H

#include "device/lab/launch_plan.h"
#include "render/precision.h"

/* One slice with every pixel. */
SliceParams kernel_whole_picture(const Scene *scene, Precision precision);

/* The scene's parameters set the sliders, and `time`, `frame` and `pointer`. */
FrameInputs kernel_inputs(const Scene *scene);

/* Of a whole kernel. It points into the scene. */
bool kernel_plan(LaunchPlan *plan, const Scene *scene, Error *error);

/* Refuses one that is no slider of a whole kernel. */
bool kernel_check_parameters(const Scene *scene, Error *error);

/* Sets a parameter that kernel_inputs reads. Returns false if there is no room for it. */
bool kernel_set_input(View *view, const char *name, double re, double im);

/* Without the time, the frame and the pointer. It borrows the view's numbers. */
View kernel_still_view(const View *view);

#endif
