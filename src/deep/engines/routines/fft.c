/* Squares x + iy as one sequence of complex digits, by an FFT in doubles. The digits are balanced,
 * which keeps the columns small, and lets a carry stop after two places.
 *
 * The digits are a polynomial in t, whose square is wanted modulo t^(q m) - 1, where m is a power
 * of two and q is 4 to 7. That splits into q blocks, modulo t^m - r for each q-th root of unity r,
 * and each block splits in halves, modulo t^(m/2) - sqrt r and t^(m/2) + sqrt r. The blocks are the
 * nodes of a heap, whose roots are numbered from q.
 *
 * It is built once for each LANES, the doubles in a vector. */
#include "base/util.h"
#include "deep/engines/cpu_engine.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

#if LANES == 8
#define LANE_LEVELS 3
#define EACH_LANE(f, s) f(0, s), f(1, s), f(2, s), f(3, s), f(4, s), f(5, s), f(6, s), f(7, s)
#elif LANES == 4
#define LANE_LEVELS 2
#define EACH_LANE(f, s) f(0, s), f(1, s), f(2, s), f(3, s)
#else
#define LANE_LEVELS 1
#define EACH_LANE(f, s) f(0, s), f(1, s)
#endif

#ifdef __clang__
#define SHUFFLE(a, b, f, s) __builtin_shufflevector(a, b, EACH_LANE(f, s))
#else
#define SHUFFLE(a, b, f, s) __builtin_shuffle(a, b, (Words){EACH_LANE(f, s)})
#endif

enum {
    PASS_LEVELS = LANES == 8 ? 3 : 2, /* as many as the registers hold */
    MIN_BLOCKS = 4,
    MAX_BLOCKS = 7,
    BLOCK_COUNTS = MAX_BLOCKS - MIN_BLOCKS + 1,
    LOST_BITS = 12, /* beyond two digits, in the columns that are left out */
};

/* Adding it leaves a double's nearest whole number in the lowest bits. */
static const double ROUNDER = 0x1.8p52;
static const uint64_t ROUNDER_BITS = UINT64_C(0x4338) << 48;

typedef double Reals __attribute__((vector_size(8 * LANES)));
typedef uint64_t Words __attribute__((vector_size(8 * LANES), may_alias));

typedef struct {
    Reals re, im;
} Vector;

/* The square, fourth and eighth roots of r, for LANES nodes. */
typedef struct {
    Vector roots[PASS_LEVELS];
} Twiddles;

typedef struct {
    Twiddles *twiddles;
    int vectors; /* in the longest block that they serve */
    Complex unity[MAX_BLOCKS];
} Plan;

typedef struct {
    Workspace common;
    Vector *data;
    Plan plans[BLOCK_COUNTS];
} Fft;

typedef struct {
    int blocks, vectors; /* in each */
} Size;

static Size size_for(long bits, int width)
{
    long digits = (bits + LOST_BITS + width - 1) / width + 2;
    long needed = (2 * digits + LANES - 1) / LANES;
    int vectors = LANES;
    while ((long)MAX_BLOCKS * vectors < needed)
        vectors *= 2;
    return (Size){int_max((int)((needed + vectors - 1) / vectors), MIN_BLOCKS), vectors};
}

/* Rounding errors grow as 4^width sqrt(digits). This keeps them near 0.02. */
static int width_for(long bits)
{
    int width = 21;
    for (long digits = 2048; digits * width < bits; digits *= 16)
        width--;
    return width;
}

static Workspace *open_fft(long bits)
{
    Radix format = {.width = width_for(bits), .balanced = true};
    Size size = size_for(bits, format.width);
    size_t vectors = (size_t)size.blocks * (size_t)size.vectors, table = 2 * vectors / LANES;
    void *arrays = NULL;
    Fft *own = workspace_allocate(
        sizeof *own, 2 * vectors * sizeof(Vector) + BLOCK_COUNTS * table * sizeof(Twiddles),
        &arrays);
    if (!own)
        return NULL;
    own->data = arrays;
    int64_t *digits = (int64_t *)(own->data + vectors);
    size_t count = vectors * LANES / 2;
    own->common.z = (RadixPoint){digits, digits + count, (int)count, format};
    own->common.c = (RadixPoint){digits + 2 * count, digits + 3 * count, (int)count, format};
    for (size_t plan = 0; plan < BLOCK_COUNTS; plan++)
        own->plans[plan].twiddles = (Twiddles *)(own->data + 2 * vectors) + plan * table;
    return &own->common;
}

