#include "viewer/autopilot.h"

#include "base/hash.h"
#include "base/system.h"
#include "base/util.h"
#include "render/offline.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 48, /* of the probe */
    REACH = 2, /* of the cells round one that its score counts */
};

static const double OCTAVES_PER_SECOND = 1.1;
static const double CENTRING_RATE = 0.9; /* a second */
static const double OCTAVES_PER_PROBE = 0.7;
static const double MAX_LEAD = 2; /* in octaves, over the probe and over the picture */

void autopilot_init(Autopilot *autopilot, Notice *notice)
{
    *autopilot = (Autopilot){.notice = notice};
    view_init(&autopilot->steered);
    point_init(&autopilot->aim);
    scene_init(&autopilot->probe);
}

void autopilot_destroy(Autopilot *autopilot)
{
    task_close(&autopilot->task);
    renderer_close(autopilot->renderer);
    scene_destroy(&autopilot->probe);
    point_destroy(&autopilot->aim);
    view_destroy(&autopilot->steered);
}

/* From 0 to 1. Counts on a smooth slope have no second difference, and an edge has a large one. */
static double roughness(const Sample *cell)
{
    const int neighbours[] = {-1, 1, -SIDE, SIDE};
    const double saturation = 3;
    if (cell->status != SAMPLE_ESCAPED)
        return 0;
    double laplacian = 0;
    for (int index = 0; index < LENGTH(neighbours); index++) {
        const Sample *other = cell + neighbours[index];
        laplacian +=
            other->status == SAMPLE_ESCAPED ? (double)(other->count - cell->count) : 1 << 10;
    }
    return clamp(log2(fabs(laplacian) + 1e-9) - 1, 0, saturation) / saturation;
}

/* Detail counts for it. The inside counts against it, and so do high counts, since those lead into
 * cusps, where the limit grows without end. */
static double score_of(const Sample *cell, i64 lowest, i64 highest)
{
    double detail = 0;
    double inside = 0;
    for (int down = -REACH; down <= REACH; down++) {
        for (int across = -REACH; across <= REACH; across++) {
            const Sample *other = cell + (down * SIDE + across);
            detail += roughness(other) / pow(2 * REACH + 1, 2);
            inside += other->status != SAMPLE_ESCAPED ? 0.05 : 0;
        }
    }
    return fmin(detail, 0.7) - inside -
           0.5 * log2((double)(cell->count - lowest) + 1) / log2((double)(highest - lowest) + 2);
}

static void choose_heading(Autopilot *autopilot, const Sample *samples)
{
    const double whim = 0.12; /* so that flights differ, and a spiral is left in the end */
    const double steadiness = 0.9;
    i64 lowest = INT64_MAX;
    i64 highest = 0;
    for (const Sample *cell = samples; cell < samples + (ptrdiff_t)SIDE * SIDE; cell++) {
        lowest = cell->status == SAMPLE_ESCAPED ? i64_min(lowest, cell->count) : lowest;
        highest = cell->status == SAMPLE_ESCAPED ? i64_max(highest, cell->count) : highest;
    }
    Offset before = autopilot->heading;
    double best = -INFINITY;
    for (int row = REACH + 1; row < SIDE - REACH - 1; row++) {
        for (int column = REACH + 1; column < SIDE - REACH - 1; column++) {
            const Sample *cell = samples + (row * SIDE + column);
            if (roughness(cell) == 0)
                continue;
            Offset at = offset_of_pixel(column + 0.5, row + 0.5, SIDE, SIDE);
            const uint64_t seed[] = {autopilot->probes, (uint64_t)(cell - samples)};
            double chance = (double)(hash_bytes(HASH_START, seed, sizeof seed) >> 20 & 0xff) / 0xff;
            double score = score_of(cell, lowest, highest) + whim * chance -
                           steadiness * hypot(at.x - before.x, at.y - before.y);
            autopilot->heading = score > best ? at : autopilot->heading;
            best = fmax(score, best);
        }
    }
    autopilot->found = best > -INFINITY;
}

