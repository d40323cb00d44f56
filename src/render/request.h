/* The plain values that say which part of a scene to draw, and by which means. */
#ifndef RENDER_REQUEST_H
#define RENDER_REQUEST_H

#include "device/rung.h"
#include "render/precision.h"

/* Zero draws the scene as `render` does. */
typedef struct {
    bool reuse_orbit; /* a nearby view's will do; the last bit of some pixels may then differ */
    bool plain;       /* the untuned kernel */
    bool typed; /* with no code of its own, as any typed formula; z^2 + c must then not be perturbed
                 */
    bool angle_gradient; /* the gradient channels get that of arg z, in place of log |z| */
    Rung rung;
    int plain_orbit_steps;      /* after which a reference orbit is compressed; 0 for the usual */
    const Precision *precision; /* NULL chooses one, */
    const DeviceInfo *precision_of; /* as for this device; NULL for the renderer's own */
} RenderOptions;

/* Some rows of the image. With a stride above 1, one sample stands in the middle of each cell.
 * A column stride makes it a draft, whose limit is at most the automatic one. */
typedef struct {
    int first_row, rows;
    int column_stride, row_stride;
} Region;

static inline Region region_whole(const Scene *scene, int stride)
{
    return (Region){0, scene->height, stride, stride};
}

#endif