static void fill_twiddles(Twiddles *twiddles, int blocks, int vectors)
{
    for (int node = blocks; node < 2 * blocks * vectors; node++) {
        int root = node, depth = 0, reversed = 0;
        for (; root >= 2 * blocks; root /= 2, depth++)
            reversed = 2 * reversed + root % 2;
        double angle = 2 * PI * (root - blocks + reversed * blocks) / (blocks << depth);
        for (int level = 0; level < PASS_LEVELS; level++) {
            angle /= 2;
            twiddles[node / LANES].roots[level].re[node % LANES] = cos(angle);
            twiddles[node / LANES].roots[level].im[node % LANES] = sin(angle);
        }
    }
}

static const Plan *plan_for(Fft *own, Size size)
{
    Plan *plan = &own->plans[size.blocks - MIN_BLOCKS];
    if (plan->vectors < size.vectors) {
        plan->vectors = size.vectors;
        fill_twiddles(plan->twiddles, size.blocks, size.vectors);
        for (int block = 0; block < size.blocks; block++) {
            double angle = 2 * PI * block / size.blocks;
            plan->unity[block] = complex_make(cos(angle), sin(angle));
        }
    }
    return plan;
}

#define SAME(lane, x) (x)

INLINE Vector broadcast(double re, double im)
{
    return (Vector){{EACH_LANE(SAME, re)}, {EACH_LANE(SAME, im)}};
}

/* a + w b */
INLINE Vector add_product(Vector a, Vector w, Vector b)
{
    return (Vector){a.re + w.re * b.re - w.im * b.im, a.im + w.re * b.im + w.im * b.re};
}

/* a + conj(w) b */
INLINE Vector add_conjugate_product(Vector a, Vector w, Vector b)
{
    return (Vector){a.re + w.re * b.re + w.im * b.im, a.im + w.re * b.im - w.im * b.re};
}

INLINE Twiddles twiddles_of(const Twiddles *table, unsigned node)
{
    Twiddles own;
    UNROLLED
    for (int level = 0; level < PASS_LEVELS; level++) {
        const Vector *root = &table[node / LANES].roots[level];
        own.roots[level] = broadcast(root->re[node % LANES], root->im[node % LANES]);
    }
    return own;
}

/* Of a node's descendant, the index-th at this level. */
INLINE Vector twiddle(const Twiddles *twiddles, int level, int index)
{
    const double root_half = 0.70710678118654752440;
    Vector w = twiddles->roots[level];
    if (index & 2)
        w = (Vector){(w.re - w.im) * root_half, (w.re + w.im) * root_half};
    return index & 1 ? (Vector){-w.im, w.re} : w;
}

/* Splits 2^levels vectors, in registers, into as many nodes. */
INLINE void split(Vector *v, int levels, const Twiddles *twiddles)
{
    UNROLLED
    for (int level = 0; level < levels; level++) {
        int half = 1 << (levels - 1 - level);
        UNROLLED
        for (int low = 0; low < 1 << levels; low++) {
            if (low & half)
                continue;
            Vector a = v[low];
            v[low] = add_product(a, twiddle(twiddles, level, low / (2 * half)), v[low + half]);
            v[low + half] = (Vector){2 * a.re - v[low].re, 2 * a.im - v[low].im};
        }
    }
}

/* Undoes that, but for a factor of 2^levels. */
INLINE void join(Vector *v, int levels, const Twiddles *twiddles)
{
    UNROLLED
    for (int level = levels - 1; level >= 0; level--) {
        int half = 1 << (levels - 1 - level);
        UNROLLED
        for (int low = 0; low < 1 << levels; low++) {
            if (low & half)
                continue;
            Vector a = v[low], b = v[low + half], w = twiddle(twiddles, level, low / (2 * half));
            Vector d = {a.re - b.re, a.im - b.im};
            v[low] = (Vector){a.re + b.re, a.im + b.im};
            v[low + half] = (Vector){w.re * d.re + w.im * d.im, w.re * d.im - w.im * d.re};
        }
    }
}

#define LOWER(lane, s) ((lane) & (s) ? LANES + (lane) - (s) : (lane))
#define UPPER(lane, s) ((lane) & (s) ? LANES + (lane) : (lane) + (s) % LANES)

/* Swaps the lanes of `a` that have this bit with those of `b` that have not. */
/* NOLINTNEXTLINE(readability-function-cognitive-complexity): the lanes must be constants */
INLINE void exchange(Reals *a, Reals *b, int bit)
{
    Reals x = *a, y = *b;
    *a = bit == 1   ? SHUFFLE(x, y, LOWER, 1)
         : bit == 2 ? SHUFFLE(x, y, LOWER, 2)
                    : SHUFFLE(x, y, LOWER, 4);
    *b = bit == 1   ? SHUFFLE(x, y, UPPER, 1)
         : bit == 2 ? SHUFFLE(x, y, UPPER, 2)
                    : SHUFFLE(x, y, UPPER, 4);
}

