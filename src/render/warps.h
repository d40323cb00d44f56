/* How much of a GPU's time an image wastes, judged by its counts. The 32 lanes of a warp step
 * together, so each lane is busy for its own pixel's steps and idle for the rest of the longest. */
#ifndef RENDER_WARPS_H
#define RENDER_WARPS_H

#include "base/error.h"
#include "kernels/layout.h"

typedef struct {
    int columns, rows; /* of one warp */
    int across, down;
    float *idle; /* the idle fraction of each warp, row by row; to be freed by the caller */
    double idle_fraction; /* of all */
} Warps;

/* A warp is this many pixels wide, which must divide 32. */
bool warps_measure(Warps *warps, int warp_columns, const Sample *samples, int columns, int rows,
                   Error *error);

#endif
