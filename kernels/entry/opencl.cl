/* OpenCL's entry to the kernels. It is built for one of them at a time, so that nothing is compiled
 * before it is needed. A kernel's arguments cannot be structs of pointers, so the buffers come one
 * by one, in the order of their members. */
#include "kernels/colour/paint.h"
#include "kernels/entry/threads.h"
#include "kernels/iterate/direct.h"
#include "kernels/iterate/peak.h"
#include "kernels/iterate/perturb.h"

#define ENTRY __kernel __attribute__((reqd_work_group_size(BLOCK_THREADS, 1, 1))) void entry

#if defined(ENTRY_PAINT)

ENTRY(PaintParams params, GLOBAL PackedSample *packed, GLOBAL unsigned *high_counts,
      GLOBAL float *channels, GLOBAL const PaintTables *tables, GLOBAL float *sums,
      GLOBAL unsigned *pixels)
{
    PaintBuffers buffers = {{packed, high_counts, channels}, tables, sums, pixels};
    paint_in_block(&params, &buffers, BLOCK_ACROSS, THREAD_IN_BLOCK);
}

#else

ENTRY(SliceParams slice, GLOBAL PackedSample *packed, GLOBAL unsigned *high_counts,
      GLOBAL float *channels, GLOBAL const void *parameters, GLOBAL void *states,
      GLOBAL const int *queue, GLOBAL int *next_queue, GLOBAL int *lengths,
      GLOBAL const void *points, GLOBAL const OrbitInfo *info, GLOBAL const BlaIndex *bla_index,
      GLOBAL const void *bla_table, GLOBAL const At *at_table, GLOBAL const void *mantissas,
      GLOBAL const ExponentPair *exponents, GLOBAL const PointLinks *links, GLOBAL void *statistics,
      GLOBAL const BlaStatistics *bla_statistics, GLOBAL void *interpreter)
{
    slice.statistics.kinds = STATISTICS;
#if FAMILY == FAMILY_FORMULA
    FormulaTraits traits =
        TRAITS; /* as constants, so that the formula pays only for what it uses */
    slice.traits = traits;
#endif
    SliceBuffers buffers = {
        {packed, high_counts, channels},
        parameters,
        states,
        queue,
        next_queue,
        lengths,
        {points, info, bla_index, bla_table, at_table, mantissas, exponents, links},
        statistics,
        bla_statistics,
        interpreter};
#if defined(ENTRY_PEAK)
    if (peak_run(peak_seed(THREAD_IN_BLOCK), slice.steps) > 1)
        lengths[0] = 0;
#elif defined(ENTRY_TUNED)
    for (ThreadPixel at = thread_first_pixel(&slice, &buffers); at.found;
         thread_next_pixel(&slice, &buffers, &at))
        direct_pixel(&slice, &buffers, at.column, at.row, true);
#else
    int column, row;
    if (!find_pixel(&slice, &buffers, &column, &row))
        return;
#if defined(ENTRY_PERTURBED)
    perturbed_pixel(&slice, &buffers, column, row);
#else
    direct_pixel(&slice, &buffers, column, row, false);
#endif
#endif
}

#endif
