#include "render/pipeline.h"

#include "base/memory.h"
#include "base/system.h"
#include "base/util.h"
#include "deep/start.h"
#include "kernels/colour/paint.h"
#include "render/kernel_inputs.h"
#include "render/source_ranges.h"

#include <math.h>
#include <stdlib.h>

void pipeline_init(Pipeline *pipeline, Device *device, ReferenceCache *references, bool watched)
{
    *pipeline = (Pipeline){
        .device = device,
        .references = references,
        .scheduler = {.device = device, .watched = watched},
    };
    scene_init(&pipeline->scene);
    device_reference_init(&pipeline->reference, device);
}

static void release_pixels(Pipeline *pipeline)
{
    buffer_release(&pipeline->sums, pipeline->device);
    for (int index = 0; index < LENGTH(pipeline->samples); index++)
        sample_store_release(&pipeline->samples[index], pipeline->device);
    scheduler_close(&pipeline->scheduler);
    pipeline->samples_done = 0;
}

void pipeline_destroy(Pipeline *pipeline)
{
    Device *device = pipeline->device;
    device->ops->cancel(device);
    release_pixels(pipeline); /* which waits for the device */
    sample_store_release(&pipeline->map, device);
    device_reference_destroy(&pipeline->reference);
    buffer_release(&pipeline->uniforms, device);
    dynamics_close(&pipeline->dynamics);
    buffer_release(&pipeline->tables, device);
    prepass_close(&pipeline->prepass, device);
    scene_destroy(&pipeline->scene);
}

void pipeline_shrink(Pipeline *pipeline, const Scene *scene, bool needs_orbit)
{
    size_t enough = (size_t)scene->width * (size_t)scene->height * sizeof(PackedSample);
    bool has_spare_pixels = pipeline->samples[0].packed.size > 2 * enough;
    bool has_spare_orbit = !needs_orbit && device_reference_is_large(&pipeline->reference);
    Error ignored; /* it will come up again with the next launch */
    if (!(has_spare_pixels || has_spare_orbit) ||
        pipeline->device->ops->wait(pipeline->device, 0, &ignored) != WORK_DONE)
        return;
    if (has_spare_pixels)
        release_pixels(pipeline);
    if (has_spare_orbit)
        device_reference_release(&pipeline->reference);
}

static void drop_slices(Pipeline *pipeline)
{
    pipeline->device->ops->cancel(pipeline->device);
    pipeline->scheduler.in_flight = false;
}

/* Those that this look is given in place of the view's own, or NULL. */
static const IterationStats *given_stats(const Pipeline *pipeline, const Look *look)
{
    return look->lock.state == LOCK_HELD ? &look->lock.stats
           : pipeline->graded            ? &pipeline->scene.grade.stats
                                         : NULL;
}

static bool colours_need_prepass(const Pipeline *pipeline, const Look *look)
{
    const IterationStats *given = given_stats(pipeline, look);
    return !look_has_ranges(look, given) || (look->lock.state == LOCK_WANTED && !given);
}

static bool limit_needs_prepass(const Pipeline *pipeline)
{
    return pipeline->scene.iterations == AUTOMATIC && !pipeline->graded;
}

void pipeline_prepare(Pipeline *pipeline, const Scene *scene, RenderOptions options)
{
    drop_slices(pipeline);
    if (!view_same_set(&scene->view, &pipeline->scene.view) ||
        scene->escape_radius != pipeline->scene.escape_radius)
        pipeline->knows_limit_hint = false;
    if (!view_same_set(&scene->view, &pipeline->scene.view) || !pipeline->dynamics.program)
        pipeline->uniform_bits = 0;
    scene_copy(&pipeline->scene, scene);
    if (scene->kernel)
        pipeline->user_inputs = kernel_inputs(scene);
    const DeviceInfo *info = options.precision_of ? options.precision_of : &pipeline->device->info;
    pipeline->precision = options.precision ? *options.precision : precision_choose(scene, info);
    pipeline->options = options;
    pipeline->options.precision = NULL;
    pipeline->options.precision_of = NULL;
    pipeline->phase = PHASE_START;
    pipeline->channels = style_channels(scene, &scene->look) | options.channels;
    const Grade *grade = scene_grade(scene);
    pipeline->graded = grade && grade->has_stats;
    pipeline->has_prepass = limit_needs_prepass(pipeline) ||
                            (!options.unpainted && colours_need_prepass(pipeline, &scene->look));
    if (pipeline->graded)
        pipeline->limit = grade->stats.limit;
    StatisticsSpec statistics = style_statistics(scene, &scene->look);
    if (statistics.kinds != pipeline->statistics.kinds ||
        !style_statistics_serve(&pipeline->statistics, &statistics))
        device_reference_drop_statistics(&pipeline->reference);
    pipeline->statistics = statistics;
    pipeline->exact_orbit = true;
    pipeline->styled = false;
    pipeline->samples_wanted = pipeline->samples_done = 0;
}

