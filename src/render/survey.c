#include "render/survey.h"

#include "base/util.h"
#include "kernels/tally.h"

#include <limits.h>
#include <math.h>

enum {
    SURVEY_PIXELS = SURVEY_SIDE * SURVEY_SIDE,
    FIRST_LIMIT = 1024,
    GROWTH = 4,
    LATE_ONE_IN = 200,    /* more escapes than this in the limit's second half: raise it */
    SEARCH_FACTOR = 1024, /* how far past the first limit to look for any escape at all */
    INTERIOR_FACTOR = 4,  /* the limit, over the first, for a view where nothing escapes */
};

static const float SPREAD_QUANTILE = 0.2F;

static int raised(const Survey *survey, int limit, int factor)
{
    return (int)fmin((double)limit * factor, survey->most_limit);
}

static void try_limit(Survey *survey, Sweep *sweep, int limit)
{
    survey->launch.params.slice.limit = limit;
    sweep_begin(sweep, &survey->launch, SURVEY_SIDE);
}

bool survey_begin(Survey *survey, Sweep *sweep, const Launch *launch, int least_count,
                  float escape_level, Error *error)
{
    if (!buffer_reserve(&survey->samples, sweep->device, SURVEY_PIXELS * sizeof(Sample), error))
        return false;
    survey->launch = *launch;
    survey->launch.buffers.slice.samples = survey->samples.memory;
    survey->escape_level = escape_level;
    survey->most_limit = launch->params.slice.limit;
    survey->first_limit = raised(survey, FIRST_LIMIT, 1);
    while (survey->first_limit < int_min(least_count, survey->most_limit))
        survey->first_limit = raised(survey, survey->first_limit, GROWTH);
    try_limit(survey, sweep, survey->first_limit);
    return true;
}

static bool take_tally(Survey *survey, Device *device, Tally *tally, Error *error)
{
    *tally = (Tally){.least_count = INT_MAX, .least_fraction = INT_MAX};
    if (!buffer_fill(&survey->tally, device, tally, sizeof *tally, error))
        return false;
    Launch launch = {
        .kernel = KERNEL_TALLY,
        .params.tally = {.pixels = SURVEY_PIXELS,
                         .late_count = survey->launch.params.slice.limit / 2,
                         .escape_level = survey->escape_level},
        .buffers.tally = {survey->samples.memory, survey->tally.memory},
    };
    for (int step = TALLY_LEAST_COUNT; step <= TALLY_HISTOGRAM; step++) {
        launch.params.tally.step = step;
        if (!device->ops->launch(device, &launch, error))
            return false;
    }
    return device->ops->download(device, tally, survey->tally.memory, sizeof *tally, error);
}

static void describe(Spectrum *spectrum, const Tally *tally, int escaped)
{
    *spectrum = (Spectrum){.spread = 1};
    if (escaped == 0)
        return;
    spectrum->base_count = tally->least_count;
    spectrum->base_fraction = tally_least_fraction(tally);
    int below = 0;
    for (int bin = 0; bin < TALLY_BINS; bin++) {
        below += tally->bins[bin];
        float before = spectrum->share_below[bin];
        float after = spectrum->share_below[bin + 1] = (float)below / (float)escaped;
        if (before < SPREAD_QUANTILE && after >= SPREAD_QUANTILE)
            spectrum->spread =
                tally_excess((float)bin + (SPREAD_QUANTILE - before) / (after - before));
    }
}

Work survey_advance(Survey *survey, Sweep *sweep, double deadline, Error *error)
{
    for (;;) {
        Work work = sweep_advance(sweep, deadline, error);
        work = work == WORK_DONE ? sweep_settle(sweep, deadline, error) : work;
        if (work != WORK_DONE)
            return work;
        Tally tally;
        if (!take_tally(survey, sweep->device, &tally, error))
            return WORK_FAILED;
        int escaped = 0;
        for (int bin = 0; bin < TALLY_BINS; bin++)
            escaped += tally.bins[bin];
        int limit = survey->launch.params.slice.limit;
        bool too_low = escaped > 0 ? tally.late * LATE_ONE_IN > escaped
                                   : limit / SEARCH_FACTOR < survey->first_limit;
        if (!too_low || limit == survey->most_limit) {
            describe(&survey->spectrum, &tally, escaped);
            survey->spectrum.limit = escaped > 0
                                         ? raised(survey, limit, GROWTH)
                                         : raised(survey, survey->first_limit, INTERIOR_FACTOR);
            return WORK_DONE;
        }
        try_limit(survey, sweep, raised(survey, limit, GROWTH));
    }
}

void survey_close(Survey *survey, Device *device)
{
    buffer_release(&survey->samples, device);
    buffer_release(&survey->tally, device);
}
