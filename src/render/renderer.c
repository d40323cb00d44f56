/* The Pipeline computes samples. This file adds what its callers would each need: the device and
 * the fallback from it, the painting of the finished samples, and the status. */
#include "render/renderer.h"

#include "base/log.h"
#include "base/system.h"
#include "render/gpu_orbit.h"
#include "render/pipeline.h"
#include "render/renderer_on_device.h"
#include "render/target.h"

#include <stdlib.h>

static const double PREVIEW_INTERVAL = 0.25; /* seconds */

typedef struct {
    ReferenceCache cache;
    GpuOrbit gpu; /* on the card of the first user that has a suitable one */
    int users;
} SharedOrbits;

struct Renderer {
    RendererConfig config;
    Device *device;
    Device *borrowed; /* the caller's, which is not to be closed here */
    SharedOrbits *orbits;
    Pipeline pipeline;
    Target target;

    RenderPhase phase; /* RENDER_SAMPLING stands for all of the pipeline's phases */
    bool is_preview;   /* what is being painted */
    Region region;
    int columns, rows; /* 0 until a region is asked for */
    int channel_bits;
    bool precision_is_fixed; /* by the caller, or because part of the scene has been read */
    double last_paint;
    unsigned slices_painted;
    DeviceTime time;

    bool fell_back;
    Error fallback;
    Target failed_target; /* of the GPU that failed, while its pixels may still be in use */
};

/* ---- Opening ---- */

static void offer_gpu(SharedOrbits *orbits, const Device *device)
{
    if (orbits->cache.engine || !gpu_orbit_suits(device))
        return;
    gpu_orbit_init(&orbits->gpu, &device->info);
    orbits->cache.engine = &orbits->gpu.engine;
}

static void use_device(Renderer *renderer, Device *device)
{
    renderer->device = device;
    offer_gpu(renderer->orbits, device);
    pipeline_init(&renderer->pipeline, device, &renderer->orbits->cache,
                  renderer->config.interactive);
    target_init(&renderer->target, device);
}

