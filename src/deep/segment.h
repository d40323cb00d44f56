/* Bilinear approximation (BLA, after Zhuoran and Claude Heiland-Allen). While |delta| < epsilon
 * |Z|, a step is linear: delta <- f'(Z) delta + delta_c. A run of such steps, a segment, is then
 * one multiplication, delta <- A delta + B delta_c. */
#ifndef DEEP_SEGMENT_H
#define DEEP_SEGMENT_H

#include "deep/trace.h"

enum {
    EPSILON_EXPONENT = -24,
};

/* x -> straight x + mirrored conj(x). Only the tricorn and the ships have the second term. */
typedef struct {
    ComplexExp straight, mirrored;
} Factor;

typedef struct {
    Factor a, b;
    double delta_radius, offset_radius; /* log2 of the largest for which all its steps are linear */
    i64 length;
} Segment;

Segment segment_empty(void);

/* Appends the steps from each of these points. */
void segment_add_steps(Segment *segment, const View *view, const TracedPoint *points, int count);

void segment_append(Segment *first, const View *view, const Segment *second);

/* The largest exponent of a floatexp that is within 2^radius. */
int largest_exponent(double radius);

#endif
