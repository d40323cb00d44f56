/* The attracting cycle of an interior pixel: its period and multiplier, and the distance to the
 * edge of its component. Where an orbit comes nearer to its start than ever before, Newton's method
 * looks for a cycle of that length (after Claude Heiland-Allen).
 *
 * The search starts afresh, so its result does not depend on when a device found the pixel to be
 * interior. In SIMD, all lanes hold the same pixel. */
#ifndef KERNELS_ITERATE_CYCLE_H
#define KERNELS_ITERATE_CYCLE_H

#include "kernels/iterate/store.h"
#include "kernels/iterate/store_statistics.h"

#if FAMILY == FAMILY_FORMULA
#include "kernels/iterate/formula_step.h"
#else
#include "kernels/iterate/at.h"
#include "kernels/iterate/step.h"
#endif

#if WITH_DERIVATIVES

enum {
    MAX_CYCLE_PERIOD = 4096,
    MAX_NEWTON_STEPS = 16,
    JULIA_WARM_UP = 256, /* a Julia set's pixel does not start at the critical point */
};

/* The CPU's interpreter keeps FORM_DIRECT laid out for several vectors at once. */
#ifdef REAL_IS_VECTOR
#define FORM_OF_CYCLE FORM_UNCHECKED
#else
#define FORM_OF_CYCLE FORM_DIRECT
#endif

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it lives in registers */
typedef struct {
    const SliceParams *slice;
    const SliceBuffers *buffers;
    Complex c;
    int work; /* steps that are left */
} CycleSearch;

typedef struct {
    int period; /* 0 if none was found */
    Complex point, multiplier;
} Cycle;

/* Takes whole rounds of a hybrid's phases. The derivatives are by the first z. */
KERNEL_FN Orbit cycle_iterate(CycleSearch *search, Complex z, int steps)
{
    Orbit orbit = orbit_at(search->slice, z);
    Parameter parameter;
    orbit.z = z;
    parameter.c = search->c;
    UNROLL
    for (int derivative = 0; derivative < DERIVATIVES; derivative++) {
        orbit.derivatives[derivative] =
            complex_make(real_all((scalar)(1 - derivative)), real_all((scalar)derivative));
        parameter.derivatives[derivative] = complex_zero();
    }
    NO_UNROLL
    for (int step = 0, phase = 0; step < steps; step++) {
#if FAMILY == FAMILY_FORMULA
        formula_step(&orbit, &parameter, search->slice, search->buffers, FORM_OF_CYCLE, phase);
#else
        orbit_step(&orbit, &parameter);
#endif
        phase = next_phase(phase, traits_of(search->slice));
    }
    search->work -= steps;
    return orbit;
}

/* Of the matrix with these columns, the one of the larger modulus. */
KERNEL_FN Complex dominant_eigenvalue(Complex across, Complex up)
{
    real mean = (across.re + up.im) * real_all(0.5F);
    real half_gap = (across.re - up.im) * real_all(0.5F);
    real discriminant = real_fma(half_gap, half_gap, across.im * up.re);
    real root = real_sqrt(real_abs(discriminant));
    return complex_choose(real_is_negative(discriminant),
                          complex_make(mean, real_flip(root, across.im - up.re)),
                          complex_make(mean + real_flip(root, mean), real_all(0)));
}

/* Returns whether it has converged, which is when the multiplier has. */
KERNEL_FN bool cycle_refine(CycleSearch *search, Cycle *cycle)
{
    NO_UNROLL
    for (int step = 0; step < MAX_NEWTON_STEPS && search->work > 0; step++) {
        Orbit end = cycle_iterate(search, cycle->point, cycle->period);
        Complex across = end.derivatives[0];
        Complex up = DERIVATIVES == 2 ? end.derivatives[DERIVATIVES - 1]
                                      : complex_make(-across.im, across.re);
        Complex multiplier = dominant_eigenvalue(across, up);
        real change = complex_norm(complex_subtract(multiplier, cycle->multiplier));
        cycle->multiplier = multiplier;
        if (step > 0 &&
            mask_any(real_below(change, real_all(REAL_BITS == 32 ? 0x1p-18F : 0x1p-24F))))
            return true;
        if (step > 2 && mask_any(real_above_or_nan(complex_norm(multiplier), real_all(0x1p20F))))
            return false;
        Complex miss = complex_subtract(end.z, cycle->point);
        across.re -= real_all(1);
        up.im -= real_all(1);
        real inverse = real_all(1) / (across.re * up.im - across.im * up.re);
        cycle->point.re -= (up.im * miss.re - up.re * miss.im) * inverse;
        cycle->point.im -= (across.re * miss.im - across.im * miss.re) * inverse;
    }
    return false;
}

KERNEL_FN Cycle cycle_find(CycleSearch *search, Complex start)
{
    const int round = traits_of(search->slice).phases;
    Cycle cycle = {0, start, complex_zero()};
    Complex z = start;
    real nearest = real_all(scalar_from(search->slice->escape_norm));
    NO_UNROLL
    for (int n = round; n <= MAX_CYCLE_PERIOD && search->work > 0; n += round) {
        z = cycle_iterate(search, z, round).z;
        if (mask_any(norm_escapes(complex_norm(z), search->slice)))
            break;
        real gap = complex_norm(complex_subtract(z, start));
        if (!mask_any(real_below(gap, nearest)))
            continue;
        nearest = gap;
        cycle.period = n;
        cycle.point = z;
        if (cycle_refine(search, &cycle) &&
            mask_any(real_below(complex_norm(cycle.multiplier), real_all(1))))
            return cycle;
    }
    cycle.period = 0;
    cycle.multiplier = complex_zero();
    return cycle;
}

