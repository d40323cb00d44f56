/* Builds the BLA table of an orbit as it streams by.
 *
 * The linear form fails first where |Z| is least. So the orbit is cut into runs at the points
 * nearest to 0, and these are merged level by level across the others: a BLA ends just where a
 * pixel needs a full step, and the longer ones follow the orbit's periods. */
#ifndef DEEP_BLA_H
#define DEEP_BLA_H

#include "deep/reference.h"
#include "deep/segment.h"

enum {
    MIN_MERGED = 2, /* runs to one of the next level */
    MAX_MERGED = 4,
    MAX_BLA_LEVELS = 104, /* a level has at most two thirds as many runs as the one below */
};

/* The steps from the point after a cut to the next cut. */
typedef struct {
    double size; /* log2 of how near the cut is to a critical point */
    Segment cut; /* the step from it */
    Segment segment;
    int start, end; /* stored points */
} BlaRun;

/* Runs that wait to be merged. */
typedef struct {
    BlaRun runs[MAX_MERGED + 1];
    double sizes[MAX_MERGED + 1]; /* of their cuts, as log2 */
    int count;
} BlaLevel;

/* To begin, set the first member and zero the rest. */
typedef struct {
    Reference *reference;
    BlaLevel levels[MAX_BLA_LEVELS];
    int top; /* the highest level that has had a run */
} BlaBuilder;

/* Where to cut, given the sizes of `count` candidates, of which the first is the last cut. Returns
 * `count` for the end. Only the first max + 1 are read. */
int bla_next_cut(const double *sizes, int count, int min, int max);

bool bla_add_run(BlaBuilder *builder, const BlaRun *run, Error *error);

/* All the runs so far as one: from the orbit's second point to the last cut. */
Segment bla_prefix(const BlaBuilder *builder);

/* After the last run. */
bool bla_finish(BlaBuilder *builder, Error *error);

#endif
