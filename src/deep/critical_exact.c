#include "deep/critical_exact.h"

#include "base/util.h"

#include <float.h>

enum {
    ROUGH_BITS = 32, /* to which the point is found before its order is known */
    MAX_ORDER = 32,  /* of the derivative's zero */
    SPARE_BITS = 64,
    MAX_NEWTON_STEPS = 64, /* at one precision */
    GRID = 16,             /* points that are multiples of 1/this are tried as they are */
};

typedef struct {
    LongOrbit *orbit;
    int phase;
    mpfr_t slope[3][2]; /* df/dx at z, at z + h and at z + ih */
    mpfr_t step[2], determinant;
} Search;

/* log2 of the largest entry of the Jacobian. */
static double jacobian_size(const Search *search, long bits)
{
    const LongTape *run = long_orbit_evaluate(search->orbit, search->phase, bits);
    double size = FLOATEXP_ZERO;
    for (int entry = 0; entry < 4; entry++) {
        RealExp value = real_exp_of_long(long_tape_output(run, STATE_NUMBERS + entry));
        size = isfinite(value.mantissa) ? fmax(size, real_exp_log2(value)) : INFINITY;
    }
    return size;
}

/* Newton's step, with the second derivative from differences over 2^-(bits + 32). Returns log2 of
 * its length. */
static double find_step(Search *search, long bits, double order)
{
    long working = (long)((order + 1) * (double)bits) + 2L * SPARE_BITS;
    int spacing = (int)-bits - SPARE_BITS / 2;
    LongState *state = &search->orbit->state;
    for (int probe = 0; probe < 3; probe++) {
        ComplexExp offset = floatexp_make(probe == 1, probe == 2, spacing);
        long_state_add(state, LONG_Z, offset, working);
        const LongTape *run = long_orbit_evaluate(search->orbit, search->phase, working);
        for (int part = 0; part < 2; part++) {
            mpfr_ptr slope = search->slope[probe][part];
            mpfr_set_prec(slope, working);
            mpfr_set(slope, long_tape_output(run, STATE_NUMBERS + part), MPFR_RNDN);
            if (probe > 0)
                mpfr_sub(slope, slope, search->slope[0][part], MPFR_RNDN);
        }
        long_state_add(state, LONG_Z, floatexp_scale(offset, -1), working);
    }
    mpfr_t(*g)[2] = search->slope;
    if (mpfr_zero_p(g[0][0]) && mpfr_zero_p(g[0][1]))
        return -INFINITY;
    mpfr_set_prec(search->determinant, bits + SPARE_BITS);
    mpfr_fmms(search->determinant, g[1][0], g[2][1], g[2][0], g[1][1], MPFR_RNDN);
    RealExp parts[2];
    for (int part = 0; part < 2; part++) {
        mpfr_ptr step = search->step[part];
        mpfr_set_prec(step, bits + SPARE_BITS);
        mpfr_fmms(step, g[0][part], g[2 - part][!part], g[0][!part], g[2 - part][part], MPFR_RNDN);
        mpfr_div(step, step, search->determinant, MPFR_RNDN);
        mpfr_mul_2si(step, step, spacing, MPFR_RNDN);
        parts[part] = real_exp_of_long(step);
    }
    bool finite = isfinite(parts[0].mantissa + parts[1].mantissa);
    return finite ? floatexp_log2(floatexp_of_parts(parts[0], parts[1])) : NAN;
}

static void take_step(Search *search, double times)
{
    for (int part = 0; part < 2; part++) {
        mpfr_ptr z = search->orbit->state.numbers[LONG_Z + part];
        mpfr_mul_d(search->step[part], search->step[part], times, MPFR_RNDN);
        mpfr_sub(z, z, search->step[part], MPFR_RNDN);
    }
}

/* At a zero of order k, each plain step goes 1/k of the way. So two of them tell k. */
static bool converge(Search *search, long bits, double order)
{
    double first = NAN;
    for (int round = 0; round < MAX_NEWTON_STEPS; round++) {
        double length = find_step(search, bits, order > 0 ? order : MAX_ORDER);
        if (!(length < 0) || length == -INFINITY)
            return length < 0;
        double guess =
            round % 2 ? clamp(floor(1 / (1 - exp2(length - first)) + 0.5), 1, MAX_ORDER) : 1;
        take_step(search, order > 0 ? order : guess);
        if (length < (double)-bits)
            return true;
        first = length;
    }
    return false;
}

/* From how the derivative grows beside the point. */
static double order_of_zero(const Search *search)
{
    const int octaves = 8;
    const long bits = (long)MAX_ORDER * ROUGH_BITS;
    double sizes[2];
    for (int probe = 0; probe < 2; probe++) {
        ComplexExp offset = floatexp_make(0.75, 0.5, -octaves * (2 + probe));
        long_state_add(&search->orbit->state, LONG_Z, offset, bits);
        sizes[probe] = jacobian_size(search, bits);
        long_state_add(&search->orbit->state, LONG_Z, floatexp_scale(offset, -1), bits);
    }
    double order = round((sizes[0] - sizes[1]) / octaves * 4) / 4;
    return order > 0 && order <= 64 * MAX_ORDER ? order : 0;
}

/* Tries the nearest point of the grid. A branch point, such as that of z^2.5, is found only so. */
static bool snap_to_grid(Search *search)
{
    LongState *state = &search->orbit->state, *kept = &search->orbit->next;
    long_state_copy(kept, state);
    Complex z = floatexp_plain(long_state_value(state, LONG_Z));
    for (int grid = 1; grid <= GRID; grid *= GRID) {
        Complex near = {round(z.re * grid) / grid, round(z.im * grid) / grid};
        mpfr_set_d(state->numbers[LONG_Z], near.re, MPFR_RNDN);
        mpfr_set_d(state->numbers[LONG_Z + 1], near.im, MPFR_RNDN);
        if (complex_norm(complex_subtract(near, z)) < 1.0 / GRID &&
            jacobian_size(search, 2L * SPARE_BITS) <= FLOATEXP_ZERO)
            return true;
    }
    long_state_copy(state, kept);
    return false;
}

static double polish(Search *search, long bits)
{
    if (snap_to_grid(search))
        return order_of_zero(search);
    double order = converge(search, ROUGH_BITS, 0) ? order_of_zero(search) : 0;
    for (long reached = ROUGH_BITS; order > 0 && reached < bits;) {
        reached = (long)i64_min(2 * reached, bits);
        order = converge(search, reached, fmin(order, MAX_ORDER)) ? order : 0;
    }
    return order;
}

double critical_point_polish(LongOrbit *orbit, int phase, long bits)
{
    Search search = {.orbit = orbit, .phase = phase};
    mpfr_inits(search.slope[0][0], search.slope[0][1], search.slope[1][0], search.slope[1][1],
               search.slope[2][0], search.slope[2][1], search.step[0], search.step[1],
               search.determinant, NULL);
    double order = polish(&search, bits);
    mpfr_clears(search.slope[0][0], search.slope[0][1], search.slope[1][0], search.slope[1][1],
                search.slope[2][0], search.slope[2][1], search.step[0], search.step[1],
                search.determinant, NULL);
    return order > 0 ? order + 1 : 0;
}
