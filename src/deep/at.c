/* An AT drops a pixel's link to the reference, so its errors are relative to w, and not to the
 * pixel's small difference from the reference. Whether that is right depends on the size of the
 * view in the minibrot's own plane, that of c':
 *
 * - A view as wide as the minibrot loses nothing.
 * - A narrower one is a direct zoom into that plane, which fp64 allows for many octaves. Its pixels
 *   then need no more of the reference than a period or two, however long its orbit goes on.
 * - In a still narrower one, or a Julia set, it suits only pixels whose w is already near 1. */
#include "deep/at.h"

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

/* The periods that the centre's orbit would last, by the rules of trace.c. Returns 0 if it leaves
 * the minibrot while the view's pixels are still close together: BLA, which then takes over from 0,
 * could not tell them apart. */
static int periods_of_centre(Complex c, double radius)
{
    Complex added = complex_make(scalar_power_of_two((int)radius), 0);
    Complex w = c;
    Complex spread = added;
    double stretch = 1;
    int periods = 1;
    for (; periods < TRIAL_PERIODS && stretch > 0x1p-128; periods++) {
        if (complex_norm(spread) >= complex_norm(w))
            break;
        if (complex_norm(w) > 16)
            return complex_norm(spread) >= 1 ? periods : 0;
        stretch *= 4 * complex_norm(w);
        spread = complex_fma(complex_scale(w, 2), spread, added);
        w = quadratic_step(w, c);
    }
    return periods;
}

/* Ends the orbit after two periods, if this AT serves a narrow view. */
static void try_narrow_view(AtFinder *finder, const At *at, ComplexExp end, double radius,
                            double bound)
{
    if (radius < NARROW_RADIUS || bound < -radius)
        return;
    int periods = periods_of_centre(complex_from(at->c), radius);
    i64 steps = int_min(periods, MAX_IMPLIED_PERIODS) * at->period;
    if (periods <= 2 || !reference_spec_takes_fp64(&finder->reference->spec, steps))
        return;
    finder->last_step = 2 * at->period;
    finder->implied_steps = steps;
    finder->returned = end;
}

static bool add_at(AtFinder *finder, const Segment *prefix, ComplexExp end, Error *error)
{
    Reference *reference = finder->reference;
    bool julia = reference->spec.view.julia;
    /* The step from 0 gives z^2 + delta_c, which the prefix then takes. */
    ComplexExp a = prefix->a.straight;
    ComplexExp b = floatexp_normal(floatexp_multiply(a, floatexp_add(a, prefix->b.straight)));
    ComplexExp c = floatexp_multiply(a, end);
    double scale = floatexp_log2(a);
    double offset_radius = fmin(prefix->offset_radius, prefix->delta_radius - 1);
    double radius = julia ? -INFINITY : floatexp_log2(b) + reference->spec.radius_exponent;
    double bound =
        fmin(2 * scale + prefix->delta_radius, julia ? INFINITY : floatexp_log2(b) + offset_radius);
    if (bound < MIN_BOUND || radius > MAX_RADIUS || floatexp_log2(c) > fmax(MAX_C, radius + 1))
        return true;
    At *at = array_extend(&reference->at_table, sizeof *at, 1);
    if (!at)
        return OUT_OF_MEMORY(error);
    *at = (At){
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
    if (radius < WIDE_RADIUS)
        try_narrow_view(finder, at, end, radius, bound);
    return true;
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
