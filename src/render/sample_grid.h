/* A grid of points to be iterated, and their translation into the kernels' parameters. */
#ifndef RENDER_SAMPLE_GRID_H
#define RENDER_SAMPLE_GRID_H

#include "deep/dynamics.h"
#include "deep/reference.h"
#include "render/request.h"

/* Sample (column, row) lies u units right of the view's centre and v units below it, where
 * u = first_u + column stride_u + jitter.x, and v likewise. */
typedef struct {
    int columns, rows;
    double units_across, units_down; /* to the view's height */
    float first_u, first_v, stride_u, stride_v;
    Offset jitter;
    float polar_radius; /* as in SliceParams */
} SampleGrid;

/* Sample 0 is at the centre of each pixel. Later ones spread evenly over it. */
SampleGrid sample_grid_of_region(const Scene *scene, Region region, int sample);

/* For a region of MAP_FRAME, with the same samples in each pixel as above. */
MapLookup sample_grid_lookup(const Scene *scene, Region region, int sample);

/* side x side points from edge to edge, whatever the image's size. */
SampleGrid sample_grid_across_view(const Scene *scene, int side);

/* All but the limit and the slice's own range. `reference` is used only if the precision is
 * perturbed. The dynamics are closed unless the kernels are those of FAMILY_FORMULA.
 */
SliceParams sample_grid_params(const SampleGrid *grid, const Scene *scene, Precision precision,
                               const Dynamics *dynamics, const Reference *reference);

#endif
