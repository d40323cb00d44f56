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
    bool unpainted;      /* only its samples are wanted, so its colours need no prepass */
    bool angle_gradient; /* the gradient channels get that of arg z, in place of log |z| */
    unsigned channels;   /* to be kept beside those that the look needs */
    Rung rung;
    int plain_orbit_steps;      /* after which a reference orbit is compressed; 0 for the usual */
    const Precision *precision; /* NULL chooses one, */
    const DeviceInfo *precision_of; /* as for this device; NULL for the renderer's own */
} RenderOptions;

typedef enum {
    MAP_NONE,
    MAP_STRIP, /* iterates a strip into the renderer's map, and gives no pixels */
    MAP_CORE,  /* likewise */
    MAP_FRAME, /* iterates nothing, and paints the rows from the map */
} MapUse;

/* A part of an exponential map, which kernels/interface/paint.h describes. The map is kept from one
 * start to the next, but not if the CPU takes over. */
typedef struct {
    MapUse use;
    MapLookup lookup; /* the map's shape; and for a frame all else but where its pixels are */
    i64 max_limit;    /* of any part */
    int slot;         /* of a strip */
    float radius;     /* of a strip's rim or of the core, in pixels */
} MapRegion;

/* Some rows of the image. With a stride above 1, one sample stands in the middle of each cell.
 * A column stride makes it a draft, whose limit is at most the automatic one. */
typedef struct {
    int first_row, rows;
    int column_stride, row_stride;
    MapRegion map;
} Region;

static inline Region region_whole(const Scene *scene, int stride)
{
    return (Region){0, scene->height, stride, .row_stride = stride};
}

#endif
