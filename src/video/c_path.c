#include "video/c_path.h"

#include "base/util.h"

#include <complex.h>
#include <float.h>

const char *const PATH_NAMES[] = {"auto", "straight", "edge", "loop", "space", NULL};

static double complex complex_of(const Point *point)
{
    return decimal_to_double(&point->re) + decimal_to_double(&point->im) * I;
}

/* Of the fixed point that attracts within the cardioid, on whose edge its modulus is 1. */
static double complex multiplier_of(double complex c)
{
    return 1 - csqrt(1 - 4 * c);
}

PathKind c_path_choose(PathKind kind, const View *from, const View *to)
{
    const double well_inside = 0.97, max_depth = 8;
    if (kind != PATH_AUTO)
        return kind;
    double complex first = complex_of(&from->c), last = complex_of(&to->c);
    bool crosses = cabs(multiplier_of((first + last) / 2)) < well_inside &&
                   fmin(cabs(multiplier_of(first)), cabs(multiplier_of(last))) > well_inside;
    return crosses && to->julia && view_is_quadratic(to) &&
                   fmax(view_depth(from), view_depth(to)) < max_depth
               ? PATH_EDGE
               : PATH_STRAIGHT;
}

/* The multiplier turns, and never through the cusp unless it goes all the way round. */
static double complex along_edge(double complex first, double complex last, double fraction)
{
    const double outside = 1.06, ramp = 0.125;
    double complex ends[] = {multiplier_of(first), multiplier_of(last)};
    double from = carg(-ends[0]), to = first == last ? from + 2 * PI : carg(-ends[1]);
    double size = cabs(ends[0]) + (cabs(ends[1]) - cabs(ends[0])) * fraction;
    size += (outside - size) * fmin(fmin(fraction, 1 - fraction) / ramp, 1);
    double complex multiplier = -size * cexp((from + (to - from) * fraction) * I);
    return multiplier / 2 - multiplier * multiplier / 4;
}

/* To so few digits that every platform's functions give the same. */
static void set_constant(Point *c, double complex value)
{
    const long last_place = -9;
    MPFR_DECL_INIT(part, DBL_MANT_DIG);
    mpfr_set_d(part, creal(value), MPFR_RNDN);
    decimal_from_mpfr(&c->re, part, last_place);
    mpfr_set_d(part, cimag(value), MPFR_RNDN);
    decimal_from_mpfr(&c->im, part, last_place);
}

Offset c_path_wobble(double radians)
{
    const double radius = 0.008;
    return (Offset){radius * (1 - cos(radians)), radius * sin(radians)};
}

void c_path_apply(PathKind kind, const View *from, const View *to, double fraction, View *view)
{
    if (kind <= PATH_STRAIGHT || fraction <= 0 || fraction >= 1)
        return;
    if (kind != PATH_SPACE) {
        set_constant(&view->c, kind == PATH_EDGE
                                   ? along_edge(complex_of(&from->c), complex_of(&to->c), fraction)
                                   : complex_of(&view->c) * cexp(2 * PI * fraction * I));
        return;
    }
    View plane;
    view_init(&plane);
    view_of_parameter(&plane, view);
    point_copy(&plane.center, &view->c);
    view_point_at(&plane, c_path_wobble(2 * PI * fraction), &view->c);
    view_destroy(&plane);
}
