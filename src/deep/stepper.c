#include "deep/stepper.h"

#include "base/log.h"
#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
    BATCH_POINTS = 1024,
    MIN_SPARE_BITS = 64,
    CPU_BATCH_POINTS = 128,
    CPU_SPARE_BITS = 24,
    MAX_BATCHED_BITS = 4096,
    STEP_ERROR_BITS = 8,
    EXTRA_BITS_OF_C = 2048,
    MIN_STEPS_TO_OFFER = 16, /* an offer costs about a step */
};

static const double SECONDS_TO_OFFER = 2e-3;

static bool fixed_in_range(const FixedPoint *z)
{
    LeadingPoint point = leading_of_fixed(z);
    return leading_in_range(&point);
}

static void stop_keeping(Stepper *stepper)
{
    free(stepper->ahead.middling_points);
    stepper->ahead.middling_points = NULL;
    stepper->kept = NULL;
}

static void keep(Stepper *stepper, const MiddlingPoint *z, int error)
{
    KeptPoint point = {*z, stepper->orbit.whole ? FLOATEXP_ZERO : error};
    if (!kept_orbit_append(stepper->kept, &point))
        stop_keeping(stepper);
}

void stepper_begin(Stepper *stepper, const TraceSpec *spec, KeptOrbit *kept, long bits,
                   int least_exponent, const Progress *progress)
{
    const Point *c = trace_constant(spec);
    *stepper = (Stepper){
        .engines.barred = spec->barred_engines, .kept = kept, .ahead.spare_bits = MIN_SPARE_BITS};
    stepper->ahead.points = xmalloc(BATCH_POINTS * sizeof(LeadingPoint));
    FixedOrbit *orbit = &stepper->orbit;
    fixed_begin(orbit, NULL, c, bits);
    orbit->progress = progress;
    orbit->squarers.barred = spec->barred_engines;
    if (spec->start)
        fixed_start_at(orbit, spec->start, bits);
    mpz_inits(stepper->ahead.start.re, stepper->ahead.start.im, stepper->upper.re,
              stepper->upper.im, NULL);
    double c_size = fmax(decimal_log2(&c->re), decimal_log2(&c->im));
    if (orbit->whole || c_size > RANGE_EXPONENT - 0.01)
        stepper->engines.barred = ~0U;
    else
        stepper->offered = spec->engine;
    LeadingPoint z = leading_of_fixed(&orbit->z);
    stepper->z = leading_round(&z, least_exponent);
    if (kept && !progress_cancelled(progress)) {
        stepper->ahead.middling_points = xmalloc(BATCH_POINTS * sizeof(MiddlingPoint));
        MiddlingPoint start = middling_of_fixed(&orbit->z);
        keep(stepper, &start, spec->start ? (int)-bits : FLOATEXP_ZERO);
    }
}

void stepper_end(Stepper *stepper)
{
    engines_close(&stepper->engines);
    stop_keeping(stepper);
    mpz_clears(stepper->ahead.start.re, stepper->ahead.start.im, stepper->upper.re,
               stepper->upper.im, NULL);
    free(stepper->ahead.points);
    fixed_end(&stepper->orbit);
}

static void leave_engine(Stepper *stepper)
{
    if (stepper->active)
        workspace_read(stepper->active, &stepper->orbit.z, stepper->engines.choice.max_bits);
    stepper->active = NULL;
}

/* Returns the steps taken. Short steps run faster back to back than with the tracer's work between
 * them, so it goes on for as long as the spare bits make up for the product of the |2z|. */
static int run_engine(Stepper *stepper, long bits, long spare_bits)
{
    const CpuEngine *engine = stepper->engines.choice.engine;
    LeadingPoint *points = stepper->ahead.points;
    int most = spare_bits > 0 ? CPU_BATCH_POINTS : 1, count = 0;
    bits += spare_bits;
    while (count < most && engine->step(stepper->active, bits, &points[count])) {
        int length = points[count].exponent + MAX_LEADING_BITS;
        if (stepper->kept) {
            workspace_read(stepper->active, &stepper->upper,
                           MIDDLING_BITS + STEP_ERROR_BITS - length);
            stepper->ahead.middling_points[count] = middling_of_fixed(&stepper->upper);
        }
        count++;
        spare_bits += length;
        if (spare_bits < 0 || length >= RANGE_EXPONENT)
            break;
    }
    return count;
}

