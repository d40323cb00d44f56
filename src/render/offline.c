#include "render/offline.h"

#include "base/system.h"

bool offline_may_go_on(const OfflineRenderer *offline, Error *error)
{
    bool cancelled = offline->progress && progress_cancelled(offline->progress);
    return (!cancelled && !interrupt_requested()) || FAIL(error, "interrupted");
}

static void report(const OfflineRenderer *offline, double fraction)
{
    double first = offline->first_fraction;
    if (offline->progress)
        progress_report(offline->progress, first + (offline->last_fraction - first) * fraction);
}

static bool finish(OfflineRenderer *offline, Error *error)
{
    const double report_seconds = 0.05;
    while (offline_may_go_on(offline, error)) {
        Work work = renderer_advance(offline->renderer, clock_now() + report_seconds, error);
        if (work == WORK_FAILED)
            return false;
        report(offline, work == WORK_DONE ? 1 : renderer_status(offline->renderer).progress);
        if (work == WORK_DONE)
            return true;
    }
    return false;
}

bool offline_prepass(OfflineRenderer *offline, const Scene *scene, Error *error)
{
    renderer_start(offline->renderer, scene, (RenderOptions){0});
    return finish(offline, error);
}

bool offline_draw(OfflineRenderer *offline, Region region, int channel_bits, Error *error)
{
    int samples = renderer_status(offline->renderer).scene->samples;
    renderer_draw(offline->renderer, region, samples, channel_bits);
    return finish(offline, error);
}

bool offline_read_pixels(OfflineRenderer *offline, const void **pixels, Error *error)
{
    Work work = WORK_BUSY;
    do
        work = renderer_read_pixels(offline->renderer, true, pixels, error);
    while (work == WORK_BUSY && finish(offline, error));
    return work == WORK_DONE;
}

bool offline_read_samples(OfflineRenderer *offline, Sample *samples, Error *error)
{
    Work work = WORK_BUSY;
    do
        work = renderer_read_samples(offline->renderer, samples, error);
    while (work == WORK_BUSY && finish(offline, error));
    return work == WORK_DONE;
}

bool offline_read_channel(OfflineRenderer *offline, Channel channel, float *values, Error *error)
{
    Work work = WORK_BUSY;
    do
        work = renderer_read_channel(offline->renderer, channel, values, error);
    while (work == WORK_BUSY && finish(offline, error));
    return work == WORK_DONE;
}
