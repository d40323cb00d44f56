/* The inside of a Renderer: the phases from a scene to its samples, on one device. It is a state
 * machine that never blocks for longer than it is told:
 *
 *     pipeline_prepare        the precision, the reference orbit and the prepass of a scene
 *     pipeline_draw           the samples of a region of it; again for each further region
 *     pipeline_advance        until WORK_DONE
 *     pipeline_paint          at any time after pipeline_settle, and as often as wanted */
#ifndef RENDER_PIPELINE_H
#define RENDER_PIPELINE_H

#include "render/device_reference.h"
#include "render/prepass.h"
#include "render/sample_grid.h"
#include "render/style.h"

typedef enum {
    PHASE_START,
    PHASE_ORBIT,
    PHASE_PREPASS,
    PHASE_READY, /* for a region */
    PHASE_PIXELS,
} Phase;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its order is for the reader */
typedef struct {
    Device *device;
    ReferenceCache *references;
    Scene scene;
    RenderOptions options;
    Precision precision;
    Phase phase;
    unsigned channels; /* that the samples come with */
    StatisticsSpec statistics;
    bool has_prepass;
    bool graded;      /* the limit is that of the scene's grade */
    bool exact_orbit; /* false if a nearby view's was used */
    i64 limit;
    LimitHint limit_hint; /* of the scene's set; kept, since it can be slow to find */
    bool knows_limit_hint;
    Region region;
    int samples_wanted, samples_done;
    DeviceReference reference;
    bool styled;       /* the tables on the device are those of the look */
    bool painted;      /* by the iteration kernel, into `picture` */
    void *picture;     /* where 8-bit pixels are wanted after the next advance; may be NULL */
    Dynamics dynamics; /* open for FAMILY_FORMULA, once the scene has started */
    int uniform_bits;  /* of those on the device; 0 if the dynamics are not yet of this scene */
    FrameInputs user_inputs; /* if the scene has the user's kernel */
    Scheduler scheduler;
    Prepass prepass;
    Buffer uniforms;
    IterationStats stats; /* that the colours follow: the lock's, the grade's or the prepass's */
    StyleTables style;
    Buffer tables, sums;
    SampleStore samples[2]; /* at the pixels' centres, and jittered */
    SampleStore map;
} Pipeline;

/* The device and the cache must outlive the pipeline. See Scheduler for `watched`. */
void pipeline_init(Pipeline *pipeline, Device *device, ReferenceCache *references, bool watched);
void pipeline_destroy(Pipeline *pipeline);

/* If the buffers are far larger than this scene needs and the device is idle, frees them, and the
 * samples with them; likewise a long orbit that is not needed. Drawing does so by itself. */
void pipeline_shrink(Pipeline *pipeline, const Scene *scene, bool needs_orbit);

/* These two drop the work under way. */
void pipeline_prepare(Pipeline *pipeline, const Scene *scene, RenderOptions options);
void pipeline_draw(Pipeline *pipeline, Region region, int samples);

/* Asks for more samples of the same region. */
void pipeline_refine(Pipeline *pipeline, int samples);

/* Takes a new look for the samples at the pixels' centres, and drops the jittered ones. Returns
 * false if the look needs something that was not computed. */
bool pipeline_restyle(Pipeline *pipeline, const Look *look);

/* Deadlines are by clock_now, and may be INFINITY. */
Work pipeline_advance(Pipeline *pipeline, double deadline, Error *error);

/* Waits until the device is idle, and starts nothing. */
Work pipeline_settle(Pipeline *pipeline, double deadline, Error *error);

/* Launches the painting of RGBA into the device's memory: one pixel for each sample of the region,
 * with 8 or 16 bits to a channel. Those not yet known get alpha 0. */
bool pipeline_paint(Pipeline *pipeline, void *pixels, int channel_bits, Error *error);

/* Copies out the samples at the pixels' centres. */
bool pipeline_read(Pipeline *pipeline, Sample *samples, Error *error);

SampleGrid pipeline_sample_grid(const Pipeline *pipeline);
int pipeline_pixels(const Pipeline *pipeline);

/* A rough fraction of the region's work that is done. */
double pipeline_fraction(const Pipeline *pipeline);

#endif