void pipeline_draw(Pipeline *pipeline, Region region, int samples)
{
    if (pipeline->phase == PHASE_PIXELS) {
        drop_slices(pipeline);
        pipeline->phase = PHASE_READY;
    }
    pipeline->region = region;
    pipeline->picture = NULL;
    pipeline->samples_wanted = samples;
    pipeline->samples_done = 0;
}

void pipeline_refine(Pipeline *pipeline, int samples)
{
    pipeline->samples_wanted = samples;
}

bool pipeline_restyle(Pipeline *pipeline, const Look *look)
{
    StatisticsSpec statistics = style_statistics(&pipeline->scene, look);
    if ((style_channels(&pipeline->scene, look) & ~pipeline->channels) ||
        !style_statistics_serve(&pipeline->statistics, &statistics) ||
        (colours_need_prepass(pipeline, look) && !pipeline->has_prepass))
        return false;
    pipeline->scene.look = *look;
    pipeline->styled = false;
    if (pipeline->samples_done > 0) {
        drop_slices(pipeline);
        pipeline->phase = PHASE_READY;
        pipeline->samples_wanted = pipeline->samples_done = 1;
    }
    return true;
}

SampleGrid pipeline_sample_grid(const Pipeline *pipeline)
{
    return sample_grid_of_region(&pipeline->scene, pipeline->region, pipeline->samples_done);
}

int pipeline_pixels(const Pipeline *pipeline)
{
    SampleGrid grid = pipeline_sample_grid(pipeline);
    return grid.columns * grid.rows;
}

static int family_of(const Pipeline *pipeline)
{
    return pipeline->options.typed ? FAMILY_FORMULA : scene_family(&pipeline->scene);
}

static Launch launch_for(const Pipeline *pipeline, const SampleGrid *grid)
{
    Precision precision = pipeline->precision;
    /* The tuned kernel's blocks assume that no orbit comes back, which takes a radius of 2. And
     * it leaves a cycle before the limit. */
    const Program *program = pipeline->dynamics.program;
    bool plain =
        pipeline->options.plain || pipeline->channels & CHANNELS_AT_LIMIT ||
        (pipeline->scene.escape_radius < 2 && (!program || program->traits.escape_is_final));
    Launch launch = {
        .kernel = precision.perturbed ? KERNEL_PERTURBED
                  : plain             ? KERNEL_PLAIN
                                      : KERNEL_TUNED,
        .bits = precision.bits,
        .family = family_of(pipeline),
        .rung = pipeline->options.rung,
        .interpreted = pipeline->options.typed,
        .program = program,
        .user_source = pipeline->scene.kernel,
        .user_name = pipeline->scene.kernel_name,
        .user_inputs = &pipeline->user_inputs,
        .params.slice = sample_grid_params(grid, &pipeline->scene, precision, &pipeline->dynamics,
                                           &pipeline->reference.layout),
        .buffers.slice = {.parameters = pipeline->uniforms.memory,
                          .reference = device_reference_buffers(&pipeline->reference),
                          .bla_statistics = pipeline->reference.statistics.memory},
    };
    launch.params.slice.limit = pipeline->limit;
    launch.params.slice.statistics = pipeline->statistics;
    launch.params.slice.angle_gradient = pipeline->options.angle_gradient;
    return launch;
}