static Renderer *create(Device *device, RendererConfig config, Error *error)
{
    Renderer *renderer = calloc(1, sizeof *renderer);
    SharedOrbits *orbits = calloc(1, sizeof *orbits);
    if (!renderer || !orbits) {
        free(renderer);
        free(orbits);
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    orbits->users = 1;
    orbits->cache.threads = config.device.threads;
    orbits->cache.explores = config.interactive;
    renderer->config = config;
    renderer->orbits = orbits;
    use_device(renderer, device);
    return renderer;
}

Renderer *renderer_on_device(Device *device, RendererConfig config, Error *error)
{
    Renderer *renderer = create(device, config, error);
    if (renderer)
        renderer->borrowed = device;
    return renderer;
}

static Device *open_cpu(DeviceChoice choice, Error *error)
{
    choice.kind = DEVICE_CPU;
    return device_open(choice, error);
}

static void warn_of_rounding(const DeviceInfo *info)
{
    if (!info->fused)
        log_message(LOG_INFO, "this %s, so a few pixels may differ from other devices'",
                    info->is_host ? "CPU has no FMA" : "device rounds in its own way");
}

/* `why` tells why DEVICE_AUTO passed over the first CUDA card, if it did. */
static void announce(const DeviceInfo *info, bool automatic, const Error *why)
{
    if (automatic && info->is_host)
        log_message(LOG_INFO, "using the CPU: %s", why->message);
    else if (automatic && (info->kind != DEVICE_CUDA || info->index > 0))
        log_message(LOG_INFO, "using %s:%d, %s: %s", DEVICE_NAMES[info->kind], info->index,
                    info->name, why->message);
    warn_of_rounding(info);
}

Renderer *renderer_open(RendererConfig config, Error *error)
{
    bool automatic = config.device.kind == DEVICE_AUTO;
    config.always_fall_back |= automatic;
    Error why = {0};
    Device *device = device_open(config.device, &why);
    bool fell_back = !device && automatic && !config.gpu_only;
    if (fell_back)
        device = open_cpu(config.device, error);
    else if (!device)
        *error = why;
    Renderer *renderer = device ? create(device, config, error) : NULL;
    if (!renderer) {
        device_close(device);
        return NULL;
    }
    renderer->fell_back = fell_back;
    renderer->fallback = why;
    if (!config.quiet)
        announce(&device->info, automatic, &why);
    return renderer;
}

static void close_with_device(const Renderer *renderer, Target *target)
{
    if (!target->device)
        return;
    target_destroy(target);
    if (target->device != renderer->borrowed)
        device_close(target->device);
    target->device = NULL;
}

static void leave_orbits(SharedOrbits *orbits)
{
    if (--orbits->users > 0)
        return;
    reference_cache_close(&orbits->cache);
    gpu_orbit_destroy(&orbits->gpu);
    free(orbits);
}

void renderer_close(Renderer *renderer)
{
    if (!renderer)
        return;
    pipeline_destroy(&renderer->pipeline);
    close_with_device(renderer, &renderer->target);
    close_with_device(renderer, &renderer->failed_target);
    leave_orbits(renderer->orbits);
    free(renderer);
}

void renderer_share_orbits(Renderer *renderer, Renderer *other)
{
    other->orbits->users++;
    leave_orbits(renderer->orbits);
    renderer->orbits = other->orbits;
    offer_gpu(renderer->orbits, renderer->device);
    renderer->pipeline.references = &other->orbits->cache;
}

/* ---- Asking for work ---- */

static void resume_sampling(Renderer *renderer)
{
    /* The CPU must not go on painting into memory that the next picture may free. */
    if (renderer->phase == RENDER_PAINTING)
        renderer->device->ops->cancel(renderer->device);
    target_next_picture(&renderer->target);
    renderer->phase = RENDER_SAMPLING;
}

void renderer_start(Renderer *renderer, const Scene *scene, RenderOptions options)
{
    pipeline_prepare(&renderer->pipeline, scene, options);
    renderer->phase = RENDER_SAMPLING;
    renderer->columns = renderer->rows = 0;
    renderer->precision_is_fixed = options.precision != NULL;
}

void renderer_draw(Renderer *renderer, Region region, int samples, int channel_bits)
{
    resume_sampling(renderer);
    pipeline_draw(&renderer->pipeline, region, samples);
    SampleGrid grid = pipeline_sample_grid(&renderer->pipeline);
    renderer->region = region;
    renderer->columns = grid.columns;
    renderer->rows = region.map.use == MAP_STRIP || region.map.use == MAP_CORE ? 0 : grid.rows;
    renderer->channel_bits = channel_bits;
    renderer->time = (DeviceTime){0};
    renderer->last_paint = clock_now();
}

void renderer_refine(Renderer *renderer, int samples)
{
    resume_sampling(renderer);
    pipeline_refine(&renderer->pipeline, samples);
}

bool renderer_restyle(Renderer *renderer, const Look *look)
{
    if (renderer->phase == RENDER_IDLE || !pipeline_restyle(&renderer->pipeline, look))
        return false;
    resume_sampling(renderer);
    return true;
}

void renderer_cancel(Renderer *renderer)
{
    renderer->device->ops->cancel(renderer->device);
    renderer->phase = RENDER_IDLE;
}

bool renderer_cancel_orbit(Renderer *renderer)
{
    bool running = renderer->orbits->cache.task.running;
    reference_cache_cancel(&renderer->orbits->cache);
    return running;
}

void renderer_trim(Renderer *renderer, const Scene *scene)
{
    if (renderer->phase == RENDER_IDLE)
        pipeline_shrink(&renderer->pipeline, scene, false);
}

/* ---- Fallback ---- */

/* Moves to the CPU, and asks it for what the GPU had been asked. */
static void replace_device(Renderer *renderer, Device *cpu)
{
    Pipeline *pipeline = &renderer->pipeline;
    Scene scene;
    scene_init(&scene);
    scene_copy(&scene, &pipeline->scene);
    Precision precision = pipeline->precision;
    RenderOptions options = pipeline->options;
    options.precision = renderer->precision_is_fixed && !scene.kernel ? &precision : NULL;
    scene_set_kernel(&scene, NULL); /* it is CUDA code, so the formula stands in for it */
    int samples = pipeline->samples_wanted;
    bool has_region = renderer->rows > 0;

    pipeline_destroy(pipeline);
    target_unshare(&renderer->target);
    renderer->failed_target = renderer->target;
    if (!renderer->failed_target.ever_kept)
        close_with_device(renderer, &renderer->failed_target);
    use_device(renderer, cpu);

    renderer_start(renderer, &scene, options);
    if (has_region)
        renderer_draw(renderer, renderer->region, samples, renderer->channel_bits);
    scene_destroy(&scene);
}

/* Every failure passes through here. Gives WORK_BUSY if the CPU has taken over. */
static Work fail_or_fall_back(Renderer *renderer, Error *error)
{
    renderer->phase = RENDER_IDLE;
    if (!error->from_gpu || !renderer->config.always_fall_back || renderer->fell_back)
        return WORK_FAILED;
    Error cause = *error;
    Device *cpu = open_cpu(renderer->config.device, error);
    if (!cpu) {
        error_locate(error, "%s. Nor can the CPU take over", cause.message);
        return WORK_FAILED;
    }
    log_message(LOG_INFO, "continuing on the CPU%s: %s",
                renderer->pipeline.scene.kernel ? ", with the formula in place of your kernel" : "",
                cause.message);
    warn_of_rounding(&cpu->info);
    renderer->fell_back = true;
    renderer->fallback = cause;
    replace_device(renderer, cpu);
    return WORK_BUSY;
}

/* ---- Working ---- */

static size_t pixel_bytes(const Renderer *renderer)
{
    return (size_t)renderer->columns * (size_t)renderer->rows * 4 *
           (size_t)(renderer->channel_bits / 8);
}

static void add_device_time(Renderer *renderer)
{
    DeviceTime time = renderer->device->ops->take_time(renderer->device);
    renderer->time.busy += time.busy;
    renderer->time.span += time.span;
}

static bool preview_is_due(const Renderer *renderer)
{
    const Pipeline *pipeline = &renderer->pipeline;
    return renderer->config.interactive && pipeline->phase == PHASE_PIXELS &&
           pipeline->samples_done == 0 && pipeline->scheduler.items > 0 &&
           pipeline->scheduler.slices != renderer->slices_painted &&
           clock_now() - renderer->last_paint > PREVIEW_INTERVAL;
}

/* WORK_DONE here means that the painting has been launched. */
static Work sample(Renderer *renderer, double deadline, Error *error)
{
    Pipeline *pipeline = &renderer->pipeline;
    /* Mapped now, so that the wait for OpenGL does not count as the kernels' time. */
    void *pixels = target_memory(&renderer->target, pixel_bytes(renderer), error);
    if (!pixels)
        return WORK_FAILED;
    pipeline->picture = renderer->channel_bits == 8 ? pixels : NULL;
    renderer->is_preview = preview_is_due(renderer);
    Work work = renderer->is_preview ? pipeline_settle(pipeline, deadline, error)
                                     : pipeline_advance(pipeline, deadline, error);
    if (work != WORK_DONE)
        return work;
    if (renderer->is_preview)
        add_device_time(renderer);
    renderer->phase = RENDER_PAINTING;
    return pipeline_paint(pipeline, pixels, renderer->channel_bits, error) ? WORK_DONE
                                                                           : WORK_FAILED;
}

static Work finish_painting(Renderer *renderer, double deadline, Error *error)
{
    Work work = pipeline_settle(&renderer->pipeline, deadline, error);
    if (work != WORK_DONE)
        return work;
    if (renderer->is_preview) /* its painting is no part of the region's time */
        renderer->device->ops->take_time(renderer->device);
    else
        add_device_time(renderer);
    renderer->last_paint = clock_now();
    renderer->slices_painted = renderer->pipeline.scheduler.slices;
    renderer->phase = renderer->is_preview ? RENDER_SAMPLING : RENDER_DONE;
    return WORK_DONE;
}

static Work finish_prepass(Renderer *renderer, double deadline, Error *error)
{
    Work work = pipeline_advance(&renderer->pipeline, deadline, error);
    if (work == WORK_DONE)
        renderer->phase = RENDER_DONE;
    return work;
}

Work renderer_advance(Renderer *renderer, double deadline, Error *error)
{
    if (renderer->phase == RENDER_IDLE) {
        error_set(error, ERROR_WORK, "the renderer has no scene to draw");
        return WORK_FAILED;
    }
    Work work = WORK_DONE;
    if (renderer->phase == RENDER_SAMPLING)
        work = (renderer->rows > 0 ? sample : finish_prepass)(renderer, deadline, error);
    if (work == WORK_DONE && renderer->phase == RENDER_PAINTING)
        work = finish_painting(renderer, deadline, error);
    return work == WORK_FAILED ? fail_or_fall_back(renderer, error) : work;
}

static RenderPhase phase_of(const Renderer *renderer)
{
    static const RenderPhase of_pipeline[] = {
        [PHASE_START] = RENDER_STARTING,  [PHASE_ORBIT] = RENDER_ORBIT,
        [PHASE_PREPASS] = RENDER_PREPASS, [PHASE_READY] = RENDER_SAMPLING,
        [PHASE_PIXELS] = RENDER_SAMPLING,
    };
    return renderer->phase == RENDER_SAMPLING ? of_pipeline[renderer->pipeline.phase]
                                              : renderer->phase;
}

RenderStatus renderer_status(const Renderer *renderer)
{
    const Pipeline *pipeline = &renderer->pipeline;
    const Target *target = &renderer->target;
    const Task *orbit = &renderer->orbits->cache.task;
    return (RenderStatus){
        .phase = phase_of(renderer),
        .progress = pipeline_fraction(pipeline),
        .scene = &pipeline->scene,
        .precision = pipeline->precision,
        .limit = pipeline->limit,
        .stats = &pipeline->stats,
        .region = renderer->region,
        .columns = renderer->columns,
        .rows = renderer->rows,
        .samples = pipeline->samples_done,
        .device = &renderer->device->info,
        .fallback = renderer->fell_back ? &renderer->fallback : NULL,
        .interop = target->gl_link != NULL,
        .why_no_interop =
            !target->gl_link && target->why_no_interop.message[0] ? &target->why_no_interop : NULL,
        .kernel_seconds = renderer->time.busy,
        .span_seconds = renderer->time.span,
        .compile_seconds = renderer->device->compile_seconds,
        .orbit.count = renderer->orbits->cache.serial,
        .orbit.exact = pipeline->exact_orbit,
        .orbit.seconds = pipeline->reference.layout.orbit_seconds,
        .orbit.bla_seconds = pipeline->reference.layout.table_seconds,
        .orbit.running = orbit->running,
        .orbit.progress = orbit->progress.fraction,
        .orbit.busy_seconds = orbit->running ? task_seconds(orbit) : 0,
    };
}

/* ---- Reading ---- */

static Work end_read(Renderer *renderer, bool ok, Error *error)
{
    renderer->precision_is_fixed |= ok;
    return ok ? WORK_DONE : fail_or_fall_back(renderer, error);
}

Work renderer_read_pixels(Renderer *renderer, bool keep, const void **pixels, Error *error)
{
    bool ok = target_download(&renderer->target, pixel_bytes(renderer), keep, pixels, error);
    return end_read(renderer, ok, error);
}

Work renderer_read_samples(Renderer *renderer, Sample *samples, Error *error)
{
    return end_read(renderer, pipeline_read(&renderer->pipeline, samples, error), error);
}

Work renderer_read_channel(Renderer *renderer, Channel channel, float *values, Error *error)
{
    const Pipeline *pipeline = &renderer->pipeline;
    bool ok = sample_store_read_channel(&pipeline->samples[0], renderer->device, channel, values,
                                        pipeline_pixels(pipeline), error);
    return end_read(renderer, ok, error);
}

bool renderer_share_gl_buffer(Renderer *renderer, unsigned gl_buffer, size_t size)
{
    return target_share(&renderer->target, gl_buffer, size);
}

void renderer_unshare_gl_buffer(Renderer *renderer)
{
    target_unshare(&renderer->target);
}

Work renderer_read_gl_buffer(Renderer *renderer, Error *error)
{
    return end_read(renderer, target_unmap(&renderer->target, error), error);
}