INLINE void transpose(Vector *v)
{
    UNROLLED
    for (int level = 0; level < LANE_LEVELS; level++) {
        int bit = 1 << level;
        UNROLLED
        for (int low = 0; low < LANES; low++) {
            if (low & bit)
                continue;
            exchange(&v[low].re, &v[low + bit].re, bit);
            exchange(&v[low].im, &v[low + bit].im, bit);
        }
    }
}

/* Squares a node of LANES vectors. Its last splits are within vectors, so it is transposed. */
INLINE void square_leaf(Vector *data, const Twiddles *table, unsigned node)
{
    Vector v[LANES];
    UNROLLED
    for (int index = 0; index < LANES; index++)
        v[index] = data[index];
    Twiddles own = twiddles_of(table, node);
    split(v, LANE_LEVELS, &own);
    transpose(v);
    split(v, LANE_LEVELS, &table[node]);
    UNROLLED
    for (int index = 0; index < LANES; index++) {
        Reals re = v[index].re, im = v[index].im;
        v[index] = (Vector){re * re - im * im, 2 * re * im};
    }
    join(v, LANE_LEVELS, &table[node]);
    transpose(v);
    join(v, LANE_LEVELS, &own);
    UNROLLED
    for (int index = 0; index < LANES; index++)
        data[index] = v[index];
}

INLINE void pass(Vector *data, size_t stride, int levels, const Twiddles *twiddles, bool back)
{
    for (Vector *first = data; first < data + stride; first++) {
        Vector v[1 << PASS_LEVELS];
        UNROLLED
        for (size_t index = 0; index < 1U << levels; index++)
            v[index] = first[index * stride];
        if (back)
            join(v, levels, twiddles);
        else
            split(v, levels, twiddles);
        UNROLLED
        for (size_t index = 0; index < 1U << levels; index++)
            first[index * stride] = v[index];
    }
}

static void square_nodes(Vector *data, size_t vectors, const Twiddles *table, unsigned first,
                         unsigned count);