static bool upload_uniforms(Pipeline *pipeline, Error *error)
{
    const Program *program = pipeline->dynamics.program;
    int bits = pipeline->precision.bits;
    if (!program || pipeline->uniform_bits == bits)
        return true;
    size_t count = (size_t)program->uniform_count;
    float *f32 = xmalloc(count * sizeof *f32);
    for (size_t index = 0; index < count; index++)
        f32[index] = (float)program->uniforms[index];
    bool ok =
        buffer_fill(&pipeline->uniforms, pipeline->device,
                    bits == 32 ? (void *)f32 : program->uniforms, count * (size_t)bits / 8, error);
    free(f32);
    pipeline->uniform_bits = ok ? bits : 0;
    return ok;
}

/* The device is idle now, so no launch still reads the old program. */
static bool open_dynamics(Pipeline *pipeline, Error *error)
{
    Dynamics *dynamics = &pipeline->dynamics;
    bool wanted = family_of(pipeline) == FAMILY_FORMULA;
    if (!wanted || pipeline->uniform_bits == 0)
        dynamics_close(dynamics);
    return !wanted ||
           ((dynamics->program || dynamics_open(dynamics, &pipeline->scene.view, error)) &&
            (!pipeline->precision.perturbed || program_perturb(dynamics->program, error)) &&
            upload_uniforms(pipeline, error));
}

/* Changes the spec to the orbit that a film used for this frame, if that serves it. */
static bool use_graded_orbit(const Scene *scene, ReferenceSpec *spec)
{
    const Grade *grade = scene_grade(scene);
    if (!grade || !grade->has_orbit)
        return false;
    Reference shared = {.spec = *spec};
    shared.spec.view.center = grade->orbit_center; /* borrows its numbers */
    shared.spec.radius_exponent = grade->orbit_exponent;
    if (!reference_serves(&shared, spec))
        return false;
    *spec = shared.spec;
    return true;
}

static Work upload_bla_statistics(Pipeline *pipeline, double deadline, Error *error)
{
    if (pipeline->reference.has_statistics || !(pipeline->statistics.kinds & STATISTICS_OF_ORBIT))
        return WORK_DONE;
    SampleGrid grid = sample_grid_across_view(&pipeline->scene, PREPASS_SIDE);
    Launch launch = launch_for(pipeline, &grid);
    return device_reference_add_statistics(&pipeline->reference, &pipeline->references->newest,
                                           &launch.params.slice, deadline, error);
}

static Work obtain_reference(Pipeline *pipeline, double deadline, Error *error)
{
    if (!pipeline->precision.perturbed)
        return WORK_DONE;
    Precision *precision = &pipeline->precision;
    ReferenceSpec spec =
        reference_spec(&pipeline->scene, precision->may_widen ? AUTOMATIC : precision->bits);
    if (pipeline->options.plain_orbit_steps > 0)
        spec.plain_steps = pipeline->options.plain_orbit_steps;
    bool exact = use_graded_orbit(&pipeline->scene, &spec) || !pipeline->options.reuse_orbit;
    Work work =
        reference_cache_obtain(pipeline->references, &spec, exact, deadline - clock_now(), error);
    if (work != WORK_DONE)
        return work;
    precision->bits = pipeline->references->newest.bits;
    pipeline->exact_orbit = reference_spec_equal(&pipeline->references->newest.spec, &spec);
    return upload_uniforms(pipeline, error) &&
                   device_reference_upload(&pipeline->reference, pipeline->references, error)
               ? upload_bla_statistics(pipeline, deadline, error)
               : WORK_FAILED;
}

/* The reference knows more of a long c than fp64 does. Few pixels escape before it ends. */
static LimitHint prepass_limit_hint(Pipeline *pipeline)
{
    const Reference *orbit = &pipeline->reference.layout;
    if (!pipeline->knows_limit_hint)
        pipeline->limit_hint = limit_hint_of_set(&pipeline->scene, &pipeline->dynamics);
    pipeline->knows_limit_hint = true;
    LimitHint hint = pipeline->limit_hint;
    if (pipeline->precision.perturbed) {
        hint.count = i64_max(hint.count, orbit->centre_steps);
        hint.all_escape = false;
    }
    if (pipeline->precision.perturbed && orbit->critical_escapes)
        hint = limit_hint_join(
            hint, limit_hint_of_escape(&pipeline->scene.view.formula, orbit->critical_steps));
    hint.all_escape &= !pipeline->scene.kernel;
    return hint;
}

