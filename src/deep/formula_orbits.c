/* A formula's pixels may follow several reference orbits: that of the view's centre, that of each
 * critical point which they come near, and a sibling wherever a branch of the formula runs through
 * the view. As in trace.c, each is traced with its spread, which says how many bits a step needs,
 * which further orbits there must be, and when it may end. Sizes are given as log2. */
#include "deep/formula_orbits.h"

#include "base/memory.h"
#include "base/util.h"
#include "deep/formula_checks.h"
#include "formula/infinity.h"

#include <stdlib.h>

enum {
    WIDE_SPREAD = 12, /* all but a millionth of the view has then left the reference */
    SHORT_BITS = 256,
};

static const double STRETCH_DOUBT = 0.1; /* in octaves: a step's stretch is known to within this */

/* Off the centre, which is often special: a pole's preimage, or on a cut. */
static const Offset SHIFT = {0.0371, 0.0283};

/* Whether an orbit has settled on a cycle. See ends_on_cycle in trace.c. */
typedef struct {
    Factor growth[2];
    double least_stretch;
    double nearest_lately[2];
    i64 attracted_at;
} Attraction;

/* to = A from + added */
static void propagate(const Tracer *tracer, const Factor *from, const Factor *added, Factor *to)
{
    const ReferenceStep *step = &tracer->step;
    Factor result[2] = {added[0], added[1]};
    for (int row = 0; row <= tracer->traits.has_w; row++) {
        for (int column = 0; column <= tracer->traits.has_w; column++)
            result[row] = factor_compose(tracer->traits.mirrors, step->a[row][column], from[column],
                                         result[row]);
    }
    to[0] = result[0];
    to[1] = result[1];
}

static void next_spread(const Tracer *tracer, const Job *job, Factor *next)
{
    Factor added[2];
    for (int row = 0; row < 2; row++)
        added[row] = factor_product(tracer->step.b[row],
                                    factor_of(floatexp_make(1, 0, (int)tracer->radius)));
    propagate(tracer, job->spread, added, next);
    if (job->from && job->n == 0 && (tracer->dynamics.julia || size_of(next) < NOTHING))
        next[0] = factor_of(floatexp_make(
            1, 0, critical_orbit_spread(tracer->min_spread, job->from->spread, job->from->degree)));
}

static void place_point(Tracer *tracer, int variable, long bits)
{
    const Reference *reference = tracer->reference;
    long_state_set(&tracer->state, variable, &reference->spec.view.center, bits);
    long_state_add(
        &tracer->state, variable,
        floatexp_from(complex_make(reference->shift.x, reference->shift.y), (int)tracer->radius),
        bits);
    long_state_trim(&tracer->state);
}

/* The exact c of a Julia set may have more digits than its view needs at first. */
static void extend_c(Tracer *tracer, long bits)
{
    if (!tracer->dynamics.julia || bits <= tracer->c_bits)
        return;
    tracer->c_bits = 2 * bits;
    long_state_set(&tracer->state, LONG_C, &tracer->reference->spec.view.c, tracer->c_bits);
    long_state_trim(&tracer->state);
    for (int line = 0; line < MAX_LINES; line++)
        tracer->step.runs[line].fixed_bits = 0;
}

/* An orbit of short numbers, such as 0, -2, 2, 2, would else take all the view's bits at each step.
 * Returns whether a few bits gave this one exactly. */
static bool run_short_step(Tracer *tracer, const Job *job, long bits)
{
    if (bits <= 2L * SHORT_BITS || !long_state_is_short(&tracer->state, SHORT_BITS))
        return false;
    mpfr_clear_inexflag();
    reference_step_run(&tracer->step, &tracer->state, job->phase, SHORT_BITS, job->flips);
    return !mpfr_inexflag_p();
}

/* Takes the step again if it turns out to need more bits. A point that is exactly singular, such as
 * 0 for |z|, is first moved by far less than any pixel would notice. */
