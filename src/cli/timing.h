/* The measurements behind `bench`. docs/performance.md gives the method. */
#ifndef CLI_TIMING_H
#define CLI_TIMING_H

#include "render/picture.h"

/* One kernel on one device. */
typedef struct {
    Device *device;
    Method method;
    double startup_seconds;
    double peak[2]; /* multiply-adds a second in fp32 and fp64, once measured */
} Contender;

/* Times and counts are scaled to the whole image. */
typedef struct {
    Plan plan;
    int row_stride;
    double seconds, copy_seconds;
    double compile_seconds;  /* of a typed formula or the user's kernel */
    double iterations;       /* that the plain kernel performs */
    double fraction_of_peak; /* NaN where iterations were skipped */
    int differing_pixels, compared_pixels;
    double orbit_seconds, table_seconds, first_frame_seconds; /* of a perturbed scene */
} Timing;

bool contender_open(Contender *contender, DeviceChoice choice, Method method, Error *error);

/* Leaves the last run in the picture. A kernel slower than `run_seconds` does only some rows. */
bool timing_measure(Timing *timing, Contender *contender, Picture *picture, const Scene *scene,
                    double run_seconds, Error *error);

/* Draws the rows that `standard` holds, and counts the pixels that differ. */
bool timing_compare(Timing *timing, Picture *picture, Picture *standard, Error *error);

#endif
