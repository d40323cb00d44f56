/* Escape counts by direct iteration in MPFR. It shares no arithmetic with the program. */
#ifndef SUPPORT_TRUTH_H
#define SUPPORT_TRUTH_H

#include "support/support.h"

#include <complex.h>

/* A typed formula that the truth knows: as a user types it, and in postfix for the truth. */
typedef struct {
    const char *text, *postfix;
    double critical_re, critical_im; /* a critical point, or a point near one */
} KnownFormula;

/* Ends with an entry that has no text. */
extern const KnownFormula KNOWN_FORMULAS[];

/* Makes one more formula known, in place of the last that was taught. The texts are not copied.
 * Phases have semicolons between, `test a b negative?` chooses, and `=z` and `=c` assign. `start`
 * is in postfix too. */
void truth_teach(const char *text, const char *postfix, const char *start);

/* At any place in the image; a pixel's centre is its column and row plus 0.5. */
int true_count(const Scene *scene, double x, double y);

/* The same, with c, and with the points from the first to the escaped one. `points` has room for
 * one more than the limit. */
int true_orbit(const Scene *scene, double x, double y, double complex *c, double complex *points);

/* Beside a minibrot that is far smaller than its surroundings, each period is a step of w^2 + c'.
 * These give the point's c', and its count, which may so be far too high to reach step by step. */
long double complex true_place_in_minibrot(const Scene *scene, double x, double y, int period);
i64 true_count_by_periods(const Scene *scene, double x, double y, int period);

typedef struct {
    int probes; /* pixels whose count survives a shift of a hundredth of a pixel */
    int wrong;  /* of those */
    int escaped;
} Agreement;

/* A count above the scene's limit is taken as no escape. */
void truth_compare_pixel(const Scene *scene, const Image *image, int column, int row,
                         Agreement *agreement);

/* Tries random pixels. */
Agreement truth_compare(const Scene *scene, const Image *image, int tries, uint64_t *seed);

#endif
