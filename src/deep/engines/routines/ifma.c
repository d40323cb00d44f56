/* Short products with AVX-512 IFMA, which multiplies eight pairs of 52-bit digits at once. It has
 * no signs, so a part x is held as the fraction X = x / S + 1/2, with S = 128. With U and V
 * likewise for x + y and x - y, a step is, modulo 1,
 *
 *     X <- S (U V - X + CX / S)        Y <- S (2 X Y - X - Y + CY / S)
 */
#include "base/util.h"
#include "deep/engines/cpu_engine.h"

#include <immintrin.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

enum {
    LANES = 8,
    WIDTH = 52,
    SCALE_BITS = 7,
    LOST_BITS = 16, /* to the scale, and in the columns that are left out */
    ARRAYS = 6,
    MAX_VECTORS = (MAX_IFMA_BITS + LOST_BITS) / WIDTH / LANES + 1,
};

static const int64_t MASK = (INT64_C(1) << WIDTH) - 1;
#define HALF (INT64_C(1) << (WIDTH - 1))

static const Radix FORMAT = {WIDTH, WIDTH - SCALE_BITS, HALF, false};
static const Radix C_FORMAT = {WIDTH, WIDTH - 2 * SCALE_BITS, HALF >> SCALE_BITS, false};

typedef __m512i Vector;

typedef struct {
    Workspace common;
    int64_t *u, *v;
    int vectors; /* in which U and V agree with X and Y */
} Ifma;

static int digits_for(long bits)
{
    return divide_up((int)bits + LOST_BITS, WIDTH);
}

static Workspace *open_ifma(long bits)
{
    int count = divide_up(digits_for(bits), LANES) * LANES;
    size_t stride = (size_t)count + LANES; /* there is a zero before each number */
    void *arrays = NULL;
    Ifma *own = workspace_allocate(sizeof *own, ARRAYS * stride * sizeof(int64_t), &arrays);
    if (!own)
        return NULL;
    int64_t *digits = (int64_t *)arrays + LANES;
    own->common.z = (RadixPoint){digits, digits + stride, count, FORMAT};
    own->common.c = (RadixPoint){digits + 2 * stride, digits + 3 * stride, count, C_FORMAT};
    own->u = digits + 4 * stride;
    own->v = digits + 5 * stride;
    return &own->common;
}

static void ripple_carries(int64_t *digits, int count)
{
    int64_t carry = 0;
    for (int index = count - 1; index >= 0; index--) {
        carry += digits[index];
        digits[index] = carry & MASK;
        carry >>= WIDTH;
    }
}

static void form_sum_and_difference(Ifma *own, int count)
{
    const RadixPoint *z = &own->common.z;
    for (int index = 0; index < count; index++) {
        int64_t half = index == 0 ? HALF : 0;
        own->u[index] = z->re[index] + z->im[index] + half;
        own->v[index] = z->re[index] - z->im[index] + half;
    }
    ripple_carries(own->u, count);
    ripple_carries(own->v, count);
    own->common.loaded = false;
}

INLINE Vector vector_at(const int64_t *digits, int vector)
{
    return ((const Vector *)digits)[vector];
}

/* One vector of columns, of which the first `lanes` are complete. The partial products with digit
 * 8j + s of `a` belong s lanes further on than the digits of `b` stand. So they are summed for each
 * s apart, and moved only once. `before` has the last vector's sums, and takes this one's. */
INLINE Vector sum_columns(Vector *before, const int64_t *a, const int64_t *b, int vector, int lanes)
{
    Vector sums[LANES] = {{0}};
    for (int row = 0; row <= vector; row++) {
        Vector factor = vector_at(b, vector - row);
        const int64_t *digits = a + (ptrdiff_t)row * LANES;
        UNROLLED
        for (int s = 0; s < lanes; s++)
            sums[s] = _mm512_madd52hi_epu64(sums[s], factor, _mm512_set1_epi64(digits[s]));
        UNROLLED
        for (int s = 0; s < lanes; s++)
            sums[s] = _mm512_madd52lo_epu64(sums[s], factor, _mm512_set1_epi64(digits[s - 1]));
    }
#define MOVED(s) _mm512_alignr_epi64(sums[s], before[s], LANES - (s))
    Vector columns = ((sums[0] + MOVED(1)) + (MOVED(2) + MOVED(3))) +
                     ((MOVED(4) + MOVED(5)) + (MOVED(6) + MOVED(7)));
    UNROLLED
    for (int s = 0; s < LANES; s++)
        before[s] = sums[s];
    return columns;
}

