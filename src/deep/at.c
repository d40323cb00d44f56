/* An AT drops a pixel's link to the reference, so its errors are relative to w, and not to the
 * pixel's small difference from the reference. Whether that is right depends on the size of the
 * view in the minibrot's own plane, that of c':
 *
 * - A view as wide as the minibrot loses nothing.
 * - A narrower one is a direct zoom into that plane, which fp64 allows for many octaves. Its pixels
 *   then need no more of the reference than a period or two, however long its orbit goes on.
 * - In a still narrower one, or a Julia set, it suits only pixels whose w is already near 1,
 *   and only if their orbits do not hang on the last bits of c'. */
#include "deep/at.h"

#include <float.h>
#include <math.h>

/* Sizes are given as log2. */
enum {
    MIN_BOUND = 4,    /* on the |w|^2 up to which a period is linear in z^2 */
    WIDE_RADIUS = -2, /* of the view, in c' */
    NARROW_RADIUS = -29,
    MAX_RADIUS = 20, /* past it, the minibrot is far smaller than a pixel */
    MAX_C = 2,
    MIN_W = -1,
    MAX_W = 1,
    TRIAL_PERIODS = 1 << 18,
    MAX_IMPLIED_PERIODS = 1 << 12,
};

AtFinder at_finder(Reference *reference)
{
    return (AtFinder){.reference = reference, .nearest = INFINITY};
}

static NumberPair pair_of(Complex z)
{
    return (NumberPair){{.f64 = z.re}, {.f64 = z.im}};
}

static Complex reciprocal(Complex z)
{
    return complex_scale(complex_conjugate(z), 1 / complex_norm(z));
}

typedef struct {
    int periods;
    bool escapes_together; /* while the view's pixels are still close to each other */
} Trial;

/* How the orbit of 0 under w^2 + c' ends, by the rules of trace.c, in a view of this radius. */
static Trial trial_orbit(Complex c, double radius, int max_periods)
{
    Complex added = complex_make(radius, 0);
    Complex w = c;
    Complex spread = added;
    double stretch = 1;
    int periods = 1;
    for (; periods < max_periods && stretch > 0x1p-128; periods++) {
        if (complex_norm(spread) >= complex_norm(w))
            break;
        if (complex_norm(w) > 16)
            return (Trial){periods, complex_norm(spread) < 1};
        stretch *= 4 * complex_norm(w);
        spread = complex_fma(complex_scale(w, 2), spread, added);
        w = quadratic_step(w, c);
    }
    return (Trial){periods, false};
}

/* Ends the orbit after two periods, if this AT serves a narrow view. It does not if pixels leave it
 * close together: BLA, which then takes over from 0, could not tell them apart. */
static bool serves_narrow_view(AtFinder *finder, const At *at, ComplexExp end, double radius,
                               double bound)
{
    if (radius < NARROW_RADIUS || bound < -radius)
        return false;
    Trial trial = trial_orbit(complex_from(at->c), scalar_power_of_two((int)radius), TRIAL_PERIODS);
    i64 steps = int_min(trial.periods, MAX_IMPLIED_PERIODS) * at->period;
    if (trial.periods <= 2 || trial.escapes_together ||
        !reference_spec_takes_fp64(&finder->reference->spec, steps))
        return false;
    finder->last_step = 2 * at->period;
    finder->implied_steps = steps;
    finder->returned = end;
    return true;
}

/* An error e in c' changes the time through a parabolic gate of N steps by about e N^3, and the
 * critical orbit takes any gate that there is. The error is that of the terms which the AT leaves
 * out, or of the product A. */
static bool tolerates_error(const At *at, double bound)
{
    const int margin = 8;
    double right_bits = fmin(22 + bound, DBL_MANT_DIG - scalar_exponent((double)at->period));
    int max_periods = 1 << (int)(fmax(right_bits - margin, 0) / 3);
    return trial_orbit(complex_from(at->c), 0, max_periods).periods < max_periods;
}

static bool add_at(AtFinder *finder, const Segment *prefix, ComplexExp end, Error *error)
{
    Reference *reference = finder->reference;
    bool julia = reference->spec.view.julia;
    /* The step from 0 gives z^2 + delta_c, which the prefix then takes. */
    ComplexExp a = prefix->a[0][0].straight;
    ComplexExp b = floatexp_normal(floatexp_multiply(a, floatexp_add(a, prefix->b[0].straight)));
    ComplexExp c = floatexp_multiply(a, end);
    double scale = floatexp_log2(a);
    double delta_radius = segment_linear_radius(prefix);
    double offset_radius = fmin(segment_offset_radius(prefix), delta_radius - 1);
    double radius = julia ? -INFINITY : floatexp_log2(b) + reference->spec.radius_exponent;
    double bound =
        fmin(2 * scale + delta_radius, julia ? INFINITY : floatexp_log2(b) + offset_radius);
    if (prefix->length == 0 || bound < MIN_BOUND || radius > MAX_RADIUS ||
        floatexp_log2(c) > fmax(MAX_C, radius + 1))
        return true;
    At at = {
        .period = prefix->length + 1,
        .a = pair_of(a.mantissa),
        .inverse_a = pair_of(reciprocal(a.mantissa)),
        .b = pair_of(b.mantissa),
        .c = pair_of(floatexp_in_units(c, 0)),
        .a_exponent = a.exponent,
        .b_exponent = b.exponent,
        .min_exponent = radius >= WIDE_RADIUS ? FLOATEXP_ZERO : (int)floor(MIN_W - scale),
        .max_exponent = (int)floor(MAX_W - scale),
        .offset_exponent = largest_exponent(offset_radius),
    };
    if (radius < WIDE_RADIUS && !serves_narrow_view(finder, &at, end, radius, bound) &&
        !tolerates_error(&at, bound))
        return true;
    At *entry = array_extend(&reference->at_table, sizeof *entry, 1);
    if (entry)
        *entry = at;
    return entry || OUT_OF_MEMORY(error);
}

/* A minibrot's period ends far nearer to 0 than any step before it, or where the orbit does. */
bool at_visit_cut(AtFinder *finder, const BlaBuilder *table, ComplexExp z, bool last, Error *error)
{
    double size = floatexp_log2(z);
    if ((size > finder->nearest - 1 && !last) || finder->last_step > 0)
        return true;
    finder->nearest = size;
    Segment prefix = bla_prefix(table);
    return add_at(finder, &prefix, z, error);
}

/* A is a product of as many rounded factors as the period has steps, so A Z is too rough a c' for a
 * narrow view. The second period gives it to the last bit: c'^2 + c' = A Z(2 periods). */
void at_end_orbit(AtFinder *finder, ComplexExp z)
{
    Array *table = &finder->reference->at_table;
    At *at = (At *)table->items + table->count - 1;
    ComplexExp inverse =
        floatexp_of(reciprocal(finder->returned.mantissa), -finder->returned.exponent);
    Complex ratio = floatexp_in_units(floatexp_multiply(z, inverse), 0);
    at->c = pair_of(complex_make(ratio.re - 1, ratio.im));
    at->min_exponent = FLOATEXP_ZERO;
}
