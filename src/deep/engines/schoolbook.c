/* Short products by columns (Comba), for any processor. A square needs only half its partial
 * products, so x^2, y^2 and (x + y)^2 cost less than two products would. */
#include "deep/engines/cpu_engine.h"

enum {
    WIDTH = 60, /* so that 63 partial products fit a column */
    POINT = 53,
    LOST_BITS = 14, /* in the columns that are left out */
    MASK_SHIFT = 64 - WIDTH,
};

static const Radix FORMAT = {.width = WIDTH, .point = POINT};

/* Digit k + 1 of c has the unit of column k. */
static const Radix C_FORMAT = {.width = WIDTH, .point = 2 * POINT - WIDTH};

typedef struct {
    Workspace common;
    int64_t *sum;
} Schoolbook;

static int digits_for(long bits)
{
    return (int)((bits + LOST_BITS + WIDTH - 1) / WIDTH);
}

static Workspace *open_schoolbook(long bits)
{
    int count = digits_for(bits);
    size_t stride = (size_t)count + 1;
    void *arrays = NULL;
    Schoolbook *own = workspace_allocate(sizeof *own, 5 * stride * sizeof(int64_t), &arrays);
    if (!own)
        return NULL;
    int64_t *digits = arrays;
    own->common.z = (RadixPoint){digits, digits + stride, count, FORMAT};
    own->common.c = (RadixPoint){digits + 2 * stride, digits + 3 * stride, count + 1, C_FORMAT};
    own->sum = digits + 4 * stride;
    return &own->common;
}

/* Sums wrap round, which does no harm: what is left of them fits. */
static u128 times(int64_t a, int64_t b)
{
    return (u128)((i128)a * b);
}

/* A digit takes the end of one column, and the start of the column after it. */
static int64_t straddle(i128 column, i128 after)
{
    uint64_t upper = (uint64_t)column << (64 - POINT);
    return (int64_t)((upper | (uint64_t)after << MASK_SHIFT >> POINT) >> MASK_SHIFT);
}

static int64_t first_digit(int64_t c, i128 column)
{
    return c * (1 << (WIDTH - POINT)) + (int64_t)(column >> POINT);
}

static bool step_schoolbook(Workspace *workspace, long bits, LeadingPoint *z)
{
    int count = digits_for(bits);
    int64_t *x = workspace->z.re, *y = workspace->z.im, *sum = ((Schoolbook *)workspace)->sum;
    const RadixPoint *c = &workspace->c;
    for (int index = 0; index < count; index++)
        sum[index] = x[index] + y[index];
    i128 re = 0, im = 0;
    for (int column = count - 1; column >= 0; column--) {
        u128 xx = 0, yy = 0, ss = 0;
        int low = 0, high = column;
        for (; low < high; low++, high--) {
            xx += times(x[low], x[high]);
            yy += times(y[low], y[high]);
            ss += times(sum[low], sum[high]);
        }
        u128 square = 2 * (xx - yy), product = 2 * (ss - xx - yy);
        if (low == high) {
            square += times(sum[low], x[low] - y[low]);
            product += times(2 * x[low], y[low]);
        }
        i128 next_re = (i128)square + (re >> WIDTH) + c->re[column + 1];
        i128 next_im = (i128)product + (im >> WIDTH) + c->im[column + 1];
        x[column + 1] = straddle(next_re, re);
        y[column + 1] = straddle(next_im, im);
        re = next_re;
        im = next_im;
    }
    x[0] = first_digit(c->re[0], re);
    y[0] = first_digit(c->im[0], im);
    *z = radix_leading_of_wide(&workspace->z, FORMAT);
    return true;
}

const CpuEngine SCHOOLBOOK_ENGINE = {open_schoolbook, step_schoolbook};