static void run_on_cpu(Stepper *stepper, long bits)
{
    Lookahead *ahead = &stepper->ahead;
    bool batched = bits < MAX_BATCHED_BITS;
    long spare_bits = batched ? CPU_SPARE_BITS : 0, working = bits + spare_bits;
    if (!stepper->active || working < stepper->engines.choice.min_bits ||
        working > stepper->engines.choice.max_bits || stepper->z.exponent >= RANGE_EXPONENT ||
        ahead->next > 0) {
        leave_engine(stepper);
        if (stepper->engines.barred != ~0U && fixed_in_range(&stepper->orbit.z)) {
            fixed_extend_c(&stepper->orbit, working);
            if (progress_cancelled(stepper->orbit.progress))
                return;
            stepper->active =
                engines_load(&stepper->engines, &stepper->orbit.z, &stepper->orbit.c, working);
        }
    }
    ahead->count = stepper->active ? run_engine(stepper, bits, spare_bits) : 0;
    if (ahead->count == 0) {
        leave_engine(stepper);
        fixed_step(&stepper->orbit, bits);
        ahead->points[ahead->count++] = leading_of_fixed(&stepper->orbit.z);
        if (stepper->kept)
            ahead->middling_points[0] = middling_of_fixed(&stepper->orbit.z);
        working = bits;
    }
    ahead->error = (int)(STEP_ERROR_BITS - working);
    ahead->bits = LONG_MAX;
    ahead->continues = false;
    stepper->steps_to_offer -= ahead->count;
}

static void copy(FixedPoint *to, const FixedPoint *from)
{
    mpz_set(to->re, from->re);
    mpz_set(to->im, from->im);
    to->bits = from->bits;
}

static bool offer_batch(Stepper *stepper, long bits)
{
    FixedOrbit *orbit = &stepper->orbit;
    Lookahead *ahead = &stepper->ahead;
    leave_engine(stepper);
    if (!fixed_in_range(&orbit->z))
        return false;
    ahead->spare_bits -= (ahead->spare_bits - MIN_SPARE_BITS) / 16;
    bool same_c = !fixed_extend_c(orbit, bits + ahead->spare_bits + EXTRA_BITS_OF_C);
    copy(&ahead->start, &orbit->z);
    OrbitBatch batch = {
        .z = &orbit->z,
        .c = &orbit->c,
        .continues = ahead->continues && same_c,
        .bits = bits + ahead->spare_bits,
        .spare_bits = ahead->spare_bits,
        .cpu_seconds = cpu_step_seconds(cpu_engine_for(bits, stepper->engines.barred).kind, bits),
        .points = ahead->points,
        .count = BATCH_POINTS,
        .middling_points = ahead->middling_points,
    };
    Error error;
    EngineReply reply =
        stepper->offered->run(stepper->offered->context, &batch, orbit->progress, &error);
    ahead->continues = reply == ENGINE_DONE;
    if (reply == ENGINE_FAILED) {
        log_message(LOG_INFO, "%s; the CPU goes on with the reference orbit", error.message);
        stepper->offered = NULL;
    }
    if (reply != ENGINE_DONE) {
        stepper->steps_to_offer = MIN_STEPS_TO_OFFER + (i64)(SECONDS_TO_OFFER / batch.cpu_seconds);
        return false;
    }
    if (!batch.gave_middling_points)
        stop_keeping(stepper);
    ahead->bits = batch.bits;
    ahead->error = (int)(STEP_ERROR_BITS - batch.bits);
    ahead->count = batch.count;
    for (int index = 0; index < ahead->count; index++)
        if (!leading_in_range(&ahead->points[index])) {
            /* It is escaping, so its leading bits suffice for the few steps that are left. */
            leading_to_fixed(&orbit->z, &ahead->points[index]);
            ahead->count = index + 1;
        }
    return true;
}

static bool look_ahead(Stepper *stepper, long bits)
{
    const Progress *progress = stepper->orbit.progress;
    Lookahead *ahead = &stepper->ahead;
    if (ahead->next < ahead->count) {
        /* The batch is taken again with more bits, and the points already used are passed over. */
        copy(&stepper->orbit.z, &ahead->start);
        ahead->spare_bits += bits - ahead->bits;
        ahead->continues = false;
        ahead->count = 0;
    }
    while (ahead->next >= ahead->count) {
        ahead->next -= ahead->count;
        ahead->count = 0;
        if (progress_cancelled(progress))
            return false;
        if (!stepper->offered || stepper->steps_to_offer > 0 || !offer_batch(stepper, bits))
            run_on_cpu(stepper, bits);
    }
    return !progress_cancelled(progress);
}

bool stepper_step(Stepper *stepper, long bits, int least_exponent)
{
    Lookahead *ahead = &stepper->ahead;
    if ((ahead->next >= ahead->count || bits > ahead->bits) && !look_ahead(stepper, bits))
        return false;
    if (stepper->kept && stepper->z.exponent >= RANGE_EXPONENT)
        stop_keeping(stepper); /* as an escaping orbit may have dropped bits */
    if (stepper->kept)
        keep(stepper, &ahead->middling_points[ahead->next], ahead->error);
    stepper->z = leading_round(&ahead->points[ahead->next++], least_exponent);
    return true;
}
