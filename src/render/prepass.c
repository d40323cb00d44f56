#include "render/prepass.h"

#include "base/system.h"
#include "base/util.h"
#include "render/histogram.h"

#include <math.h>

static const double LOOK_SECONDS = 0.05; /* between looks at a round that has not ended */

enum {
    FIRST_LIMIT = 1024,
    GROWTH = 4,
    LATE_ONE_IN = 200,    /* more escapes than this in the limit's second half: raise it */
    SEARCH_FACTOR = 1024, /* how far past the first limit to look for any escape at all */
    /* So that choosing a limit ends, an automatic one stops at this many steps. Once something has
     * escaped, a perturbed view may go on to this many times the length of its reference. */
    MAX_AUTOMATIC_STEPS = 2000000000,
    MAX_AUTOMATIC_PERIODS = 1 << 20, /* a perturbed pixel skips through each in a few steps */
};

i64 prepass_max_limit(i64 orbit_steps)
{
    i64 period = i64_min(orbit_steps, MAX_ITERATIONS / MAX_AUTOMATIC_PERIODS);
    return i64_max(period * MAX_AUTOMATIC_PERIODS, MAX_AUTOMATIC_STEPS);
}

static i64 raised(const Prepass *prepass, i64 limit, int factor)
{
    return i64_min(limit * factor, prepass->max_limit);
}

static void begin_part(Prepass *prepass, Scheduler *scheduler, PrepassPart part, i64 limit)
{
    prepass->part = part;
    prepass->limit = limit;
    prepass->next_look = clock_now() + LOOK_SECONDS;
    Launch launch = prepass->launch;
    SliceParams *slice = &launch.params.slice;
    slice->limit = limit;
    /* The launch's own limit is only a bound. */
    if (launch.family != FAMILY_USER)
        slice->format = prepass->samples.format = sample_format(prepass->channels, limit);
    if (part == PREPASS_TOP_AND_BOTTOM)
        slice->stride_v = PREPASS_SIDE - 1;
    if (part == PREPASS_SIDES) {
        slice->stride_u = PREPASS_SIDE - 1;
        slice->columns = 2;
    }
    scheduler_begin(scheduler, &launch, part == PREPASS_TOP_AND_BOTTOM ? 2 : PREPASS_SIDE);
}

bool prepass_begin(Prepass *prepass, Scheduler *scheduler, const Launch *launch, unsigned channels,
                   bool automatic, LimitHint limit_hint, float escape_level, Error *error)
{
    prepass->launch = *launch;
    if (!sample_store_attach(&prepass->samples, scheduler->device, &prepass->launch, channels,
                             PREPASS_PIXELS, error))
        return false;
    prepass->channels = channels;
    prepass->escape_level = escape_level;
    prepass->all_escape = limit_hint.all_escape;
    prepass->max_limit = launch->params.slice.limit;
    prepass->max_search =
        automatic ? i64_min(prepass->max_limit, MAX_AUTOMATIC_STEPS) : prepass->max_limit;
    prepass->first_limit = raised(prepass, FIRST_LIMIT, 1);
    while (prepass->first_limit < i64_min(limit_hint.count, prepass->max_limit))
        prepass->first_limit = raised(prepass, prepass->first_limit, GROWTH);
    begin_part(prepass, scheduler, PREPASS_GRID, prepass->first_limit);
    return true;
}

int prepass_pixels(const Prepass *prepass)
{
    return prepass->part == PREPASS_GRID ? PREPASS_PIXELS : 2 * PREPASS_SIDE;
}

typedef struct {
    int escaped;
    int late;      /* of those, in the second half of the limit */
    int undecided; /* reached the limit */
    int pending;
} Outcomes;

static Outcomes count_outcomes(const Prepass *prepass, const Sample *samples)
{
    Outcomes outcomes = {0};
    for (int pixel = 0; pixel < prepass_pixels(prepass); pixel++) {
        outcomes.escaped += samples[pixel].status == SAMPLE_ESCAPED;
        outcomes.late += sample_escape_count(samples[pixel]) > prepass->limit / 2;
        outcomes.undecided += samples[pixel].status == SAMPLE_AT_LIMIT;
        outcomes.pending += samples[pixel].status == SAMPLE_PENDING;
    }
    return outcomes;
}

