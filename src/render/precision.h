/* The choice of precision, and of direct iteration or perturbation: the cheapest that still puts
 * every pixel where it belongs. */
#ifndef RENDER_PRECISION_H
#define RENDER_PRECISION_H

#include "device/choice.h"
#include "scene/scene.h"

typedef struct {
    int bits;
    bool perturbed;
    bool may_widen; /* from 32 bits to 64, if the reference orbit turns out to need that */
    /* The picture would be wrong, and must not be drawn. The user's kernel cannot be perturbed, and
     * nor can a very long formula. */
    bool too_deep, overflows;
    bool too_stretched; /* rounding would visibly shift pixels along the short axis */
    bool too_long;      /* the limit is more than the user's kernel can count */
} Precision;

/* With a precision named in the scene, the choice is the same for every device. */
Precision precision_choose(const Scene *scene, const DeviceInfo *device);

/* Why the scene cannot be drawn, with the cure; NULL if it can. */
const char *precision_refusal(Precision precision);

/* Refuses a scene that the device cannot draw rightly. */
bool precision_check(const Scene *scene, const DeviceInfo *device, Error *error);

/* Such as "f64 perturbed". */
const char *precision_name(Precision precision);

#endif
