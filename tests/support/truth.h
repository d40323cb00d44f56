/* Escape counts by direct iteration in MPFR. It shares no arithmetic with the program. */
#ifndef SUPPORT_TRUTH_H
#define SUPPORT_TRUTH_H

#include "support/support.h"

/* At any place in the image; a pixel's centre is its column and row plus 0.5. */
int true_count(const Scene *scene, double x, double y);

typedef struct {
    int probes; /* pixels whose count survives a shift of a hundredth of a pixel */
    int wrong;  /* of those */
    int escaped;
} Agreement;

/* Tries random pixels. */
Agreement truth_compare(const Scene *scene, const Image *image, int tries, uint64_t *seed);

#endif
