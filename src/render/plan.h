/* The choice of arithmetic: the cheapest that still puts every pixel where it belongs. */
#ifndef RENDER_PLAN_H
#define RENDER_PLAN_H

#include "scene/scene.h"

typedef struct {
    int bits;
    bool perturbed;
} Plan;

/* With a precision named in the scene, the plan is the same for every device. */
Plan plan_choose(const Scene *scene, bool fast_fp64);

/* Such as "f64 perturbed". */
const char *plan_name(Plan plan);

#endif