static void run_step(Tracer *tracer, const Job *job, Factor *next)
{
    double size = size_of_z(tracer);
    double spread = size_of(job->spread);
    long bits = bits_for(tracer, spread > NOTHING ? spread : tracer->radius, size);
    for (bool nudged = false, widened = false;;) {
        extend_c(tracer, bits);
        if (!run_short_step(tracer, job, bits))
            reference_step_run(&tracer->step, &tracer->state, job->phase, bits, job->flips);
        next_spread(tracer, job, next);
        /* Beside a multiple pole, the terms of a denominator may cancel to its power. */
        if (tracer->traits.unbounded && !widened &&
            (!tracer->step.finite || reference_step_stretch(&tracer->step) > BIT_STEP / 2.0)) {
            bits *= (long)inner_degree(tracer->dynamics.program);
            widened = true;
            continue;
        }
        if (!tracer->step.finite && !nudged && job->phase != PHASE_OF_START) {
            int place = (int)(4 * bits);
            long_state_add(&tracer->state, LONG_Z, floatexp_make(1, 0.625, -place),
                           place + BIT_STEP);
            nudged = true;
            continue;
        }
        long needed = tracer->step.finite ? bits_for(tracer, size_of(next), size) : 0;
        if (needed <= bits)
            break;
        bits = needed;
    }
    tracer->bits = bits;
}

static void note_bailout(const Tracer *tracer, FormulaPoint *point)
{
    double radius = tracer->reference->spec.escape_radius;
    double norm = complex_norm(floatexp_plain(long_state_value(&tracer->state, LONG_Z)));
    point->at_bailout = !tracer->traits.centred && !tracer->traits.unbounded &&
                        fabs(sqrt(norm) - radius) < ldexp(radius, -BAILOUT_OCTAVES);
    if (!point->at_bailout)
        return;
    const mpfr_t *z = tracer->state.numbers + LONG_Z;
    mpfr_t excess;
    mpfr_init2(excess, tracer->bits);
    mpfr_fmma(excess, z[0], z[0], z[1], z[1], MPFR_RNDN);
    mpfr_sub_d(excess, excess, radius * radius, MPFR_RNDN);
    mpfr_sub_d(excess, excess, fma(radius, radius, -radius * radius), MPFR_RNDN);
    point->excess = real_exp_of_long(excess);
    mpfr_clear(excess);
}

static FormulaPoint describe_point(Tracer *tracer, const Job *job)
{
    const ReferenceStep *step = &tracer->step;
    FormulaPoint point = {step->point, step->line->kernel_numbers, job->phase, NO_CRITICAL_POINT,
                          .from_critical = floatexp_one()};
    if (tracer->traits.centred) {
        point.critical = job->phase;
    } else if (job->from && job->n == 0) {
        point.critical = (int)(job->from - tracer->critical.points);
    } else if (!tracer->traits.has_w && job->phase != PHASE_OF_START && step->finite) {
        double distance = reference_step_critical_distance(step);
        bool reached = size_of(job->spread) + REACH_MARGIN + 2 > distance || job->n == 0;
        if (distance < NEAR_CRITICAL && (reached || reference_step_stretch(step) < 0))
            point.critical = critical_set_find(
                &tracer->critical, &tracer->state, job->phase, job->flips & tracer->lasting,
                distance, reached,
                2 * (long)i64_max(tracer->bits, bits_for(tracer, tracer->radius, 0)));
    }
    if (point.critical != NO_CRITICAL_POINT)
        point.from_critical =
            long_state_apart(&tracer->state, &tracer->critical.points[point.critical].state);
    note_bailout(tracer, &point);
    return point;
}

static void want_orbit_of(Tracer *tracer, int critical, double spread)
{
    if (critical != NO_CRITICAL_POINT)
        tracer->critical.points[critical].spread =
            fmin(tracer->critical.points[critical].spread, spread);
}

static bool ends_on_cycle(Attraction *cycle, i64 n, double size)
{
    double *lately = cycle->nearest_lately;
    if (cycle->attracted_at > 0)
        return size <= fmin(lately[0], lately[1]) + 1 || n >= 2 * cycle->attracted_at;
    if ((n & (n - 1)) == 0) {
        lately[1] = n > 1 ? lately[0] : INFINITY;
        lately[0] = INFINITY;
    }
    lately[0] = n > 0 ? real_min(lately[0], size) : INFINITY;
    if (size_of(cycle->growth) < 2 * cycle->least_stretch - ATTRACTION_BITS)
        cycle->attracted_at = n;
    return false;
}

