/* While |delta| < epsilon |Z|, a step is linear: delta <- f'(Z) delta + delta_c, and any run of
 * such steps is one multiplication. The linear form fails first where |Z| is least. So runs are cut
 * at the points nearest to 0, and merged level by level across the others: a skip ends just where a
 * pixel needs a full step, and the longer skips follow the orbit's periods. */
#include "deep/skips.h"

#include "deep/extended.h"

#include <math.h>
#include <stdlib.h>

enum {
    EPSILON_EXPONENT = -24,
    LEAST_RUN = 8, /* points to a segment of the first level */
    MOST_RUN = 16,
    LEAST_MERGED = 2, /* segments to one of the next level */
    MOST_MERGED = 4,
    LEAST_SKIP = 4,
    LEAST_GATED_SKIP = 7, /* a shorter one is not worth leaving the native loop for */
};

/* x -> straight x + mirrored conj(x). Only the tricorn and the ships have the second term. */
typedef struct {
    Wide straight, mirrored;
} Factor;

/* The steps from point `cut` + 1 to the next segment's cut. The radii are log2 of the largest
 * delta and delta_c for which all of them are linear. */
typedef struct {
    Factor a, b;
    double delta_radius, offset_radius;
    int cut;
    int length;
} Segment;

typedef struct {
    Reference *reference;
    OrbitPoint64 *points;
    int formula;
    int capacity;
    Segment *segments; /* NULL while the first level is being cut */
    int count;         /* of segments, or of points */
} Builder;

static double size_at(const Builder *builder, int point)
{
    return wide_log2(wide_from_point(builder->points[point]));
}

static Factor factor_of(Wide value, bool mirrored)
{
    return mirrored ? (Factor){wide_zero(), wide_conjugate(value)} : (Factor){value, wide_zero()};
}

/* x -> outer(inner(x)) + added(x) */
static Factor compose(const Builder *builder, Factor outer, Factor inner, Factor added)
{
    if (built_in_mirrors(builder->formula)) {
        added.straight = wide_fma(outer.mirrored, wide_conjugate(inner.mirrored), added.straight);
        added.mirrored = wide_fma(outer.mirrored, wide_conjugate(inner.straight), added.mirrored);
        added.mirrored = wide_fma(outer.straight, inner.mirrored, added.mirrored);
    }
    added.straight = wide_fma(outer.straight, inner.straight, added.straight);
    return added;
}

/* log2 of a bound on how much it stretches. */
static double stretch_of(const Builder *builder, Factor factor)
{
    double straight = wide_log2(factor.straight);
    if (!built_in_mirrors(builder->formula))
        return straight;
    double mirrored = wide_log2(factor.mirrored);
    return fmax(straight, mirrored) + (fabs(straight - mirrored) < 4);
}

static Segment single_step(const Builder *builder, int point)
{
    const Reference *reference = builder->reference;
    int degree = built_in_degree(builder->formula);
    Wide z = wide_from_point(builder->points[point]);
    Wide fold = wide_zero();
    double radius = EPSILON_EXPONENT + wide_log2(z) - (degree - 1) / 2.0 + 0.5;
    if (built_in_folds(builder->formula)) {
        /* A pixel must not cross an axis. */
        fold = wide_from_point(builder->points[reference->orbit_end + 1 + point]);
        radius = fmin(radius, wide_log2(fold) - wide_log2(z) - 3);
    }
    Factor a = factor_of(wide_derivative(degree, z), step_mirrors(builder->formula, fold));
    Factor b = factor_of(reference->spec.view.julia ? wide_zero() : wide_make(1, 0, 0), false);
    return (Segment){a, b, radius, -WIDE_ZERO, point - 1, 1};
}

static Segment no_steps(int cut)
{
    return (Segment){factor_of(wide_make(1, 0, 0), false),
                     factor_of(wide_zero(), false),
                     -WIDE_ZERO,
                     -WIDE_ZERO,
                     cut,
                     0};
}

static void extend(const Builder *builder, Segment *first, const Segment *second)
{
    first->delta_radius =
        fmin(first->delta_radius, second->delta_radius - stretch_of(builder, first->a));
    first->offset_radius = fmin(fmin(first->offset_radius, second->offset_radius),
                                second->delta_radius - stretch_of(builder, first->b));
    first->a = compose(builder, second->a, first->a, factor_of(wide_zero(), false));
    first->b = compose(builder, second->a, first->b, second->b);
    first->length += second->length;
}

/* A number in normal form is below 2^(exponent + 1.5). */
static int largest_exponent(double radius)
{
    return (int)floor(fmin(fmax(radius - 1, WIDE_ZERO), -WIDE_ZERO));
}

