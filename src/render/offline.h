/* Blocking calls on a Renderer, for work that has a thread to itself. They report progress, and
 * fail after Ctrl+C or once their task is cancelled. */
#ifndef RENDER_OFFLINE_H
#define RENDER_OFFLINE_H

#include "base/progress.h"
#include "render/renderer.h"

typedef struct {
    Renderer *renderer;
    Progress *progress;                   /* may be NULL */
    double first_fraction, last_fraction; /* of the whole job, between which the next call lies */
} OfflineRenderer;

static inline OfflineRenderer offline_renderer(Renderer *renderer, Progress *progress)
{
    return (OfflineRenderer){renderer, progress, 0, 1};
}

bool offline_may_go_on(const OfflineRenderer *offline, Error *error);

/* Starts the scene, and works only until the status has its limit and stats. */
bool offline_prepass(OfflineRenderer *offline, const Scene *scene, Error *error);

/* Draws a region of the scene that was started, with all of its samples. */
bool offline_draw(OfflineRenderer *offline, Region region, int channel_bits, Error *error);

/* As the renderer's reads, the first with `keep`. If the GPU fails, they wait for the CPU. */
bool offline_read_pixels(OfflineRenderer *offline, const void **pixels, Error *error);
bool offline_read_samples(OfflineRenderer *offline, Sample *samples, Error *error);
bool offline_read_channel(OfflineRenderer *offline, Channel channel, float *values, Error *error);

#endif