static bool begin_prepass(Pipeline *pipeline, Error *error)
{
    const Scene *scene = &pipeline->scene;
    const Reference *orbit = pipeline->precision.perturbed ? &pipeline->reference.layout : NULL;
    if (scene->iterations != AUTOMATIC)
        pipeline->limit = scene->iterations;
    if (!pipeline->has_prepass)
        return true;
    SampleGrid grid = sample_grid_across_view(scene, PREPASS_SIDE);
    Launch launch = launch_for(pipeline, &grid);
    if (limit_needs_prepass(pipeline))
        launch.params.slice.limit = orbit && orbit->unfinished
                                        ? reference_spec_max_steps(&orbit->spec)
                                        : prepass_max_limit(orbit ? orbit->centre_steps : 0);
    return prepass_begin(&pipeline->prepass, &pipeline->scheduler, &launch, pipeline->channels,
                         limit_needs_prepass(pipeline), prepass_limit_hint(pipeline),
                         style_escape_level(scene), error);
}

/* A range that was measured in this view is kept, for any later look that has the same source. */
static bool settle_stats(Pipeline *pipeline, Error *error)
{
    const IterationStats *given = given_stats(pipeline, &pipeline->scene.look);
    IterationStats *stats = &pipeline->stats;
    *stats = given ? *given : pipeline->prepass.stats;
    stats->limit = pipeline->has_prepass && !pipeline->graded ? pipeline->prepass.stats.limit
                                                              : pipeline->limit;
    if (!source_ranges_fill(stats, &pipeline->scene, &pipeline->prepass, pipeline->device, error))
        return false;
    if (!given)
        pipeline->prepass.stats = *stats;
    return true;
}

static Work finish_prepass(Pipeline *pipeline, double deadline, Error *error)
{
    Work work = pipeline->has_prepass
                    ? prepass_advance(&pipeline->prepass, &pipeline->scheduler, deadline, error)
                    : WORK_DONE;
    if (work != WORK_DONE)
        return work;
    if (limit_needs_prepass(pipeline))
        pipeline->limit = pipeline->prepass.stats.limit;
    pipeline->styled = false;
    return pipeline->options.unpainted || settle_stats(pipeline, error) ? WORK_DONE : WORK_FAILED;
}

static bool plan_painting(Pipeline *pipeline, Painting *painting, PaintStep step, void *pixels,
                          int channel_bits, Error *error)
{
    Device *device = pipeline->device;
    const IterationStats *stats = &pipeline->stats;
    if (!pipeline->styled) {
        if ((pipeline->phase > PHASE_PREPASS && !settle_stats(pipeline, error)) ||
            !buffer_fill(&pipeline->tables, device, &pipeline->style.tables,
                         style_tables(&pipeline->style, &pipeline->scene, stats), error))
            return false;
        pipeline->styled = true;
    }
    bool from_map = pipeline->region.map.use == MAP_FRAME;
    const SampleStore *samples = from_map ? &pipeline->map : &pipeline->samples[step == PAINT_ADD];
    *painting = (Painting){
        style_params(&pipeline->scene, stats),
        {sample_store_buffers(samples), pipeline->tables.memory, pipeline->sums.memory, pixels},
    };
    PaintParams *paint = &painting->params;
    paint->step = (int)step;
    paint->format = samples->format;
    paint->pixels = pipeline_pixels(pipeline);
    paint->ready_pixels = pipeline->samples_done > 0 ? paint->pixels
                          : pipeline->phase == PHASE_PIXELS
                              ? scheduler_ready_pixels(&pipeline->scheduler)
                              : 0;
    if (from_map) {
        paint->map = sample_grid_lookup(&pipeline->scene, pipeline->region,
                                        step == PAINT_SHOW ? 0 : pipeline->samples_done);
        paint->ready_pixels = samples->packed.memory ? paint->pixels : 0;
    }
    /* Under a limit far above the view's need, what is still pending is very likely interior. */
    const SliceParams *slice = &pipeline->scheduler.launch.params.slice;
    paint->pending_is_black =
        pipeline->has_prepass && slice->count_base + slice->steps_done >= stats->limit;
    paint->channel_bits = channel_bits;
    paint->sample_weight = 1 / (float)int_max(pipeline->samples_done, 1);
    return true;
}