/* NOLINTNEXTLINE(misc-no-recursion): going deep first keeps the work in the cache */
INLINE void square_node(Vector *data, size_t vectors, const Twiddles *table, unsigned node,
                        int levels)
{
    Twiddles own = twiddles_of(table, node);
    pass(data, vectors >> levels, levels, &own, false);
    square_nodes(data, vectors >> levels, table, node << levels, 1U << levels);
    own = twiddles_of(table, node);
    pass(data, vectors >> levels, levels, &own, true);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void square_nodes(Vector *data, size_t vectors, const Twiddles *table, unsigned first,
                         unsigned count)
{
    int levels = __builtin_ctzll(vectors / LANES);
    for (unsigned node = first; node < first + count; node++, data += vectors) {
        if (levels == 0)
            square_leaf(data, table, node);
        else if (levels == 1)
            square_node(data, vectors, table, node, 1);
        else if (levels % PASS_LEVELS != 0)
            square_node(data, vectors, table, node, 2);
        else
            square_node(data, vectors, table, node, PASS_LEVELS);
    }
}

INLINE Reals reals_at(const int64_t *digits, int vector)
{
    return (Reals)(((const Words *)digits)[vector] + ROUNDER_BITS) - ROUNDER;
}

/* Forms one vector of each block. Only `terms` of the blocks hold digits. */
INLINE void split_digits(Vector *data, const RadixPoint *z, const Plan *plan, Size size, int terms,
                         int vector)
{
    Vector digits[MAX_BLOCKS];
    UNROLLED
    for (int term = 0; term < terms; term++)
        digits[term] = (Vector){reals_at(z->re, term * size.vectors + vector),
                                reals_at(z->im, term * size.vectors + vector)};
    UNROLLED
    for (int block = 0; block < size.blocks; block++) {
        Vector sum = digits[0];
        UNROLLED
        for (int term = 1; term < terms; term++) {
            Complex w = plan->unity[term * block % size.blocks];
            sum = block == 0 ? (Vector){sum.re + digits[term].re, sum.im + digits[term].im}
                             : add_product(sum, broadcast(w.re, w.im), digits[term]);
        }
        data[block * size.vectors + vector] = sum;
    }
}

INLINE Reals round_column(Reals column, double scale, Words *doubtful)
{
    Reals rounded = column * scale + ROUNDER;
    Reals miss = column * scale - (rounded - ROUNDER);
    /* The last bit of 2^49 is worth 1/8. */
    *doubtful |= (Words)(miss * miss + 0x1p49);
    return rounded;
}

/* Forms the upper columns, each with ROUNDER added. */
INLINE void join_columns(Vector *data, const Plan *plan, Size size, int terms, int vector,
                         Complex scale, Words *doubtful)
{
    Vector blocks[MAX_BLOCKS];
    UNROLLED
    for (int block = 0; block < size.blocks; block++)
        blocks[block] = data[block * size.vectors + vector];
    UNROLLED
    for (int term = 0; term < terms; term++) {
        Vector sum = blocks[0];
        UNROLLED
        for (int block = 1; block < size.blocks; block++) {
            Complex w = plan->unity[term * block % size.blocks];
            sum = term == 0 ? (Vector){sum.re + blocks[block].re, sum.im + blocks[block].im}
                            : add_conjugate_product(sum, broadcast(w.re, w.im), blocks[block]);
        }
        data[term * size.vectors + vector] = (Vector){round_column(sum.re, scale.re, doubtful),
                                                      round_column(sum.im, scale.im, doubtful)};
    }
}

/* Returns whether every column came within 1/4 of a whole number. Digits that repeat, such as those
 * of 1/10, can make the columns too large for that. */
INLINE bool square(Fft *own, const Plan *plan, Size size)
{
    Vector *data = own->data;
    int half = size.vectors / 2;
    for (int vector = 0; vector < half; vector++) {
        split_digits(data, &own->common.z, plan, size, (size.blocks + 1) / 2, vector);
        split_digits(data, &own->common.z, plan, size, size.blocks / 2, half + vector);
    }
    square_nodes(data, (size_t)size.vectors, plan->twiddles, (unsigned)size.blocks,
                 (unsigned)size.blocks);
    double share = 1.0 / (size.blocks * size.vectors * LANES);
    Complex scale = complex_make(share, share);
    Words doubtful = {0};
    for (int vector = 0; vector < half; vector++) {
        join_columns(data, plan, size, (size.blocks + 1) / 2, vector, scale, &doubtful);
        join_columns(data, plan, size, size.blocks / 2, half + vector, scale, &doubtful);
    }
    uint64_t any = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        any |= doubtful[lane];
    return any == scalar_to_bits(0x1p49);
}

#define NEXT(lane, s) ((lane) + (s))

/* `carries` are those of the vector after this one, and become its own. */
INLINE Words carry_once(Words columns, Words *carries, int width)
{
    Words after = *carries;
    *carries = columns >> width;
    return (columns & ((UINT64_C(1) << width) - 1)) + SHUFFLE(*carries, after, NEXT, 1);
}

/* ROUNDER keeps the columns positive, so that plain shifts serve. What is left of it comes off at
 * the end. */
static void add_c_and_carry(Fft *own, int vectors)
{
    RadixPoint z = own->common.z, c = own->common.c;
    const Vector *data = own->data;
    int width = z.format.width;
    uint64_t half = UINT64_C(1) << (width - 1);
    uint64_t once = ROUNDER_BITS >> width, twice = once >> width;
    Words re[] = {{EACH_LANE(SAME, once)}, {EACH_LANE(SAME, twice)}}, im[] = {re[0], re[1]};
    for (int vector = vectors - 1; vector >= 0; vector--) {
        Words x = (Words)data[vector].re + ((const Words *)c.re)[vector] + half;
        Words y = (Words)data[vector].im + ((const Words *)c.im)[vector] + half;
        x = carry_once(carry_once(x, &re[0], width), &re[1], width);
        y = carry_once(carry_once(y, &im[0], width), &im[1], width);
        ((Words *)z.re)[vector] = x - (twice + half);
        ((Words *)z.im)[vector] = y - (twice + half);
    }
}

static bool step_fft(Workspace *workspace, long bits, LeadingPoint *z)
{
    Fft *own = (Fft *)workspace;
    Size size = size_for(bits, workspace->z.format.width);
    const Plan *plan = plan_for(own, size);
    bool sure = false;
    UNROLLED
    for (int blocks = MIN_BLOCKS; blocks <= MAX_BLOCKS; blocks++)
        if (size.blocks == blocks)
            sure = square(own, plan, (Size){blocks, size.vectors});
    if (!sure)
        return false;
    add_c_and_carry(own, size.blocks * size.vectors / 2);
    *z = radix_leading(&workspace->z);
    return true;
}

const CpuEngine FFT_ENGINE = {open_fft, step_fft};
