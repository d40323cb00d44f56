/* Rounding during iteration acts like a shift of the pixel. A few probe orbits measure that shift:
 * the rounding error that has built up, over the distance between neighbouring pixels' orbits. It
 * is far larger than the pixel spacing alone suggests where a Julia orbit passes close to 0. */
#include "render/plan.h"

#include "base/util.h"
#include "deep/extended.h"
#include "scene/circuit.h"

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
static const double VISIBLE_SHIFT = 1.0 / 4;

typedef struct {
    const View *view;
    Program program; /* of a typed formula */
    double spacing;
    bool narrow;
    double lingering; /* the largest shift of a Julia orbit that neither spreads nor collapses */
} Prober;

/* Advances z, and the distance to a neighbour whose c differs by `c_apart`. Returns the square of
 * the factor by which an error grows. */
static double probe_step(const Prober *prober, Complex *z, Complex *apart, Complex c,
                         double c_apart)
{
    int formula = prober->view->formula.code;
    if (formula == FORMULA_TYPED) {
        double numbers[] = {z->re, z->im, apart->re, apart->im, 1, 0};
        program_run(&prober->program, numbers, (double[]){c.re, c.im, c_apart, 0, 0, 0});
        *z = complex_make(numbers[0], numbers[1]);
        *apart = complex_make(numbers[2], numbers[3]);
        return complex_norm(complex_make(numbers[4], numbers[5]));
    }
    Complex growth = formula_slope(formula, *z, complex_make(1, 0), complex_zero());
    *apart = formula_slope(formula, *z, *apart, complex_make(c_apart, 0));
    *z = formula_step(formula, *z, c);
    return complex_norm(growth);
}

/* The square of the shift in pixels, for a unit roundoff of 1. */
static double probe(Prober *prober, Complex c, Complex point)
{
    const double collapsed = 1e-40;
    bool julia = prober->view->julia;
    Complex z = julia ? point : complex_zero();
    Complex apart = complex_make(julia ? prober->spacing : 0, 0);
    c = julia ? c : point;
    double error = complex_norm(z);
    double widest = prober->spacing * prober->spacing;
    double shift_at_widest = 0;
    for (int n = 0; n < PROBE_STEPS; n++) {
        error *= probe_step(prober, &z, &apart, c, julia ? 0 : prober->spacing);
        error += complex_norm(c);
        double norm = complex_norm(apart);
        if (!isfinite(error / norm))
            return shift_at_widest;
        if (norm > 1 || complex_norm(z) > 16)
            return error / norm;
        if (norm >= widest) {
            widest = norm;
            shift_at_widest = error / norm;
        }
    }
    /* Judged only now, because an orbit may spread again after a close pass by 0. */
    if (complex_norm(apart) < widest * collapsed)
        return shift_at_widest;
    /* It may be in a parabolic gate, which rounding can shut. One such orbit is no freak. */
    if (julia)
        prober->lingering = fmax(prober->lingering, error / complex_norm(apart));
    /* In a wide view, an orbit that has not spread by now is most likely inside the set. */
    return prober->narrow ? error / complex_norm(apart) : shift_at_widest;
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
    Prober prober = {&scene->view, .spacing = spacing,
                     .narrow = height.exponent <= NARROW_EXPONENT};
    if (scene->view.formula.code == FORMULA_TYPED)
        formula_program(&scene->view.formula, true, &prober.program);
    for (int row = 0; row < PROBE_SIDE; row++) {
        for (int column = 0; column < PROBE_SIDE; column++) {
            /* Off the axes and the centre, where orbits are special. */
            Complex offset = complex_make(column * 0.37 - 0.33, row * 0.35 - 0.38);
            shifts[row * PROBE_SIDE + column] =
                probe(&prober, c, complex_scale_add(offset, size, center));
        }
    }
    qsort(shifts, PROBES, sizeof *shifts, compare_doubles);
    return fmax(sqrt(fmax(shifts[TELLING_PROBE], prober.lingering)), 1 / spacing);
}

Plan plan_choose(const Scene *scene, const DeviceInfo *device)
{
    Length height = view_height(&scene->view);
    bool can_perturb = scene->view.formula.code != FORMULA_TYPED && !device->runs_own_kernel;
    bool narrow = height.exponent <= NARROW_EXPONENT;
    double shift = shift_per_roundoff(scene, height);
    bool fits_fp32 = shift * 0x1p-24 <= MOST_SHIFT;
    int bits = scene->precision;
    if (bits == AUTOMATIC)
        bits = fits_fp32 || !device->has_fp64 || (narrow && can_perturb && !device->fast_fp64) ? 32
                                                                                               : 64;
    shift *= bits == 32 ? 0x1p-24 : 0x1p-53;
    return (Plan){bits, can_perturb && narrow && shift > MOST_SHIFT,
                  !can_perturb && narrow && shift > VISIBLE_SHIFT};
}

const char *plan_warning(Plan plan)
{
    return !plan.exhausted ? NULL
           : plan.bits == 32
               ? "the zoom is past what f32 resolves; zoom out, or use f64"
               : "the zoom is past what f64 resolves; only built-in formulas go deeper";
}

const char *plan_name(Plan plan)
{
    static const char *const names[2][2] = {{"f32", "f32 perturbed"}, {"f64", "f64 perturbed"}};
    return names[plan.bits == 64][plan.perturbed];
}