/* `pixel_step` is by how much c differs in the next pixel, and each step stands for `stride`. */
KERNEL_FN bool store_cycle_from(CycleSearch *search, int pixel, Complex start, Complex pixel_step,
                                float stride)
{
    Cycle cycle = cycle_find(search, start);
    Cycle next = cycle;
    search->c = complex_add(search->c, pixel_step);
    search->work += MAX_NEWTON_STEPS * cycle.period;
    float distance = 0;
    if (cycle.period > 0 && cycle_refine(search, &next)) {
        real estimate = (real_all(1) - complex_norm(cycle.multiplier)) /
                        complex_modulus(complex_subtract(next.multiplier, cycle.multiplier));
        distance = (float)real_lane(estimate, 0);
    }
    const SampleFormat *format = &search->slice->format;
    const SampleBuffers *samples = &search->buffers->samples;
    channel_store(format, samples, pixel, CHANNEL_PERIOD, (float)cycle.period * stride);
    channel_store(format, samples, pixel, CHANNEL_MULTIPLIER_RE,
                  (float)real_lane(cycle.multiplier.re, 0));
    channel_store(format, samples, pixel, CHANNEL_MULTIPLIER_IM,
                  (float)real_lane(cycle.multiplier.im, 0));
    channel_store(format, samples, pixel, CHANNEL_INTERIOR_DISTANCE, float_min(distance, 1e9F));
    return cycle.period > 0;
}

KERNEL_FN Complex point_of_pixel(const SliceParams *slice, int pixel)
{
    int row = pixel / slice->columns;
    return grid_point(slice, real_all((scalar)(pixel - row * slice->columns)),
                      real_all((scalar)row));
}

/* `unit` is that of the slice's grid. With a w, a cycle would have four unknowns, and is not looked
 * for. */
KERNEL_FN void store_cycle_of_point(const SliceParams *slice, const SliceBuffers *buffers,
                                    int pixel, Complex point, scalar unit)
{
    Orbit orbit = orbit_at(slice, point);
    Parameter parameter = parameter_at(slice, point);
    CycleSearch search = {slice, buffers, parameter.c, traits_of(slice).has_w ? 0 : MAX_CYCLE_WORK};
#if FAMILY == FAMILY_FORMULA
    if (formula_has_start(slice))
        formula_step(&orbit, &parameter, slice, buffers, FORM_START, PHASE_OF_START);
#endif
    if (slice->julia)
        orbit = cycle_iterate(&search, orbit.z, whole_rounds(JULIA_WARM_UP, traits_of(slice)));
    store_cycle_from(&search, pixel, orbit.z,
                     complex_scale(parameter.derivatives[0], real_all(unit)), 1);
}

KERNEL_FN void store_direct_cycle(const SliceParams *slice, const SliceBuffers *buffers, int pixel)
{
    if (statistics_wanted(slice, STATISTICS_OF_CYCLE))
        store_cycle_of_point(slice, buffers, pixel, point_of_pixel(slice, pixel), 1);
}

/* Each AT is tried as a plane of its own, the longest first, and then that of c itself. Where plain
 * numbers cannot tell the pixels apart there, they all take the reference's c. Only z^2 + c has
 * ATs. An unbounded formula may be perturbed in a wide view too, which plain numbers resolve. */
KERNEL_FN void store_perturbed_cycle(const SliceParams *slice, const SliceBuffers *buffers,
                                     int pixel)
{
    if (!statistics_wanted(slice, STATISTICS_OF_CYCLE))
        return;
    const int min_plain_scale = 16 - MANTISSA_BITS;
#if FAMILY == FAMILY_QUADRATIC
    CycleSearch search = {slice, buffers, complex_zero(), MAX_CYCLE_WORK};
    integer scale = integer_all(slice->julia ? FLOATEXP_ZERO : slice->scale);
    ComplexExp offset = floatexp_from(point_of_pixel(slice, pixel), scale);
    ComplexExp across = floatexp_from(complex_from(slice->across), scale);
    NO_UNROLL
    for (int entry = slice->reference.at_count - 1; entry >= -1; entry--) {
        Complex step = complex_zero();
        float stride = 1;
        search.c = complex_from(slice->c);
        if (entry >= 0) {
            GLOBAL const At *at = buffers->reference.at_table + entry;
            search.c = complex_add(complex_from(at->c), at_transform_offset(at, offset));
            step = at_transform_offset(at, across);
            stride = (float)at->period;
            if (!mask_any(integer_at_most(offset.exponent, at->offset_exponent)))
                continue;
        } else if (slice->scale >= min_plain_scale) {
            search.c = complex_add(search.c, floatexp_plain(offset));
            step = floatexp_plain(across);
        }
        if (store_cycle_from(&search, pixel, complex_zero(), step, stride))
            return;
    }
#else
    if (!slice->traits.unbounded || slice->scale < min_plain_scale) {
        channel_store(&slice->format, &buffers->samples, pixel, CHANNEL_PERIOD, 0);
        return;
    }
    TapeMemory centre =
        tape_memory(slice, buffers, FORM_NATIVE, integer_all(slice->reference.centre_start));
    scalar unit = scalar_power_of_two(slice->scale);
    Complex origin = slice->julia ? tape_load_pair(&centre, 0) : complex_from(slice->c);
    store_cycle_of_point(slice, buffers, pixel,
                         complex_scale_add(point_of_pixel(slice, pixel), real_all(unit), origin),
                         unit);
#endif
}

#endif

#endif
