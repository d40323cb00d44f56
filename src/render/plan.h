/* The choice of arithmetic: the cheapest that still puts every pixel where it belongs. */
#ifndef RENDER_PLAN_H
#define RENDER_PLAN_H

#include "backend/backend.h"
#include "scene/scene.h"

typedef struct {
    int bits;
    bool perturbed;
    bool exhausted; /* it must iterate directly, and has too few bits for that */
} Plan;

/* With a precision named in the scene, the plan is the same for every device. */
Plan plan_choose(const Scene *scene, const DeviceInfo *device);

/* What the user should be told; NULL if all is well. */
const char *plan_warning(Plan plan);

/* Such as "f64 perturbed". */
const char *plan_name(Plan plan);

#endif