static void track_growth(const Tracer *tracer, Attraction *cycle)
{
    const Factor zero[2] = {factor_of(floatexp_zero()), factor_of(floatexp_zero())};
    propagate(tracer, cycle->growth, zero, cycle->growth);
    cycle->least_stretch = real_min(cycle->least_stretch, reference_step_stretch(&tracer->step));
}

/* Whether the orbit ends at this point for any reason but escape or convergence. Notes the critical
 * point whose orbit its pixels may need. */
static bool closes(Tracer *tracer, const Job *job, const FormulaPoint *point, Attraction *cycle)
{
    double spread = size_of(job->spread);
    double size = point->critical == NO_CRITICAL_POINT ? 0 : floatexp_log2(point->from_critical);
    if (job->phase == PHASE_OF_START || (job->from && job->n == 0))
        return false;
    /* In the parameter plane, the start is mostly a critical point. */
    double reach =
        job->n == 0 && !tracer->dynamics.julia ? fmax(spread, tracer->radius - BIT_STEP) : spread;
    double wide = WIDE_SPREAD + (tracer->traits.unbounded ? fmax(size_of_z(tracer), 0) : 0);
    bool ends = (point->critical != NO_CRITICAL_POINT && size <= reach) || spread > wide ||
                (job->n > 0 && spread > NOTHING && spread < tracer->floor) ||
                ends_on_cycle(cycle, job->n, size);
    if (!ends && job->n >= reference_spec_max_steps(&tracer->reference->spec))
        tracer->reference->unfinished = ends = true;
    if (size <= reach + REACH_MARGIN || (ends && size < NEAR_CRITICAL))
        want_orbit_of(tracer, point->critical, fmax(fmax(reach, size), tracer->floor));
    return ends;
}

static bool add_sibling(Tracer *tracer, const Job *job, uint64_t near, Error *error)
{
    uint64_t flips = ((job->flips & near) - near) & near; /* the next subset */
    if (flips == 0)
        return true;
    if (tracer->sibling_count == MAX_SIBLINGS)
        return REFUSE(error,
                      "the formula jumps at too many places in this view to draw it so deep; "
                      "zoom out, or move off the line where they meet");
    Job *sibling = &tracer->siblings[tracer->sibling_count++];
    *sibling = *job;
    sibling->flips = (job->flips & ~near) | flips;
    sibling->near = near;
    sibling->sibling_of = formula_points_count(&tracer->points);
    long_state_init(&sibling->state);
    long_state_copy(&sibling->state, &tracer->state);
    return true;
}

/* Once pixels are far enough apart, those that take another branch can do without a reference. */
static bool add_siblings(Tracer *tracer, Job *job, Error *error)
{
    double spread = size_of(job->spread);
    double enough = tracer->reference->spec.bits == 32 ? -8 : -16;
    uint64_t near = job->near;
    if (!near && (spread < enough || job->phase == PHASE_OF_START))
        near = ~job->decided & reference_step_branches_near(&tracer->step, spread + REACH_MARGIN,
                                                            tracer->radius + REACH_MARGIN);
    job->decided |= near & tracer->lasting;
    job->near = 0;
    return !near || add_sibling(tracer, job, near, error);
}

static double plain_modulus(ComplexExp a)
{
    return sqrt(complex_norm(floatexp_plain(a)));
}

/* No pixel within it has escaped here, and none converges on this step. */
static double safe_radius(Tracer *tracer, Complex z, ComplexExp move)
{
    double radius = tracer->reference->spec.escape_radius;
    double margin = radius - ldexp(radius, -BAILOUT_OCTAVES) - sqrt(complex_norm(z));
    double safe = tracer->traits.unbounded ? INFINITY
                  : margin > 0             ? real_exp_log2(real_exp_from_plain(margin)) - 1
                                           : BLA_BLOCKED;
    if (!tracer->traits.converges) {
        if (tracer->traits.keeps_move && margin < radius / 2)
            formula_points_block_last(&tracer->points); /* the smooth count needs the z before */
        return safe;
    }
    bool lingered = tracer->lingers;
    tracer->lingers = plain_modulus(move) < 2 * tracer->tolerance;
    if (tracer->lingers && lingered && tracer->traits.tests_attraction && !tracer->traits.mirrors &&
        reference_step_stretch(&tracer->step) > STRETCH_DOUBT)
        return safe;
    if (tracer->lingers) {
        formula_points_block_last(&tracer->points); /* the smooth count needs that step's length */
        return BLA_BLOCKED;
    }
    return fmin(safe, floatexp_log2(move) - fmax(reference_step_stretch(&tracer->step), 0) - 3);
}

