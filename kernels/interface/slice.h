/* A slice is one launch of an iteration kernel: some pixels, for a bounded number of steps. A pixel
 * that is not done by then saves its state and joins a queue, from which a later slice resumes it.
 */
#ifndef KERNELS_INTERFACE_SLICE_H
#define KERNELS_INTERFACE_SLICE_H

#include "kernels/interface/family.h"
#include "kernels/interface/reference.h"
#include "kernels/interface/sample.h"

/* A GPU's block of threads, and a warp within it, each take a rectangle of pixels. */
enum {
    BLOCK_THREADS = 128,
    BLOCK_COLUMNS = 16,
    BLOCK_ROWS = 8,
    WARP_COLUMNS = 8,
};

/* The tuned kernel tests for escape at each of its first steps, then after each short block, and
 * then after each long one. The blocks' lengths have many divisors, so that an orbit which has
 * settled on a short cycle ends a block exactly where it began it. */
enum {
    CHECKED_STEPS = 4,
    SHORT_BLOCK = 12,
    LONG_BLOCK = 60,
    SHORT_BLOCKS_END = CHECKED_STEPS + 10 * SHORT_BLOCK,
};

/* `lengths` counts the entries of queues. The host clears and reads its first counter. The passes
 * of compaction (render/compaction.h) rotate through the others: while one pass counts in one, and
 * reads the one before, it clears the third for the next pass. */
enum {
    LENGTH_FOR_HOST = 0,
    PASS_LENGTHS = 3,
    LENGTH_COUNT = 1 + PASS_LENGTHS,
};

enum {
    MAX_SLICE_STEPS = 1 << 29, /* for steps_done too, so that their sum fits an int */
    PEAK_CHAINS = 12,          /* independent multiply-adds in each round of the peak kernel */
};

/* Pixel (column, row) samples origin + u across + v down, where u = first_u + column stride_u, and
 * v likewise. */
typedef struct {
    NumberPair origin, across, down; /* if perturbed: from the reference, in units of 2^scale */
    NumberPair c;                    /* the Julia constant, or the reference orbit's c */
    Number half_c_im; /* from the host, so that a GPU reads it as a constant, with no register */
    Number escape_norm;
    Number safe_norm; /* an orbit that ends a block within this did not escape inside it */
    Number tolerance_norm;
    i64 limit;
    /* Directly iterated pixels have all taken count_base + steps_done steps, and count on in 32
     * bits. A steps_done of 0 starts pixels, and any other resumes them. */
    i64 count_base;
    int steps_done;
    int steps; /* the most that a pixel may take in this slice */
    float first_u, first_v, stride_u, stride_v;
    float polar_radius;       /* if not 0, u is in turns and v in octaves in from this radius */
    float escape_level;       /* log2 log2 R^2 */
    float steps_per_doubling; /* of log |z|, far out: 1 / log2 of the degree */
    float up_re, up_im;       /* if stretched: a pixel up over a pixel across, which is else i */
    int stretched;
    int angle_gradient; /* the gradient channels hold that of arg z, and not that of log |z| */
    int scale;
    int julia;
    int columns;
    int first, end;     /* rows to start, or entries of the queue to resume */
    int length_written; /* the counter in `lengths` of the queue that this slice fills */
    int length_read; /* if not 0, that of the queue that it resumes; `end` is then only a bound */
    int length_cleared; /* if not 0, one to be set to zero */
    FormulaTraits traits;
    ReferenceLayout reference;
    StatisticsSpec statistics;
    int padding; /* Rusticl refuses a kernel argument that ends with any */
    SampleFormat format;
} SliceParams;

/* OpenCL passes these one by one, in this order. Where the type is void, it depends on the build.
 */
typedef struct {
    SampleBuffers samples;
    GLOBAL const void *parameters; /* the uniforms of a formula's direct tapes */
    GLOBAL void *states;           /* of pending pixels, by pixel */
    GLOBAL const int *queue;       /* pixels to resume */
    GLOBAL int *next_queue;        /* pixels left pending */
    GLOBAL int *lengths;
    ReferenceBuffers reference;
    GLOBAL void *statistics; /* STATISTIC_NUMBERS for each pending pixel */
    GLOBAL const BlaStatistics *bla_statistics;
    GLOBAL void *interpreter; /* on the CPU, of a formula's tapes */
} SliceBuffers;

/* A pending pixel saves the first numbers of its Orbit, up to the last that its formula uses. */
KERNEL_FN int direct_state_numbers(FormulaTraits traits, int derivatives)
{
    int variable = 2 + 2 * derivatives;
    return variable + (derivatives > 0) +
           (traits.keeps_move ? 2 * variable + 1
            : traits.has_w    ? variable
                              : 0);
}

/* Room for a pending pixel's PerturbedState. */
#define PERTURBED_STATE_BYTES(bits, derivatives, family)                         \
    ((bits) / 8 * (2 + (derivatives)) * ((family) == FAMILY_QUADRATIC ? 3 : 8) + \
     ((derivatives) > 0 ? 32 : 24))

#endif