INLINE void multiply(Vector *columns, const int64_t *a, const int64_t *b, int vectors, int digits)
{
    Vector before[LANES] = {{0}};
    int last = vectors - 1;
    for (int vector = 0; vector < last; vector++)
        columns[vector] = sum_columns(before, a, b, vector, LANES);
    int lanes = digits - last * LANES;
    if (lanes <= 2)
        columns[last] = sum_columns(before, a, b, last, 2);
    else if (lanes <= 4)
        columns[last] = sum_columns(before, a, b, last, 4);
    else
        columns[last] = sum_columns(before, a, b, last, LANES);
}

/* Scales the columns by S, and carries by one place. Returns the digits. */
INLINE Vector carry_once(int64_t *digits, int vector, Vector columns, Vector after)
{
    Vector carries = _mm512_alignr_epi64(after, columns, 1) >> (WIDTH - SCALE_BITS);
    return ((Vector *)digits)[vector] = (_mm512_slli_epi64(columns, SCALE_BITS) & MASK) + carries;
}

INLINE void step_vectors(Ifma *own, int vectors, int digits)
{
    int64_t *x = own->common.z.re, *y = own->common.z.im, *u = own->u, *v = own->v;
    const int64_t *c_re = own->common.c.re, *c_im = own->common.c.im;
    Vector squares[MAX_VECTORS], products[MAX_VECTORS];
    multiply(squares, u, v, vectors, digits);
    multiply(products, x, y, vectors, digits);
    Vector re_after = {0}, im_after = {0}, u_after = {0}, v_after = {0}, all = {0};
    for (int vector = vectors - 1; vector >= 0; vector--) {
        Vector re = squares[vector] + (vector_at(c_re, vector) - vector_at(x, vector));
        Vector im = 2 * products[vector] - (vector_at(x, vector) + vector_at(y, vector));
        im = vector_at(c_im, vector) + im;
        Vector biased = re + (Vector){vector == 0 ? C_FORMAT.bias : 0};
        all |= carry_once(u, vector, biased + im, u_after) |
               carry_once(v, vector, biased - im, v_after) | carry_once(x, vector, re, re_after) |
               carry_once(y, vector, im, im_after);
        re_after = re;
        im_after = im;
        u_after = re + im;
        v_after = re - im;
    }
    /* A carry goes further only where the digits are nearly all zeros or ones. */
    if (_mm512_test_epi64_mask(all, _mm512_set1_epi64(~MASK))) {
        ripple_carries(x, vectors * LANES);
        ripple_carries(y, vectors * LANES);
        ripple_carries(u, vectors * LANES);
        ripple_carries(v, vectors * LANES);
    }
}

static bool step_ifma(Workspace *workspace, long bits, LeadingPoint *z)
{
    Ifma *own = (Ifma *)workspace;
    int digits = digits_for(bits), vectors = divide_up(digits, LANES);
    if (workspace->loaded || vectors > own->vectors)
        form_sum_and_difference(own, vectors * LANES);
    own->vectors = vectors;
    if (vectors == 1)
        step_vectors(own, 1, digits);
    else if (vectors == 2)
        step_vectors(own, 2, digits);
    else if (vectors == 3)
        step_vectors(own, 3, digits);
    else
        step_vectors(own, vectors, digits);
    *z = radix_leading_of_wide(&workspace->z, FORMAT);
    return true;
}

const CpuEngine IFMA_ENGINE = {open_ifma, step_ifma};