static Skip64 skip_of(SkipRange range, Wide a, Wide b)
{
    return (Skip64){range,         a.mantissa.re, a.mantissa.im, b.mantissa.re,
                    b.mantissa.im, a.exponent,    b.exponent};
}

static bool publish(Builder *builder, const Segment *segment, Error *error)
{
    Reference *reference = builder->reference;
    OrbitPoint64 *start = &builder->points[segment->cut + 1];
    if (segment->length < LEAST_SKIP || start->link < 0)
        return true;
    if (reference->skip_count + 2 > builder->capacity) {
        builder->capacity *= 2;
        void *grown = realloc(reference->skips, (size_t)builder->capacity * sizeof(Skip64));
        if (!grown)
            return OUT_OF_MEMORY(error);
        reference->skips = grown;
    }
    SkipRange range = {largest_exponent(segment->delta_radius),
                       largest_exponent(segment->offset_radius), segment->length, start->link};
    Skip64 *skips = reference->skips;
    start->link = reference->skip_count;
    skips[reference->skip_count++] = skip_of(range, segment->a.straight, segment->b.straight);
    if (built_in_mirrors(builder->formula))
        skips[reference->skip_count++] = skip_of(range, segment->a.mirrored, segment->b.mirrored);
    if (segment->length >= LEAST_GATED_SKIP)
        start->gate = int_max(start->gate, 2 * range.delta_exponent + 2);
    return true;
}

static double cut_size(const Builder *builder, int place)
{
    return size_at(builder, builder->segments ? builder->segments[place].cut : place);
}

/* The cut after `from` that is nearest to 0, from `least` to `most` places on. An earlier one is
 * taken only if it is nearer than all of those and than `from`, so that no deep pass is lost. */
static int next_cut(const Builder *builder, int from, int least, int most)
{
    if (builder->count - from <= least)
        return builder->count;
    int best = int_min(from + most, builder->count - 1);
    double best_size = cut_size(builder, best);
    for (int place = best - 1; place > from; place--) {
        double size = cut_size(builder, place);
        if (size < best_size && (place >= from + least || size < cut_size(builder, from))) {
            best = place;
            best_size = size;
        }
    }
    return best;
}

static bool cut_points(Builder *builder, int first, int last, Error *error)
{
    /* A short segment is always followed by one of at least LEAST_RUN points. */
    Segment *segments = malloc(((size_t)(last - first) / (LEAST_RUN / 2) + 2) * sizeof *segments);
    if (!segments)
        return OUT_OF_MEMORY(error);
    int count = 0;
    bool good = true;
    builder->count = last;
    for (int cut = first; good && cut < last;) {
        int end = next_cut(builder, cut, LEAST_RUN, MOST_RUN);
        Segment segment = no_steps(cut);
        for (int point = cut + 1; point < end; point++) {
            Segment step = single_step(builder, point);
            extend(builder, &segment, &step);
        }
        segments[count++] = segment;
        good = publish(builder, &segment, error);
        cut = end;
    }
    builder->segments = segments;
    builder->count = count;
    return good;
}

static bool merge_level(Builder *builder, Error *error)
{
    int count = 0;
    for (int first = 0; first < builder->count;) {
        int end = next_cut(builder, first, LEAST_MERGED, MOST_MERGED);
        Segment merged = builder->segments[first];
        for (int place = first + 1; place < end; place++) {
            Segment across = single_step(builder, builder->segments[place].cut);
            extend(builder, &merged, &across);
            extend(builder, &merged, &builder->segments[place]);
        }
        if (end > first + 1 && !publish(builder, &merged, error))
            return false;
        builder->segments[count++] = merged;
        first = end;
    }
    builder->count = count;
    return true;
}

static bool build_tree(Builder *builder, int first, int last, Progress *progress, Error *error)
{
    bool good = cut_points(builder, first, last, error);
    while (good && builder->count > 1)
        good =
            progress_cancelled(progress) ? FAIL(error, "interrupted") : merge_level(builder, error);
    free(builder->segments);
    builder->segments = NULL;
    return good;
}

bool skips_compute(Reference *reference, Progress *progress, Error *error)
{
    Builder builder = {
        .reference = reference,
        .points = reference->points,
        .formula = reference->spec.view.formula.code,
        .capacity = 1024,
    };
    reference->skips = calloc((size_t)builder.capacity, sizeof(Skip64));
    reference->skip_count = 1;
    if (!reference->skips)
        return OUT_OF_MEMORY(error);
    return build_tree(&builder, 0, reference->critical_end, progress, error) &&
           (!reference->spec.view.julia ||
            build_tree(&builder, reference->orbit_start, reference->orbit_end, progress, error));
}