/* Where nothing has escaped yet, only the view's edges are followed further. By the maximum
 * principle the lowest count lies on them, and they are a 24th of the work. Returns false once the
 * view is known or taken to be interior. */
static bool search_further(Prepass *prepass, Scheduler *scheduler, int undecided)
{
    i64 limit = prepass->limit;
    if (prepass->part == PREPASS_TOP_AND_BOTTOM) {
        begin_part(prepass, scheduler, PREPASS_SIDES, limit);
        return true;
    }
    bool proved_interior = prepass->part == PREPASS_GRID && undecided == 0;
    if (proved_interior || limit >= prepass->max_search ||
        limit / SEARCH_FACTOR >= prepass->first_limit)
        return false;
    begin_part(prepass, scheduler, PREPASS_TOP_AND_BOTTOM,
               i64_min(limit * GROWTH, prepass->max_search));
    return true;
}

/* Chooses the automatic iteration limit: begins a round with a higher one, or else writes the
 * result and returns false. Devices find cycles at different steps, so what they prove may end a
 * prepass early, but never changes its result. */
static bool raise_limit_or_finish(Prepass *prepass, Scheduler *scheduler, const Sample *samples)
{
    i64 limit = prepass->limit;
    Outcomes outcomes = count_outcomes(prepass, samples);
    int escaped = outcomes.escaped;
    if (escaped == 0 && search_further(prepass, scheduler, outcomes.undecided))
        return true;
    if (escaped > 0 && prepass->part != PREPASS_GRID) {
        begin_part(prepass, scheduler, PREPASS_GRID, limit);
        return true;
    }
    /* Bounded, since rounding can trap an orbit that should escape. */
    bool some_will_escape = prepass->all_escape && escaped > 0 && escaped < PREPASS_PIXELS &&
                            limit / SEARCH_FACTOR < prepass->first_limit;
    if ((outcomes.late * LATE_ONE_IN > escaped || some_will_escape) && limit < prepass->max_limit) {
        begin_part(prepass, scheduler, PREPASS_GRID, raised(prepass, limit, GROWTH));
        return true;
    }
    histogram_measure(&prepass->stats, samples, prepass_pixels(prepass), prepass->escape_level);
    prepass->stats.limit = raised(prepass, escaped > 0 ? limit : prepass->first_limit, GROWTH);
    return false;
}

/* A round's slowest points can take far longer than the rest. They need not be waited for if the
 * limit must rise whatever they give. */
static void raise_limit_early(Prepass *prepass, Scheduler *scheduler, const Sample *samples)
{
    if (prepass->part != PREPASS_GRID || prepass->limit == prepass->max_limit ||
        scheduler_ready_pixels(scheduler) < PREPASS_PIXELS)
        return;
    Outcomes outcomes = count_outcomes(prepass, samples);
    if (outcomes.late * LATE_ONE_IN > outcomes.escaped + outcomes.pending)
        begin_part(prepass, scheduler, PREPASS_GRID, raised(prepass, prepass->limit, GROWTH));
}

Work prepass_advance(Prepass *prepass, Scheduler *scheduler, double deadline, Error *error)
{
    for (;;) {
        Work work = WORK_DONE;
        if (clock_now() < prepass->next_look)
            work = scheduler_advance(scheduler, fmin(deadline, prepass->next_look), error);
        if (work == WORK_DONE || (work == WORK_BUSY && prepass->next_look < deadline))
            work = scheduler_settle(scheduler, deadline, error);
        if (work != WORK_DONE)
            return work;
        Sample samples[PREPASS_PIXELS];
        if (!sample_store_read(&prepass->samples, scheduler->device, samples,
                               prepass_pixels(prepass), error))
            return WORK_FAILED;
        prepass->next_look = clock_now() + LOOK_SECONDS;
        if (scheduler->items > 0)
            raise_limit_early(prepass, scheduler, samples);
        else if (!raise_limit_or_finish(prepass, scheduler, samples))
            return WORK_DONE;
    }
}

void prepass_close(Prepass *prepass, Device *device)
{
    sample_store_release(&prepass->samples, device);
}