static bool take_step(Tracer *tracer, Job *job, const FormulaPoint *point, Complex z,
                      ComplexExp move, Error *error)
{
    Segment segment;
    if (!add_siblings(tracer, job, error) ||
        (tracer->lasting && job->phase != PHASE_OF_START && !check_lasting_branches(tracer, error)))
        return false;
    reference_step_segment(&tracer->step, safe_radius(tracer, z, move), job->decided, &segment);
    if (!formula_points_add(&tracer->points, point, &segment, error))
        return false;
    for (int number = 0; number < STATE_NUMBERS; number++)
        mpfr_swap(tracer->state.numbers[number], tracer->next.numbers[number]);
    job->n += job->phase != PHASE_OF_START;
    job->phase = next_phase(job->phase, tracer->traits);
    job->flips &= tracer->lasting;
    return true;
}

static void report(Tracer *tracer, const Job *job)
{
    double spread = clamp(size_of(job->spread), tracer->radius, 0);
    progress_report(
        tracer->progress,
        clamp(1 - spread / fmin(tracer->radius, -1),
              (double)job->n / (double)reference_spec_max_steps(&tracer->reference->spec), 1));
}

/* With no step from the last point. */
static bool end_here(Tracer *tracer, const Job *job, Error *error)
{
    RealExp numbers[STATE_NUMBERS];
    for (int number = 0; number < STATE_NUMBERS; number++)
        numbers[number] = real_exp_of_long(tracer->state.numbers[number]);
    FormulaPoint last = {numbers, 2 * program_critical_pair(tracer->dynamics.program), job->phase,
                         .critical = tracer->traits.centred ? job->phase : NO_CRITICAL_POINT};
    return formula_points_end(&tracer->points, &last, error);
}

static void note_spread(Tracer *tracer, double spread)
{
    if (spread > NOTHING)
        tracer->min_spread = fmin(tracer->min_spread, spread);
}

static bool has_escaped(const Tracer *tracer, Complex z)
{
    double radius =
        tracer->traits.unbounded ? INFINITY : tracer->reference->spec.escape_radius * (1 + 0x1p-10);
    return !(complex_norm(z) <= radius * radius);
}

/* After a step that has moved z so far. */
static bool has_converged(const Tracer *tracer, ComplexExp move)
{
    return plain_modulus(move) < tracer->tolerance / 2 &&
           !(tracer->traits.tests_attraction &&
             reference_step_stretch(&tracer->step) > -STRETCH_DOUBT);
}

/* From the tracer's state. An escape or a convergence ends the orbit only if it is so clear that
 * the pixels close to it have done the same. */
static bool trace(Tracer *tracer, Job *job, bool *escapes, Error *error)
{
    Attraction cycle = {
        .growth = {factor_of(floatexp_one()),
                   factor_of(floatexp_make(0.5, 0.75, tracer->traits.has_w ? 0 : FLOATEXP_ZERO))}};
    tracer->lingers = false;
    for (ComplexExp move = floatexp_make(1, 0, BIT_STEP); !progress_cancelled(tracer->progress);
         report(tracer, job)) {
        Complex z = floatexp_plain(long_state_value(&tracer->state, LONG_Z));
        bool is_first = job->from && job->n == 0;
        *escapes = has_escaped(tracer, z) && !is_first;
        if (*escapes || has_converged(tracer, move))
            return end_here(tracer, job, error);
        Factor next[2];
        run_step(tracer, job, next);
        FormulaPoint point = describe_point(tracer, job);
        if (!job->near && closes(tracer, job, &point, &cycle))
            return formula_points_end(&tracer->points, &point, error);
        long_tape_next_state(tracer->step.run, &tracer->next);
        if (pole_defeats_perturbation(tracer, job))
            return check_direct_at_pole(tracer, error) &&
                   formula_points_end(&tracer->points, &point, error);
        if (is_first && !check_first_step(tracer, job, next, error))
            return false;
        if (tracer->traits.converges && job->phase != PHASE_OF_START)
            move = long_state_apart(&tracer->next, &tracer->state);
        if (!is_first && job->phase != PHASE_OF_START && size_of(job->spread) > NOTHING)
            track_growth(tracer, &cycle);
        if (!take_step(tracer, job, &point, z, move, error))
            return false;
        job->spread[0] = next[0];
        job->spread[1] = next[1];
        note_spread(tracer, size_of(next));
    }
    return FAIL(error, "interrupted");
}

