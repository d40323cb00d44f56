/* What each BLA of a reference adds to the orbit statistics of a pixel that takes it. The table
 * depends on the look, so it is made from the finished reference, a part at a time. */
#ifndef DEEP_BLA_STATISTICS_H
#define DEEP_BLA_STATISTICS_H

#include "deep/reference.h"

typedef struct BlaStatisticsWalk BlaStatisticsWalk;

/* Of the slice, it reads c and the statistics. NULL if memory runs out. */
BlaStatisticsWalk *bla_statistics_begin(const Reference *reference, const SliceParams *slice);
void bla_statistics_end(BlaStatisticsWalk *walk);

/* For the same reference. Returns the table, by the BLAs' entries, or NULL if the deadline came
 * first. */
const BlaStatistics *bla_statistics_advance(BlaStatisticsWalk *walk, const Reference *reference,
                                            double deadline);

/* After so many steps, nothing is left of a term of any of these statistics. */
int statistics_window(const StatisticsSpec *spec);

#endif
