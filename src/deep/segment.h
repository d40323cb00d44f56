/* Bilinear approximation (BLA, after Zhuoran and Claude Heiland-Allen). While |delta| < 2^-24 |Z|,
 * a step is linear: delta <- f'(Z) delta + delta_c. A run of such steps, a segment, is then one
 * multiplication, delta <- A delta + B delta_c. For a holomorphic formula, two more terms of the
 * series in delta keep that accuracy up to 2^-8 |Z|. */
#ifndef DEEP_SEGMENT_H
#define DEEP_SEGMENT_H

#include "deep/factor.h"
#include "deep/reference.h"
#include "deep/trace_spec.h"

/* Sizes are given as log2. */
enum {
    BLA_EPSILON = -24,                    /* the relative error that a segment may have */
    BLA_SERIES_EPSILON = BLA_EPSILON / 3, /* the |delta / Z| at which a cubic has that error */
    BLA_BLOCKED = 2 * FLOATEXP_ZERO,      /* the radius of a step that no BLA may take */
};

/* The map is A delta (1 + square t + cube t^2 + fourth t^3 + ...), where t = delta / 2^unit. */
typedef struct {
    Complex square, cube, fourth;
    int unit;
} Series;

/* The radii are log2 of the largest delta and delta_c for which all its steps are linear, and of
 * the largest delta that stays close enough to the reference for the series. */
typedef struct {
    Factor a[2][2], b[2]; /* to z and w: from z and w, and from c. Without a w, only the first. */
    Series series;
    ComplexExp cross; /* the first term that is left out in delta_c: A delta cross delta_c */
    double delta_radius, offset_radius, series_radius;
    i64 length;
} Segment;

Segment segment_empty(void);

/* The unit of a series whose terms are at most about 1. */
static inline int series_unit(double delta_radius)
{
    return (int)delta_radius - BLA_EPSILON;
}

/* Appends the steps of z^2 + c from each of these points. */
void segment_add_steps(Segment *segment, const ReferenceSpec *spec, const TracedPoint *points,
                       int count);

void segment_append(Segment *first, FormulaTraits traits, const Segment *second);

/* Where an orbit lingers, the small errors of many steps add up. These are the radii for which the
 * segment as a whole is linear in delta, and in delta_c. */
double segment_linear_radius(const Segment *segment);
double segment_offset_radius(const Segment *segment);

/* The table's entry, with its range's `end` and `shorter` left to the caller. There are
 * bla_entries of them. */
Bla64 segment_bla(const Segment *segment, FormulaTraits traits, int entry);

/* The largest exponent of a floatexp that is within 2^radius. */
int largest_exponent(double radius);

#endif
