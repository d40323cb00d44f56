/* While |delta| < epsilon |Z|, a step is linear: delta <- 2 Z delta + delta_c, and any run of such
 * steps is one multiplication. The linear form fails first where |Z| is least. So runs are cut at
 * the points nearest to 0, and merged level by level across the others: a skip ends just where a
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

/* The steps from point `cut` + 1 to the next segment's cut. The radii are log2 of the largest
 * delta and delta_c for which all of them are linear. */
typedef struct {
    Wide a, b;
    double delta_radius, offset_radius;
    int cut;
    int length;
} Segment;

typedef struct {
    Reference *reference;
    OrbitPoint64 *points;
    int capacity;
    Segment *segments; /* NULL while the first level is being cut */
    int count;         /* of segments, or of points */
} Builder;

static double size_at(const Builder *builder, int point)
{
    return wide_log2(wide_from_point(builder->points[point]));
}

static Segment single_step(const Builder *builder, int point)
{
    Wide z = wide_from_point(builder->points[point]);
    Wide b = builder->reference->spec.view.julia ? wide_zero() : wide_make(1, 0, 0);
    return (Segment){wide_twice(z), b, EPSILON_EXPONENT + wide_log2(z), -WIDE_ZERO, point - 1, 1};
}

static Segment no_steps(int cut)
{
    return (Segment){wide_make(1, 0, 0), wide_zero(), -WIDE_ZERO, -WIDE_ZERO, cut, 0};
}

static void extend(Segment *first, const Segment *second)
{
    first->delta_radius = fmin(first->delta_radius, second->delta_radius - wide_log2(first->a));
    first->offset_radius = fmin(fmin(first->offset_radius, second->offset_radius),
                                second->delta_radius - wide_log2(first->b));
    first->a = wide_normal(wide_multiply(second->a, first->a));
    first->b = wide_fma(second->a, first->b, second->b);
    first->length += second->length;
}

/* A number in normal form is below 2^(exponent + 1.5). */
static int largest_exponent(double radius)
{
    return (int)floor(fmin(fmax(radius - 1, WIDE_ZERO), -WIDE_ZERO));
}

static bool publish(Builder *builder, const Segment *segment, Error *error)
{
    Reference *reference = builder->reference;
    OrbitPoint64 *start = &builder->points[segment->cut + 1];
    if (segment->length < LEAST_SKIP || start->link < 0)
        return true;
    if (reference->skip_count == builder->capacity) {
        builder->capacity *= 2;
        void *grown = realloc(reference->skips, (size_t)builder->capacity * sizeof(Skip64));
        if (!grown)
            return OUT_OF_MEMORY(error);
        reference->skips = grown;
    }
    SkipRange range = {largest_exponent(segment->delta_radius),
                       largest_exponent(segment->offset_radius), segment->length, start->link};
    ((Skip64 *)reference->skips)[reference->skip_count] = (Skip64){
        range,
        segment->a.mantissa.re,
        segment->a.mantissa.im,
        segment->b.mantissa.re,
        segment->b.mantissa.im,
        segment->a.exponent,
        segment->b.exponent,
    };
    start->link = reference->skip_count++;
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
            extend(&segment, &step);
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
            extend(&merged, &across);
            extend(&merged, &builder->segments[place]);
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
