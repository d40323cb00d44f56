/* What the host and the kernels of kernels/orbit/ exchange. Those take steps of z^2 + c in fixed
 * point, with numbers of up to millions of bits. */
#ifndef KERNELS_INTERFACE_FFT_ORBIT_H
#define KERNELS_INTERFACE_FFT_ORBIT_H

#include "kernels/math/dialect.h"

#include <stddef.h>

enum {
    FFT_DIGIT_BITS = 16,
    LEADING_DIGITS = 20, /* enough for an orbit that is kept for reuse */
    CARRY_PLACES = 2,    /* the coefficients after its own that a new digit depends on */
};

/* A complex number is the sum of digit[k] / 2^(16 k). Its digits are balanced: their parts are
 * whole, of either sign, and at most 3/4 of 2^16 in size. */
typedef struct ALIGNED(8) {
    float re, im;
} FftDigit;

typedef struct ALIGNED(16) {
    double re, im;
} FftValue;

/* The transform is a matrix. The digits fill its upper half, row by row. */
typedef struct {
    int rows;    /* log2, and at least 3 */
    int columns; /* log2, and at least 4 */
    int strip;   /* log2 of the columns that a block takes at once: from 2 to `columns` */
    int threads; /* of a block: at most 1024 */
} FftShape;

typedef struct {
    FftShape shape;
    unsigned history_mask; /* the history, a ring of the last points, holds this many plus 1 */
    unsigned start;        /* the steps that have been taken since fft_prepare */
    int count;             /* of this launch's steps: at most what the history holds */
    int first_result;
} FftOrbitParams;

typedef struct {
    int place; /* of the first digit that is not 0; past the last, if all are */
    FftDigit digits[LEADING_DIGITS];
} LeadingDigits;

typedef struct {
    int exact;   /* the kernel lowers it to the number of results that were surely rounded right */
    int stalled; /* a block gave up waiting for another, so nothing is right */
} FftOrbitStatus;

typedef struct {
    FftDigit *history;
    const FftDigit *c;
    FftValue *roots;    /* [h + j] is exp(-pi i j / h), for each power of two h, and j < h */
    FftValue *twiddles; /* these three are whole matrices */
    FftValue *to_rows, *to_columns;
    LeadingDigits *results;
    FftOrbitStatus *status;
} FftOrbitBuffers;

KERNEL_FN int fft_digit_count(FftShape shape)
{
    return 1 << (shape.rows + shape.columns - 1);
}

/* A strip makes the digits of its first columns. The rest only give their carries. */
KERNEL_FN int fft_own_columns(FftShape shape)
{
    return (1 << shape.strip) - CARRY_PLACES;
}

/* log2 of that, rounded up. */
KERNEL_FN int fft_own_width(FftShape shape)
{
    return shape.strip == 2 ? 1 : shape.strip;
}

KERNEL_FN int fft_strip_count(FftShape shape)
{
    return ((1 << shape.columns) - 1) / fft_own_columns(shape) + 1;
}

KERNEL_FN size_t fft_shared_bytes(FftShape shape)
{
    int of_strip = ((1 << shape.strip) + (1 << fft_own_width(shape))) << shape.rows;
    return (size_t)int_max(of_strip, 1 << shape.columns) * sizeof(FftValue);
}

/* Where the point after this step is. */
KERNEL_FN FftDigit *fft_history_slot(const FftOrbitParams *params, const FftOrbitBuffers *buffers,
                                     unsigned step)
{
    return &buffers->history[(size_t)(step & params->history_mask) *
                             (size_t)fft_digit_count(params->shape)];
}

#endif
