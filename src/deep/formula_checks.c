#include "deep/formula_checks.h"

#include "deep/map.h"

enum {
    PIXEL_BITS = 12,
    MAX_POLE_ERROR = -16,
};

/* A pixel that has left the reference has only the rounded c. That tells its side of a line in the
 * plane of c only if the line is an axis, or is not too near. */
bool check_lasting_branches(const Tracer *tracer, Error *error)
{
    bool f32 = tracer->reference->spec.bits == 32;
    double rounding = f32 ? -20 : -48;
    if (tracer->dynamics.julia || tracer->radius > rounding + PIXEL_BITS)
        return true;
    uint64_t near =
        tracer->lasting & reference_step_branches_near(&tracer->step, NOTHING, rounding);
    for (int part = 0; part < 2 && tracer->radius > (f32 ? -100 : -900); part++) {
        const double tolerance = 0.15;
        double axis =
            real_exp_log2(real_exp_of_long(tracer->state.numbers[LONG_C + part])) - CREASE_MARGIN;
        near &= ~reference_step_branches_near(&tracer->step, NOTHING, axis + tolerance) |
                reference_step_branches_near(&tracer->step, NOTHING, axis - tolerance);
    }
    return !near ||
           REFUSE(
               error,
               "the formula jumps with c along a line that is too near to draw this view so deep; "
               "zoom out, or move off that line");
}

/* f(Z + delta) - f(Z), by long arithmetic. */
static ComplexExp exact_difference(Tracer *tracer, const Job *job, ComplexExp delta, long bits)
{
    LongOrbit *orbit = &tracer->critical.orbit;
    LongState results[2];
    for (int side = 0; side < 2; side++) {
        long_state_init(&results[side]);
        long_state_copy(&orbit->state, &tracer->state);
        long_state_add(&orbit->state, LONG_Z, side ? delta : floatexp_zero(), bits);
        orbit->flips = job->flips;
        long_tape_next_state(long_orbit_evaluate(orbit, job->phase, bits), &results[side]);
    }
    ComplexExp exact = long_state_apart(&results[1], &results[0]);
    long_state_destroy(&results[0]);
    long_state_destroy(&results[1]);
    return exact;
}

/* At a critical point that is multiple by cancellation, as that of z^3 - 3z^2 + 3z is, the squares
 * of a small difference cancel in floating point, and take the cube with them. */
bool check_first_step(Tracer *tracer, const Job *job, const Factor *next, Error *error)
{
    const CriticalPoint *from = job->from;
    ComplexExp moved = long_state_apart(&tracer->next, &tracer->state);
    if (tracer->traits.centred || from->degree < 2.5 || from->spread > 0 ||
        moved.exponent < -BIT_STEP)
        return true;
    ComplexExp delta = floatexp_make(1.5, 0.625, (int)from->spread);
    ComplexExp perturbed = reference_step_perturb(&tracer->step, tracer->uniforms, delta);
    long bits = bits_for(tracer, from->degree * from->spread, BIT_STEP) + BIT_STEP;
    ComplexExp exact = exact_difference(tracer, job, delta, bits);
    double scale = fmax(floatexp_log2(exact), tracer->dynamics.julia ? NOTHING : size_of(next));
    double lost = floatexp_log2(floatexp_subtract(perturbed, exact)) - scale +
                  (tracer->reference->spec.bits == 32 ? 29 : 0);
    return lost < -12 ||
           REFUSE(
               error,
               "the formula's terms cancel at its multiple critical point near %.3g%+.3gi, so it "
               "cannot go so deep here; zoom out, or write it as a power of z less that point",
               from->plain.re, from->plain.im);
}

/* log2 of the error of a step's result, as a kernel of this precision has it, over that result. */
static double relative_error(const Tracer *tracer, ComplexExp result, ComplexExp exact,
                             ComplexExp next)
{
    return floatexp_log2(floatexp_subtract(result, exact)) - floatexp_log2(next) +
           (tracer->reference->spec.bits == 32 ? 29 : 0);
}

/* Across a pole in the view, the next z varies by a power of its order, and Z + delta cancels. So
 * do the terms of a denominator that is multiplied out. Only at 0 can a pixel leave the reference
 * for a pole at any depth. */
bool pole_defeats_perturbation(Tracer *tracer, const Job *job)
{
    if (!tracer->traits.unbounded || job->phase == PHASE_OF_START)
        return false;
    ComplexExp next = long_state_value(&tracer->next, LONG_Z);
    double distance = floatexp_log2(next) - reference_step_stretch(&tracer->step);
    if (distance > NEAR_CRITICAL || distance > size_of(job->spread) + REACH_MARGIN ||
        (tracer->traits.pole_at_zero && size_of_z(tracer) < distance + 2 * REACH_MARGIN))
        return false;
    double max_order = tracer->reference->spec.bits == 32 ? 2.5 : 4.5;
    if (floatexp_log2(next) > max_order * -distance)
        return true;
    ComplexExp delta = floatexp_make(1.5, 0.625, (int)distance);
    ComplexExp exact = exact_difference(tracer, job, delta, tracer->bits + BIT_STEP);
    ComplexExp perturbed = reference_step_perturb(&tracer->step, tracer->uniforms, delta);
    return !(relative_error(tracer, perturbed, exact, next) < MAX_POLE_ERROR);
}

bool check_direct_at_pole(Tracer *tracer, Error *error)
{
    Complex z = floatexp_plain(long_state_value(&tracer->state, LONG_Z));
    Dual c = {.value = floatexp_plain(long_state_value(&tracer->state, LONG_C))};
    Map map;
    map_open(&map, tracer->dynamics.program);
    ComplexExp direct = floatexp_from_plain(map_step(&map, (MapState){.value = z}, c).value);
    map_close(&map);
    ComplexExp next = long_state_value(&tracer->next, LONG_Z);
    return relative_error(tracer, direct, next, next) < MAX_POLE_ERROR ||
           REFUSE(error,
                  "the formula has a multiple pole near %.3f%+.3fi, so it cannot go so deep here; "
                  "zoom out, or shift z so that the pole is at 0",
                  z.re, z.im);
}