static bool probe(void *context, Progress *progress, Error *error)
{
    Autopilot *autopilot = context;
    if (!autopilot->renderer)
        autopilot->renderer =
            renderer_open((RendererConfig){{.kind = DEVICE_CPU}, .quiet = true}, error);
    if (!autopilot->renderer)
        return false;
    OfflineRenderer offline = offline_renderer(autopilot->renderer, progress);
    Sample samples[SIDE * SIDE];
    renderer_start(offline.renderer, &autopilot->probe, (RenderOptions){.reuse_orbit = true});
    bool ok = offline_draw(&offline, region_whole(&autopilot->probe, 1), 8, error) &&
              offline_read_samples(&offline, samples, error);
    if (ok)
        choose_heading(autopilot, samples);
    return ok;
}

static bool start_probe(Autopilot *autopilot, const Scene *scene, Error *error)
{
    Scene *small = &autopilot->probe;
    view_copy(&small->view, &scene->view);
    small->iterations = scene->iterations;
    small->escape_radius = scene->escape_radius;
    small->width = small->height = SIDE;
    autopilot->heading =
        autopilot->has_aim ? view_offset_of(&small->view, &autopilot->aim) : (Offset){0, 0};
    autopilot->probes++;
    return task_start(&autopilot->task, probe, autopilot, error);
}

static void stop(Autopilot *autopilot)
{
    task_cancel(&autopilot->task);
    autopilot->flying = false;
}

void autopilot_toggle(Autopilot *autopilot, LiveScene *live)
{
    if (autopilot->flying) {
        stop(autopilot);
        return;
    }
    if (live->shown.kernel) {
        notice_say(autopilot->notice, "The autopilot cannot follow your own kernel");
        return;
    }
    live->animating = false;
    view_copy(&autopilot->steered, &live_scene_grab(live)->target);
    autopilot->flying = true;
    autopilot->has_aim = false;
    autopilot->aim_depth = NAN;
    autopilot->last_time = clock_now();
    autopilot->probes = (uint64_t)(autopilot->last_time * 1e3);
    notice_say(autopilot->notice, "Autopilot. Esc or any move stops it");
}

static bool keep_probing(Autopilot *autopilot, const LiveScene *live, Error *error)
{
    Scene target = live_scene_target(live);
    if (!autopilot->task.running)
        return fabs(view_depth(&target.view) - autopilot->aim_depth) < OCTAVES_PER_PROBE ||
               start_probe(autopilot, &target, error);
    Work work = task_wait(&autopilot->task, 0, error);
    if (work != WORK_DONE)
        return work == WORK_BUSY;
    const View *probed = &autopilot->probe.view;
    autopilot->aim_depth = view_depth(probed);
    autopilot->has_aim = autopilot->found;
    view_point_at(probed, autopilot->found ? autopilot->heading : (Offset){0, 0}, &autopilot->aim);
    return autopilot->found || autopilot->aim_depth > 0 || FAIL(error, "there is no edge in sight");
}

void autopilot_update(Autopilot *autopilot, LiveScene *live, const View *drawn, Tick *tick)
{
    if (!autopilot->flying)
        return;
    Error error;
    bool taken_over = !view_equal(&live->camera.target, &autopilot->steered);
    if (taken_over || !keep_probing(autopilot, live, &error)) {
        stop(autopilot);
        if (!taken_over) {
            error_locate(&error, "the autopilot has stopped");
            notice_warn(autopilot->notice, &error);
        }
        return;
    }
    tick->busy = true;
    double seconds = fmin(clock_now() - autopilot->last_time, 0.1);
    autopilot->last_time = clock_now();
    if (isnan(autopilot->aim_depth))
        return;
    double depth = view_depth(&autopilot->steered);
    double lead = fmax(fabs(depth - autopilot->aim_depth), depth - view_depth(drawn));
    seconds *= clamp(MAX_LEAD - lead, 0, 1);
    Offset at = view_offset_of(&autopilot->steered, &autopilot->aim);
    double rest = exp(-CENTRING_RATE * seconds);
    camera_steer(&live->camera, &autopilot->aim, (Offset){at.x * rest, at.y * rest},
                 depth + (autopilot->has_aim ? 1 : -1) * OCTAVES_PER_SECOND * seconds);
    view_copy(&autopilot->steered, &live->camera.target);
}