static bool launch_paint(Pipeline *pipeline, PaintStep step, void *pixels, int channel_bits,
                         Error *error)
{
    Painting painting;
    if (!plan_painting(pipeline, &painting, step, pixels, channel_bits, error))
        return false;
    Launch launch = {
        .kernel = KERNEL_PAINT, .params.paint = painting.params, .buffers.paint = painting.buffers};
    return pipeline->device->ops->launch(pipeline->device, &launch, error);
}

/* Only within one slice, since the picture's memory may move between two. */
static bool let_iteration_paint(Pipeline *pipeline, Error *error)
{
    Launch *launch = &pipeline->scheduler.launch;
    launch->painting = (Painting){0};
    if (pipeline->device->info.kind != DEVICE_CUDA || launch->kernel != KERNEL_TUNED ||
        launch->rung || !iteration_can_paint(launch->family, launch->with_derivatives) ||
        !pipeline->picture || pipeline->samples_wanted > 1 ||
        !scheduler_takes_one_slice(&pipeline->scheduler))
        return true;
    Painting painting;
    if (!plan_painting(pipeline, &painting, PAINT_SHOW, pipeline->picture, 8, error))
        return false;
    if (paint_is_simple(&painting.params))
        launch->painting = painting;
    return true;
}

static bool reserve_sums(Pipeline *pipeline, Error *error)
{
    return buffer_reserve(&pipeline->sums, pipeline->device,
                          (size_t)pipeline_pixels(pipeline) * 3 * sizeof(float), error);
}

static bool attach_map(Pipeline *pipeline, Launch *launch, Error *error)
{
    const MapRegion *map = &pipeline->region.map;
    int strip = map->lookup.columns * map->lookup.rows;
    SliceParams *slice = &launch->params.slice;
    slice->limit = map->max_limit; /* so that all parts have one format */
    bool ok = sample_store_attach(
        &pipeline->map, pipeline->device, launch, pipeline->channels,
        MAP_STRIPS * strip + map->lookup.core_side * map->lookup.core_side, error);
    slice->limit = pipeline->limit;
    slice->format.first_sample = strip * (map->use == MAP_CORE ? MAP_STRIPS : map->slot);
    return ok;
}

/* Takes the place of a pass of iteration. */
static Work look_up_pass(Pipeline *pipeline, double deadline, Error *error)
{
    PaintStep step = pipeline->samples_done == 0 ? PAINT_BEGIN : PAINT_ADD;
    Work work = pipeline_settle(pipeline, deadline, error);
    if (work != WORK_DONE)
        return work;
    if (pipeline->samples_wanted > 1 &&
        !(reserve_sums(pipeline, error) && launch_paint(pipeline, step, NULL, 0, error)))
        return WORK_FAILED;
    pipeline->painted = false;
    pipeline->samples_done++;
    return WORK_DONE;
}

static bool begin_pass(Pipeline *pipeline, Error *error)
{
    Device *device = pipeline->device;
    int pixels = pipeline_pixels(pipeline);
    if (pipeline->samples_done == 0 && pipeline->region.map.use == MAP_NONE)
        pipeline_shrink(pipeline, &pipeline->scene, pipeline->precision.perturbed);
    SampleGrid grid = pipeline_sample_grid(pipeline);
    Launch launch = launch_for(pipeline, &grid);
    if (pipeline->region.column_stride > 1 && pipeline->has_prepass)
        launch.params.slice.limit = i64_min(pipeline->limit, pipeline->prepass.stats.limit);
    if (!(pipeline->region.map.use != MAP_NONE
              ? attach_map(pipeline, &launch, error)
              : sample_store_attach(&pipeline->samples[pipeline->samples_done > 0], device, &launch,
                                    pipeline->channels, pixels, error)))
        return false;
    if (pipeline->samples_done == 0)
        device->ops->take_time(device); /* the device's clock now counts this region alone */
    if (pipeline->samples_done == 1 &&
        (!reserve_sums(pipeline, error) || !launch_paint(pipeline, PAINT_BEGIN, NULL, 0, error)))
        return false;
    scheduler_begin(&pipeline->scheduler, &launch, grid.rows);
    return true;
}