static Job job_at(int phase)
{
    return (Job){.phase = phase,
                 .spread = {factor_of(floatexp_zero()), factor_of(floatexp_zero())}};
}

static bool trace_critical(Tracer *tracer, CriticalPoint *from, Error *error)
{
    Reference *reference = tracer->reference;
    Job job = job_at(from->phase);
    job.from = from;
    job.flips = job.decided = from->flips;
    from->start = formula_points_count(&tracer->points);
    long_state_copy(&tracer->state, &from->state);
    bool escapes = false;
    bool ok = trace(tracer, &job, &escapes, error);
    reference->critical_escapes = escapes && tracer->dynamics.julia && tracer->critical.count == 1;
    reference->critical_steps = i64_max(reference->critical_steps, job.n);
    return ok;
}

static bool trace_centre(Tracer *tracer, Error *error)
{
    Reference *reference = tracer->reference;
    bool julia = tracer->dynamics.julia;
    reference->layout.centre_start = formula_points_count(&tracer->points);
    if (tracer->traits.centred && !julia)
        return trace_critical(tracer, &tracer->critical.points[0], error);
    Job job = job_at(julia ? 0 : PHASE_OF_START);
    if (julia) {
        place_point(tracer, LONG_Z, bits_for(tracer, tracer->radius, BIT_STEP));
        job.spread[0] = factor_of(floatexp_make(1, 0, (int)tracer->radius));
    }
    bool escapes = false;
    bool ok = trace(tracer, &job, &escapes, error);
    reference->centre_steps = job.n;
    for (int phase = 0; tracer->traits.centred && phase < tracer->traits.phases; phase++)
        want_orbit_of(tracer, phase, size_of(job.spread));
    return ok;
}

/* Siblings come first, since they tell how closely pixels will pass by the critical points. */
static bool trace_the_rest(Tracer *tracer, Error *error)
{
    for (int index = 0;
         index < tracer->critical.count || tracer->siblings_done < tracer->sibling_count;) {
        bool ok = true, escapes = false;
        if (tracer->siblings_done < tracer->sibling_count) {
            Job *job = &tracer->siblings[tracer->siblings_done++];
            formula_points_link_sibling(&tracer->points, job->sibling_of,
                                        formula_points_count(&tracer->points));
            long_state_copy(&tracer->state, &job->state);
            ok = trace(tracer, job, &escapes, error);
            index = 0;
        } else {
            CriticalPoint *point = &tracer->critical.points[index++];
            if (point->start < 0 && (tracer->traits.centred || point->spread < INFINITY)) {
                ok = trace_critical(tracer, point, error);
                index = 0;
            }
        }
        if (!ok)
            return false;
    }
    return true;
}

/* Pixels that are iterated directly come back to one critical point, the flattest, if rounding
 * beside it would show: that takes a degree of 3 in fp64. */
static bool add_direct_points(Tracer *tracer, Error *error)
{
    FormulaPoint point = {.critical = NO_CRITICAL_POINT};
    if (tracer->traits.phases == 1 && !tracer->traits.has_w)
        point.critical = critical_set_find_flattest(&tracer->critical, &tracer->state,
                                                    tracer->reference->spec.bits == 32 ? 2 : 3,
                                                    2 * bits_for(tracer, tracer->radius, 0));
    if (point.critical != NO_CRITICAL_POINT) {
        point.from_critical =
            long_state_apart(&tracer->next, &tracer->critical.points[point.critical].state);
        want_orbit_of(tracer, point.critical, clamp(tracer->radius, REBASE_NORM_EXPONENT, 0));
    }
    for (; point.phase < tracer->traits.phases; point.phase++) {
        if (!formula_points_end(&tracer->points, &point, error))
            return false;
    }
    return true;
}

