/* What perturbed pixels follow: a reference orbit, its bilinear approximations (BLA), and its
 * approximation transformations (AT). */
#ifndef KERNELS_INTERFACE_REFERENCE_H
#define KERNELS_INTERFACE_REFERENCE_H

#include "kernels/math/dialect.h"

enum {
    FLOATEXP_ZERO = -(1 << 28), /* the exponent of zero */
    NATIVE_FLOOR = -40,         /* from 2^this up, squares and products fit a plain float */
};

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
 * factors of conj(delta) and conj(delta_c). */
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

/* Pixels start at the first stored point. For a Julia set that begins the orbit of the view's
 * centre, and the critical orbit follows it. In the Mandelbrot plane they are the same. */
typedef struct {
    int centre_end, critical_start, critical_end;
    int at_count;
    int rebase_exponent; /* a pixel stops stepping in plain floats to rebase with |z|^2 < 2^this */
} ReferenceLayout;

/* Kernels read the orbit only through iterate/reference_cursor.h. */
typedef struct {
    /* OrbitPoint32 or 64. If the formula folds, Im Z^2 of each point follows the last. */
    GLOBAL const void *points;
    GLOBAL const OrbitInfo *info;
    GLOBAL const BlaIndex *bla_index;
    GLOBAL const void *bla_table; /* Bla32 or 64 */
    GLOBAL const At *at_table;    /* by rising period */
} ReferenceBuffers;

#endif
