/* What perturbed pixels follow: a reference orbit, its bilinear approximations (BLA), and its
 * approximation transformations (AT). */
#ifndef KERNELS_INTERFACE_REFERENCE_H
#define KERNELS_INTERFACE_REFERENCE_H

#include "kernels/interface/formula.h"

enum {
    FLOATEXP_ZERO = -(1 << 28), /* the exponent of zero */
    NATIVE_FLOOR = -40,         /* from 2^this up, squares and products fit a plain float */
};

/* For any other formula: a step in plain floats is right if it leaves delta above 2^this. */
#define FORMULA_NATIVE_FLOOR(bits) ((bits) == 32 ? -50 : -400)

/* The host fills the member that the kernel's number type reads. */
typedef union {
    float f32;
    stored_double f64;
} Number;

typedef struct {
    Number re, im;
} NumberPair;

/* A stored point Z of the orbit is this times 2^exponent. */
typedef struct ALIGNED(8) {
    float re, im;
} OrbitPoint32;

typedef struct ALIGNED(16) {
    stored_double re, im;
} OrbitPoint64;

/* The rest of a stored point, in an array of its own that the inner loop never reads. */
typedef struct ALIGNED(8) {
    int exponent; /* 0 unless Z is below 2^NATIVE_FLOOR */
    /* Steps to the next stored point. A long orbit is compressed: only some points are stored, the
     * waypoints, and a pixel computes those between them in fp64. */
    int gap;
} OrbitInfo;

/* A formula other than z^2 + c has more to a point: all that its perturbed step reads. These come
 * in pairs, and each pair has a plane: an array by point. Each number is stored twice, as a plain
 * float and as a mantissa with an exponent. */
typedef struct ALIGNED(8) {
    int re, im;
} ExponentPair;

typedef struct ALIGNED(8) {
    int rebase; /* the start of the orbit of the nearest critical point, 0, or POINT_AT_BAILOUT */
    int flags;
} PointLinks;

enum {
    /* Rounding cannot tell whether a pixel has escaped here. The point is extreme, and in place of
     * Im(Z - critical point) it has |Z|^2 - R^2. */
    POINT_AT_BAILOUT = -1,
    BAILOUT_OCTAVES =
        14, /* below |Z|: how near that is to R, and to the pixels that it matters for */
};

enum {
    POINT_IS_LAST = 1,
    POINT_IS_EXTREME = 2, /* plain floats cannot take the step from it */
    POINT_PHASE_SHIFT = 2,
    POINT_PHASE_MASK = 63, /* the phase, less PHASE_OF_START */
    /* If not 0: the same point on an orbit that takes other branches from here. */
    POINT_SIBLING_SHIFT = 8,
};

/* A formula that is not centred has a first point for each phase where Z is 0. A pixel that stays
 * at those is iterated directly. It leaves the reference once |delta|^2 is above 2^this, or that
 * much of |z|^2, and it rebases only with |z - critical point|^2 below 2^the second. */
enum {
    DIRECT_NORM_EXPONENT = -8,
    REBASE_NORM_EXPONENT = -10,
};

/* For each stored point. */
typedef struct ALIGNED(8) {
    /* A pixel stops stepping in plain floats here if |delta|^2 is below this: a BLA is worth
     * taking, or delta is too small. At a tiny Z, a gap or the orbit's end, all stop. It is a power
     * of two, given as its scalar_top_word, so that the test is one integer comparison. */
    unsigned threshold;
    int longest; /* in the table, of the BLAs that start here; 0 if none does */
} BlaIndex;

/* A BLA takes `length` steps at once:
 *
 *     delta <- A delta (1 + square t + cube t^2) + B delta_c,  where t = delta / 2^delta_exponent.
 *
 * If the formula mirrors the plane, square and cube are 0, and the table's next entry has the
 * factors of conj(delta) and conj(delta_c). If it has a w, that comes four times: for z from z and
 * c, for z from w, for w from z and c, and for w from w. */
typedef struct ALIGNED(16) {
    int delta_exponent, offset_exponent; /* the largest of delta and delta_c that it holds for */
    int end;                             /* the stored point that it leads to */
    int shorter;                         /* the next BLA from the same point, or 0 */
} BlaRange;

typedef struct {
    BlaRange range;
    i64 length;
    int a_exponent, b_exponent;
    OrbitPoint32 a, b, square, cube;
} Bla32;

typedef struct {
    BlaRange range;
    i64 length;
    int a_exponent, b_exponent;
    OrbitPoint64 a, b, square, cube;
} Bla64;

enum {
    MAX_BLA_ENTRIES = 8,
};

KERNEL_FN int bla_entries(FormulaTraits traits)
{
    return (traits.mirrors ? 2 : 1) * (traits.has_w ? 4 : 1);
}

/* Near a minibrot, one period takes z to A z^2 + B delta_c + Z. With w = A z, that is the ordinary
 * step w <- w^2 + c', where c' = c + b delta_c. */
typedef struct {
    i64 period;
    NumberPair a, inverse_a; /* times 2^a_exponent and 2^-a_exponent */
    NumberPair b, c;         /* b times 2^b_exponent */
    int a_exponent, b_exponent;
    int min_exponent, max_exponent; /* of a z that it suits */
    int offset_exponent;            /* the largest of a delta_c that it holds for */
    int padding;
} At;

/* Pixels start on the orbit of the view's centre. For a Julia set the critical orbit follows it. In
 * the Mandelbrot plane they are the same. */
typedef struct {
    int centre_start;
    int plane_length, uniforms; /* in pairs; the tapes' uniforms come after the planes */
    int centre_end, critical_start, critical_end;
    int at_count;
    int rebase_exponent; /* a pixel stops stepping in plain floats to rebase with |z|^2 < 2^this */
} ReferenceLayout;

/* Kernels read the orbit of z^2 + c only through iterate/reference_cursor.h. */
typedef struct {
    GLOBAL const void *points; /* OrbitPoint32 or 64 */
    GLOBAL const OrbitInfo *info;
    GLOBAL const BlaIndex *bla_index;
    GLOBAL const void *bla_table; /* Bla32 or 64 */
    GLOBAL const At *at_table;    /* by rising period */
    /* Any other formula has these in place of `info` and `at_table`. */
    GLOBAL const void *mantissas;
    GLOBAL const ExponentPair *exponents;
    GLOBAL const PointLinks *links;
} ReferenceBuffers;

#endif
