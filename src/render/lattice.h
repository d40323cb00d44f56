/* The points that one sweep samples, and their translation into the kernels' parameters. */
#ifndef RENDER_LATTICE_H
#define RENDER_LATTICE_H

#include "deep/reference.h"
#include "render/plan.h"

/* Part of the image. With a stride above 1, one sample stands in the middle of each cell.
 * A column stride makes it a draft, whose limit is at most the automatic one. */
typedef struct {
    int first_row, rows;
    int column_stride, row_stride;
} Region;

/* Sample (column, row) lies u units right of the view's centre and v units below it, where
 * u = first_u + column stride_u + jitter.x, and v likewise. */
typedef struct {
    int columns, rows;
    double units_across, units_down; /* to the view's height */
    float first_u, first_v, stride_u, stride_v;
    Offset jitter;
} Lattice;

Region region_whole(const Scene *scene, int stride);

/* Sample 0 is at the centre of each pixel. Later ones spread evenly over it. */
Lattice lattice_of_region(const Scene *scene, Region region, int sample);

/* side x side points from edge to edge, whatever the image's size. */
Lattice lattice_across_view(const Scene *scene, int side);

/* All but the limit and the slice's own range. `reference` is used only if the plan is perturbed.
 */
SliceParams lattice_params(const Lattice *lattice, const Scene *scene, Plan plan,
                           const Reference *reference);

#endif
