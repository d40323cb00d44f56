/* Rounding during iteration acts like a shift of the pixel. A few probe orbits measure that shift:
 * the rounding error that has built up, over the distance between neighbouring pixels' orbits. It
 * is far larger than the pixel spacing alone suggests where a Julia orbit passes close to 0. */
#include "render/plan.h"

#include "base/util.h"
#include "deep/extended.h"
#include "kernels/quadratic.h"

#include <math.h>
#include <stdlib.h>

enum {
    PROBE_SIDE = 3,
    PROBES = PROBE_SIDE * PROBE_SIDE,
    TELLING_PROBE = PROBES - 3, /* in rising order: one or two may be freaks */
    PROBE_STEPS = 2048,
    NARROW_EXPONENT = -5, /* of the height; above it, perturbation would gain nothing */
    SHALLOW_EXPONENT = -60,
};

static const double MOST_SHIFT = 1.0 / 256; /* pixels */

/* The square of the shift in pixels, for a unit roundoff of 1. A Julia orbit that neither spreads
 * nor collapses may be in a parabolic gate, which rounding can shut. One such is no freak, so it
 * raises `lingering`. */
static double probe(const View *view, Complex c, Complex point, double spacing, bool narrow,
                    double *lingering)
{
    const double collapsed = 1e-40;
    Complex step = complex_make(spacing, 0);
    Complex z = view->julia ? point : complex_zero();
    Complex apart = view->julia ? step : complex_zero();
    c = view->julia ? c : point;
    double error = complex_norm(z);
    double widest = spacing * spacing;
    double shift_at_widest = 0;
    for (int n = 0; n < PROBE_STEPS; n++) {
        apart = complex_fma(complex_add(z, z), apart, view->julia ? complex_zero() : step);
        error = 4 * complex_norm(z) * error + complex_norm(c);
        z = quadratic_step(z, c);
        double norm = complex_norm(apart);
        if (norm > 1 || complex_norm(z) > 16)
            return error / norm;
        if (norm < widest * collapsed)
            return shift_at_widest;
        if (norm >= widest) {
            widest = norm;
            shift_at_widest = error / norm;
        }
    }
    if (view->julia)
        *lingering = fmax(*lingering, error / complex_norm(apart));
    /* In a wide view, an orbit that has not spread by now is most likely inside the set. */
    return narrow ? error / complex_norm(apart) : shift_at_widest;
}

static Complex complex_of(const Point *point)
{
    return complex_make(decimal_to_double(&point->re), decimal_to_double(&point->im));
}

static double shift_per_roundoff(const Scene *scene, Length height)
{
    if (height.exponent < SHALLOW_EXPONENT)
        return INFINITY;
    double size = ldexp(height.mantissa, height.exponent);
    double spacing = size / scene->height;
    Complex center = complex_of(&scene->view.center);
    Complex c = complex_of(&scene->view.c);
    double shifts[PROBES];
    double lingering = 0;
    for (int row = 0; row < PROBE_SIDE; row++) {
        for (int column = 0; column < PROBE_SIDE; column++) {
            /* Off the axes and the centre, where orbits are special. */
            Complex offset = complex_make(column * 0.37 - 0.33, row * 0.35 - 0.38);
            shifts[row * PROBE_SIDE + column] =
                probe(&scene->view, c, complex_scale_add(offset, size, center), spacing,
                      height.exponent <= NARROW_EXPONENT, &lingering);
        }
    }
    qsort(shifts, PROBES, sizeof *shifts, compare_doubles);
    return fmax(sqrt(fmax(shifts[TELLING_PROBE], lingering)), 1 / spacing);
}

Plan plan_choose(const Scene *scene, bool fast_fp64)
{
    Length height = view_height(&scene->view);
    bool narrow = height.exponent <= NARROW_EXPONENT;
    double shift = shift_per_roundoff(scene, height);
    bool fits_fp32 = shift * 0x1p-24 <= MOST_SHIFT;
    bool fits_fp64 = shift * 0x1p-53 <= MOST_SHIFT;
    int bits = scene->precision;
    if (bits == AUTOMATIC)
        bits = fits_fp32 || (narrow && !fast_fp64) ? 32 : 64;
    return (Plan){bits, narrow && !(bits == 32 ? fits_fp32 : fits_fp64)};
}

const char *plan_name(Plan plan)
{
    static const char *const names[2][2] = {{"f32", "f32 perturbed"}, {"f64", "f64 perturbed"}};
    return names[plan.bits == 64][plan.perturbed];
}
