/* Orbit statistics: what a look can ask of all the points of an orbit, and not just of its end.
 * Each fades with age, since a mean or a minimum over a whole deep orbit is the same for all
 * pixels.
 */
#ifndef KERNELS_INTERFACE_STATISTICS_H
#define KERNELS_INTERFACE_STATISTICS_H

#include "kernels/math/dialect.h"

/* The averages come first. */
enum {
    STATISTIC_STRIPES,
    STATISTIC_TRIANGLE,
    STATISTIC_CURVATURE,
    STATISTIC_EXPONENTIAL,
    STATISTIC_LENGTH, /* of the whole path, which does not fade */
    STATISTIC_TRAP,
    MAX_TRAPS = 2,
    STATISTIC_COUNT = STATISTIC_TRAP + MAX_TRAPS,
    STATISTIC_NUMBERS = STATISTIC_COUNT + 4, /* with the last two points */
};

/* Sets of them have a bit for each. */
enum {
    STATISTICS_OF_ORBIT = (1 << STATISTIC_COUNT) - 1,
    STATISTICS_WITH_HISTORY =
        1 << STATISTIC_CURVATURE | 1 << STATISTIC_EXPONENTIAL | 1 << STATISTIC_LENGTH,
    STATISTICS_OF_CYCLE = 1 << STATISTIC_COUNT, /* the attracting cycle of an interior pixel */
    MAX_CYCLE_WORK = 1 << 15,                   /* steps, to find that */
};

/* The sets for which CUDA has z^2 + c compiled ahead of time. */
#define FOR_COMMON_STATISTICS(each) \
    each(bare, 0) each(stripes, 1 << STATISTIC_STRIPES) each(trap, 1 << STATISTIC_TRAP)

enum {
    COMMON_STATISTICS = 3,
};

enum {
    TRAP_POINT,
    TRAP_LINE,
    TRAP_CROSS,
    TRAP_RING,
};

typedef struct {
    int shape;
    float re, im;
    float cosine, sine; /* of a line's direction */
    float radius;
} Trap;

typedef struct {
    unsigned kinds;
    int stripe_frequency;
    int converges;
    int min_at_period; /* an AT adds no terms, so they must have faded within its last period */
    /* What a step multiplies each by. A trap holds a squared distance, which grows with age. */
    float fades[STATISTIC_COUNT];
    Trap traps[MAX_TRAPS];
} StatisticsSpec;

/* For each BLA: what the reference's own points add. While a BLA holds, a pixel's differ from them
 * by next to nothing. With STATISTICS_WITH_HISTORY the first two are left to the pixel, since they
 * depend on where it has come from. */
typedef struct {
    float fades[STATISTIC_COUNT], values[STATISTIC_COUNT];
    float first[2][2], last[2][2]; /* points, in their order */
} BlaStatistics;

#endif
