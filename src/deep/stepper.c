#include "deep/stepper.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/system.h"
#include "deep/leading.h"

#include <math.h>
#include <stdlib.h>

enum {
    BATCH_POINTS = 4096,
    MIN_SPARE_BITS = 64,
    EXTRA_BITS_OF_C = 2048,
};

void stepper_begin(Stepper *stepper, FixedOrbit *orbit, const OrbitEngine *offered)
{
    *stepper = (Stepper){.orbit = orbit,
                         .offered = orbit->whole ? NULL : offered,
                         .spare_bits = MIN_SPARE_BITS,
                         .points = xmalloc(BATCH_POINTS * sizeof(LeadingPoint))};
    mpz_inits(stepper->batch_start.re, stepper->batch_start.im, NULL);
}

void stepper_end(Stepper *stepper)
{
    mpz_clears(stepper->batch_start.re, stepper->batch_start.im, NULL);
    free(stepper->points);
}

static void copy(FixedPoint *to, const FixedPoint *from)
{
    mpz_set(to->re, from->re);
    mpz_set(to->im, from->im);
    to->bits = from->bits;
}

static bool in_range(const LeadingPoint *point)
{
    return leading_round(point, FLOATEXP_ZERO).exponent < ENGINE_RANGE / 2;
}

static bool fixed_in_range(const FixedPoint *z)
{
    LeadingPoint point = leading_of_fixed(z);
    return in_range(&point);
}

/* Near 0, most of the bits are zeros, which only GMP's integers pass over. */
static bool is_short(const FixedPoint *z, long bits)
{
    return 128 * (long)mpz_size(z->re) < bits && 128 * (long)mpz_size(z->im) < bits;
}

static bool run_offered(Stepper *stepper, long bits, const Progress *progress)
{
    FixedOrbit *orbit = stepper->orbit;
    if (!stepper->offered || stepper->cpu_bits == 0 || is_short(&orbit->z, bits))
        return false;
    bits += stepper->spare_bits;
    bool same_c = !fixed_extend_c(orbit, bits + EXTRA_BITS_OF_C);
    if (!fixed_in_range(&orbit->z) || !fixed_in_range(&orbit->c))
        return false;
    copy(&stepper->batch_start, &orbit->z);
    OrbitBatch batch = {
        .z = &orbit->z,
        .c = &orbit->c,
        .continues = stepper->continues && same_c,
        .bits = bits,
        .spare_bits = stepper->spare_bits,
        .cpu_seconds = stepper->cpu_seconds * pow((double)bits / (double)stepper->cpu_bits, 1.3),
        .points = stepper->points,
        .count = BATCH_POINTS,
    };
    Error error;
    EngineReply reply = stepper->offered->run(stepper->offered->context, &batch, progress, &error);
    if (reply == ENGINE_FAILED) {
        log_message(LOG_INFO, "%s; the CPU goes on with the reference orbit", error.message);
        stepper->offered = NULL;
    }
    if (reply != ENGINE_DONE)
        return false;
    stepper->bits = batch.bits;
    stepper->count = batch.count;
    stepper->continues = true;
    for (int index = 0; index < stepper->count; index++)
        if (!in_range(&stepper->points[index])) {
            /* It is escaping, so its leading bits suffice for the few steps that are left. */
            leading_to_fixed(&orbit->z, &stepper->points[index]);
            stepper->count = index + 1;
            stepper->offered = NULL;
        }
    return true;
}

static void run_batch(Stepper *stepper, long bits, const Progress *progress)
{
    if (run_offered(stepper, bits, progress))
        return;
    const FixedPoint *z = &stepper->orbit->z;
    bool timed = stepper->offered && !is_short(z, bits);
    if (timed)
        fixed_extend_c(stepper->orbit, bits + EXTRA_BITS_OF_C);
    double start = timed ? clock_now() : 0;
    fixed_step(stepper->orbit, bits);
    stepper->points[0] = leading_of_fixed(&stepper->orbit->z);
    stepper->count = 1;
    stepper->continues = false;
    if (timed) {
        stepper->cpu_seconds = clock_now() - start;
        stepper->cpu_bits = bits;
    }
}

const LeadingPoint *stepper_step(Stepper *stepper, long bits, const Progress *progress)
{
    if (stepper->next < stepper->count && bits > stepper->bits) {
        /* The batch is taken again, and the points already handed out are passed over. */
        copy(&stepper->orbit->z, &stepper->batch_start);
        stepper->spare_bits += bits - stepper->bits;
        stepper->continues = false;
        stepper->count = 0;
    }
    while (stepper->next >= stepper->count) {
        if (progress_cancelled(progress))
            return NULL;
        stepper->next -= stepper->count;
        stepper->spare_bits -= (stepper->spare_bits - MIN_SPARE_BITS) / 16;
        run_batch(stepper, bits, progress);
    }
    return &stepper->points[stepper->next++];
}