static Work finish_pass(Pipeline *pipeline, double deadline, Error *error)
{
    if (!let_iteration_paint(pipeline, error))
        return WORK_FAILED;
    Work work = scheduler_advance(&pipeline->scheduler, deadline, error);
    if (work != WORK_DONE)
        return work;
    pipeline->painted = pipeline->scheduler.launch.painting.buffers.pixels != NULL;
    if (pipeline->samples_done > 0 && !launch_paint(pipeline, PAINT_ADD, NULL, 0, error))
        return WORK_FAILED;
    pipeline->samples_done++;
    return WORK_DONE;
}

/* WORK_DONE here means that the next phase is due. */
static Work run_phase(Pipeline *pipeline, double deadline, Error *error)
{
    Work work = WORK_DONE;
    switch (pipeline->phase) {
    case PHASE_START:
        if (precision_refusal(pipeline->precision)) {
            error_set(error, ERROR_INPUT, "%s", precision_refusal(pipeline->precision));
            return WORK_FAILED;
        }
        if (pipeline->scene.kernel && pipeline->device->info.is_host) {
            error_set(error, ERROR_INPUT, "your kernel runs on CUDA or OpenCL, and not on the CPU");
            return WORK_FAILED;
        }
        return pipeline_settle(pipeline, deadline, error);
    case PHASE_ORBIT:
        work = open_dynamics(pipeline, error) ? obtain_reference(pipeline, deadline, error)
                                              : WORK_FAILED;
        return work == WORK_DONE && !begin_prepass(pipeline, error) ? WORK_FAILED : work;
    case PHASE_PREPASS:
        return finish_prepass(pipeline, deadline, error);
    case PHASE_READY:
        if (pipeline->region.map.use == MAP_FRAME)
            return WORK_DONE;
        work = pipeline_settle(pipeline, deadline, error);
        return work == WORK_DONE && !begin_pass(pipeline, error) ? WORK_FAILED : work;
    default:
        return (pipeline->region.map.use == MAP_FRAME ? look_up_pass
                                                      : finish_pass)(pipeline, deadline, error);
    }
}

Work pipeline_advance(Pipeline *pipeline, double deadline, Error *error)
{
    while (pipeline->phase != PHASE_READY || pipeline->samples_done < pipeline->samples_wanted) {
        Work work = run_phase(pipeline, deadline, error);
        if (work != WORK_DONE)
            return work;
        pipeline->phase = pipeline->phase == PHASE_PIXELS ? PHASE_READY : pipeline->phase + 1;
    }
    return WORK_DONE;
}

Work pipeline_settle(Pipeline *pipeline, double deadline, Error *error)
{
    return scheduler_settle(&pipeline->scheduler, deadline, error);
}

bool pipeline_paint(Pipeline *pipeline, void *pixels, int channel_bits, Error *error)
{
    PaintStep step = pipeline->samples_done > 1 ? PAINT_RESOLVE : PAINT_SHOW;
    bool painted = pipeline->painted && pixels == pipeline->picture;
    pipeline->painted = false;
    return painted || launch_paint(pipeline, step, pixels, channel_bits, error);
}

bool pipeline_read(Pipeline *pipeline, Sample *samples, Error *error)
{
    return sample_store_read(&pipeline->samples[0], pipeline->device, samples,
                             pipeline_pixels(pipeline), error);
}

double pipeline_fraction(const Pipeline *pipeline)
{
    double pass = pipeline->phase == PHASE_PIXELS ? scheduler_fraction(&pipeline->scheduler) : 0;
    return (pipeline->samples_done + pass) / int_max(pipeline->samples_wanted, 1);
}