static uint64_t lasting_branches(const Program *program)
{
    const Builder *builder = &program->parsed.graph.builder;
    uint64_t lasting = 0;
    for (const Operation *operation = builder->operations;
         operation < builder->operations + builder->length; operation++) {
        int depends = builder->operations[operation->operands[0]].depends;
        if (operation->kind == OP_SIDE && depends >= DEPENDS_ON_C && depends < DEPENDS_ON_ORBIT)
            lasting |= UINT64_C(1) << operation->index;
    }
    return lasting;
}

static void find_uniforms(Tracer *tracer, long bits)
{
    const Tape *tape = &tracer->dynamics.program->reference_uniforms;
    LongTape run;
    long_tape_init(&run, tape, &tracer->dynamics);
    long_tape_run(&run, &tracer->state, bits, 0);
    tracer->uniforms = xcalloc((size_t)tape->output_count + 1, sizeof *tracer->uniforms);
    for (int output = 0; output < tape->output_count; output++)
        tracer->uniforms[output] = real_exp_of_long(long_tape_output(&run, output));
    long_tape_destroy(&run);
}

static void tracer_begin(Tracer *tracer)
{
    Reference *reference = tracer->reference;
    const Program *program = tracer->dynamics.program;
    reference->traits = tracer->traits = program->traits;
    reference->shift = program->traits.centred ? (Offset){0} : SHIFT;
    tracer->min_spread = tracer->radius = reference->spec.radius_exponent;
    tracer->floor = fmax(4 * fmin(program->degree, 32) * (fmin(tracer->radius, 0) - BIT_STEP),
                         FLOATEXP_ZERO / 8.0);
    tracer->tolerance = view_tolerance(&reference->spec.view, reference->spec.bits);
    tracer->lasting = lasting_branches(program);
    tracer->points.reference = reference;
    tracer->points.program = program;
    reference_step_init(&tracer->step, &tracer->dynamics);
    critical_set_init(&tracer->critical, &tracer->dynamics);
    long_state_init(&tracer->state);
    long_state_init(&tracer->next);
    long bits = bits_for(tracer, tracer->radius, BIT_STEP) + BIT_STEP;
    extend_c(tracer, bits);
    if (!tracer->dynamics.julia)
        place_point(tracer, LONG_C, bits);
    find_uniforms(tracer, bits);
}

static void tracer_end(Tracer *tracer)
{
    for (int index = 0; index < tracer->sibling_count; index++)
        long_state_destroy(&tracer->siblings[index].state);
    long_state_destroy(&tracer->state);
    long_state_destroy(&tracer->next);
    critical_set_destroy(&tracer->critical);
    reference_step_destroy(&tracer->step);
    free(tracer->uniforms);
    free(tracer->points.rows.items);
}

static bool trace_all(Tracer *tracer, Error *error)
{
    Reference *reference = tracer->reference;
    tracer_begin(tracer);
    bool ok = (tracer->traits.centred || add_direct_points(tracer, error)) &&
              trace_centre(tracer, error) && trace_the_rest(tracer, error);
    if (!tracer->dynamics.julia && reference->centre_steps == 0)
        reference->centre_steps = reference->critical_steps;
    if (tracer->traits.centred)
        reference->layout.critical_start = tracer->critical.points[0].start;
    ok = ok && formula_points_lay_out(&tracer->points, &tracer->critical, tracer->uniforms, error);
    tracer_end(tracer);
    return ok;
}

bool formula_orbits_compute(Reference *reference, Progress *progress, Error *error)
{
    Tracer *tracer = calloc(1, sizeof *tracer);
    if (!tracer)
        return OUT_OF_MEMORY(error);
    tracer->reference = reference;
    tracer->progress = progress;
    bool ok = dynamics_open(&tracer->dynamics, &reference->spec.view, error) &&
              program_perturb(tracer->dynamics.program, error) && trace_all(tracer, error);
    dynamics_close(&tracer->dynamics);
    free(tracer);
    return ok;
}
