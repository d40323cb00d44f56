/* The prepass iterates a coarse grid over the view, before its pixels are drawn. That gives the
 * automatic iteration limit, and the range of counts that the colours follow. It does not depend on
 * the image's size, so strips, previews and exports of any size all get the same colours. */
#ifndef RENDER_PREPASS_H
#define RENDER_PREPASS_H

#include "deep/limit_hint.h"
#include "render/sample_store.h"
#include "render/scheduler.h"
#include "scene/iteration_stats.h"

enum {
    PREPASS_SIDE = 96,
    PREPASS_PIXELS = PREPASS_SIDE * PREPASS_SIDE,
};

typedef enum {
    PREPASS_GRID,
    PREPASS_TOP_AND_BOTTOM,
    PREPASS_SIDES,
} PrepassPart;

typedef struct {
    Launch launch;
    PrepassPart part; /* that is being iterated */
    i64 first_limit, limit, max_limit;
    i64 max_search;   /* the highest limit while nothing has escaped */
    double next_look; /* at the samples of the round under way, by clock_now */
    unsigned channels;
    bool all_escape;
    float escape_level;
    IterationStats stats;
    SampleStore samples;
} Prepass;

/* The highest automatic limit, for a reference orbit of this many steps, or of 0 if there is none.
 */
i64 prepass_max_limit(i64 orbit_steps);

/* The launch is for a grid of PREPASS_SIDE squared, and its limit is the highest allowed. */
bool prepass_begin(Prepass *prepass, Scheduler *scheduler, const Launch *launch, unsigned channels,
                   bool automatic, LimitHint limit_hint, float escape_level, Error *error);
Work prepass_advance(Prepass *prepass, Scheduler *scheduler, double deadline, Error *error);

/* Of the part that was last iterated. */
int prepass_pixels(const Prepass *prepass);

void prepass_close(Prepass *prepass, Device *device);

#endif
