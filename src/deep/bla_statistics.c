#include "deep/bla_statistics.h"

#include "base/system.h"
#include "deep/bla.h"
#include "deep/floatexp.h"
#include "kernels/colour/statistics.h"

#include <limits.h>
#include <stdlib.h>

enum {
    STEPS_PER_LOOK_AT_CLOCK = 1 << 16,
};

/* A BLA whose points are being passed. They nest, so the innermost is the first to end. */
typedef struct {
    int entry;
    i64 first, end; /* by the walk's steps */
    double sums[STATISTIC_COUNT], fades[STATISTIC_COUNT];
} OpenBla;

struct BlaStatisticsWalk {
    StatisticsSpec spec;
    Complex c;
    int window, own_points; /* the second are left to the pixel */
    int point;
    i64 step;
    Statistics history;
    OpenBla open[MAX_BLA_LEVELS];
    int depth;
    BlaStatistics table[];
};

int statistics_window(const StatisticsSpec *spec)
{
    const double lifetimes = 16;
    if (spec->kinds & 1U << STATISTIC_LENGTH)
        return INT_MAX / 4;
    int window = 0;
    for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
        double fade = spec->fades[kind];
        if (spec->kinds >> kind & 1)
            window =
                int_max(window, (int)(lifetimes * (kind < STATISTIC_TRAP ? 1 / (1 - fade)
                                                                         : 2 * fade / (fade - 1))));
    }
    return window;
}

BlaStatisticsWalk *bla_statistics_begin(const Reference *reference, const SliceParams *slice)
{
    BlaStatisticsWalk *walk =
        calloc(1, sizeof *walk + (size_t)reference->bla_table.count * sizeof *walk->table);
    if (!walk)
        return NULL;
    walk->spec = slice->statistics;
    walk->c = reference->bits == 64 ? complex_from(slice->c)
                                    : complex_make(slice->c.re.f32, slice->c.im.f32);
    walk->window = statistics_window(&walk->spec);
    walk->own_points = walk->spec.kinds & STATISTICS_WITH_HISTORY ? 2 : 0;
    return walk;
}

void bla_statistics_end(BlaStatisticsWalk *walk)
{
    free(walk);
}

static Complex stored_pair(const Array *array, int bits, int index)
{
    if (bits == 64)
        return complex_load(array->items, index);
    OrbitPoint32 pair = ((const OrbitPoint32 *)array->items)[index];
    return complex_make(pair.re, pair.im);
}

static Complex stored_point(const Reference *reference, int index)
{
    if (reference->spec.family == FAMILY_QUADRATIC)
        return statistics_point(
            floatexp_of(stored_pair(&reference->points, reference->bits, index),
                        ((const OrbitInfo *)reference->info.items)[index].exponent));
    Complex mantissas = stored_pair(&reference->mantissas, reference->bits, index);
    ExponentPair exponents = ((const ExponentPair *)reference->exponents.items)[index];
    return statistics_point(floatexp_of_parts(real_exp_of(mantissas.re, exponents.re),
                                              real_exp_of(mantissas.im, exponents.im)));
}

static void open_blas(BlaStatisticsWalk *walk, const Reference *reference)
{
    int entry = ((const BlaIndex *)reference->bla_index.items)[walk->point].longest;
    while (entry > 0) {
        /* The two types begin alike. */
        const Bla32 *bla = (const Bla32 *)((const char *)reference->bla_table.items +
                                           (size_t)entry * (reference->bits == 64 ? sizeof(Bla64)
                                                                                  : sizeof(Bla32)));
        OpenBla *open = &walk->open[walk->depth++];
        *open = (OpenBla){entry, walk->step, .end = walk->step + bla->length};
        for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
            open->sums[kind] = kind < STATISTIC_TRAP ? 0 : MAX_TRAP;
            open->fades[kind] = 1;
        }
        entry = bla->range.shorter;
    }
}

static void put_point(float *to, Complex z)
{
    to[0] = (float)z.re;
    to[1] = (float)z.im;
}

static void close_bla(BlaStatisticsWalk *walk)
{
    const OpenBla *open = &walk->open[--walk->depth];
    BlaStatistics *row = &walk->table[open->entry];
    bool forgets = open->end - open->first > walk->window + walk->own_points;
    for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
        double forgotten = kind < STATISTIC_TRAP ? 0 : MAX_TRAP / MIN_TRAP;
        double fade = open->fades[kind];
        row->values[kind] = (float)open->sums[kind];
        row->fades[kind] =
            (float)(forgets || fade < MIN_TRAP || fade > MAX_TRAP / MIN_TRAP ? forgotten : fade);
    }
    put_point(row->last[0], walk->history.before_previous);
    put_point(row->last[1], walk->history.previous);
}

/* Only the last points of a BLA are added, since the earlier have faded by its end. */
static void pass_point(BlaStatisticsWalk *walk, Complex z)
{
    OpenBla *innermost = walk->open + walk->depth - 1;
    for (OpenBla *open = innermost; open >= walk->open && walk->step - open->first < 2; open--)
        put_point(walk->table[open->entry].first[walk->step - open->first], z);
    for (int kind = 0; kind < STATISTIC_COUNT && innermost->end - walk->step <= walk->window;
         kind++) {
        if (!(walk->spec.kinds >> kind & 1))
            continue;
        double term = statistic_term(&walk->history, &walk->spec, kind, z, walk->c);
        for (OpenBla *open = innermost;
             open >= walk->open && open->end - walk->step <= walk->window; open--) {
            if (walk->step - open->first < walk->own_points)
                continue;
            open->sums[kind] = statistic_join(kind, open->sums[kind], walk->spec.fades[kind], term);
            open->fades[kind] *= walk->spec.fades[kind];
        }
    }
    statistics_remember(&walk->history, z, true);
    walk->step++;
    while (walk->depth > 0 && walk->open[walk->depth - 1].end == walk->step)
        close_bla(walk);
}

const BlaStatistics *bla_statistics_advance(BlaStatisticsWalk *walk, const Reference *reference,
                                            double deadline)
{
    const OrbitInfo *info = reference->info.items;
    for (i64 next_look = walk->step + STEPS_PER_LOOK_AT_CLOCK;
         walk->point < reference->bla_index.count; walk->point++) {
        if (walk->step >= next_look && clock_now() > deadline)
            return NULL;
        next_look += walk->step >= next_look ? STEPS_PER_LOOK_AT_CLOCK : 0;
        open_blas(walk, reference);
        Complex z = stored_point(reference, walk->point);
        int gap = reference->spec.family == FAMILY_QUADRATIC ? info[walk->point].gap : 1;
        for (; gap > 0 && walk->depth > 0; gap--, z = quadratic_step(z, walk->c))
            pass_point(walk, z);
    }
    return walk->table;
}
