/* Hands out the points of an orbit of z^2 + c one by one, from whichever engine takes each batch.
 */
#ifndef DEEP_STEPPER_H
#define DEEP_STEPPER_H

#include "deep/fixed_point.h"

typedef struct {
    FixedOrbit *orbit; /* its z is the batch's last point */
    FixedPoint batch_start;
    const OrbitEngine *offered;
    bool continues;
    long spare_bits;
    double cpu_seconds;
    long cpu_bits; /* at which cpu_seconds was measured */

    LeadingPoint *points;
    long bits; /* that the batch's steps are right to */
    int next, count;
} Stepper;

/* `offered` may be NULL. */
void stepper_begin(Stepper *stepper, FixedOrbit *orbit, const OrbitEngine *offered);
void stepper_end(Stepper *stepper);

/* Takes a step that is right to this many bits. Returns NULL if the work is cancelled. */
const LeadingPoint *stepper_step(Stepper *stepper, long bits, const Progress *progress);

#endif
