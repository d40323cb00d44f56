#include "cli/bench/timing.h"

#include "base/system.h"
#include "base/util.h"
#include "render/compare.h"
#include "render/offline.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_RUNS = 3,
    MAX_RUNS = 9,
    PROBE_ROWS = 5,
    INSTRUCTIONS_PER_STEP = 4,
};

/* Rounding alone brings a few orbits round to an earlier value, and ends them early. */
static const double NEGLIGIBLE_SKIPPING = 0.02;

bool bench_case_open(BenchCase *bench_case, DeviceChoice choice, RenderOptions options,
                     Error *error)
{
    double start = clock_now();
    *bench_case = (BenchCase){.device = device_open(choice, error), .options = options};
    bench_case->startup_seconds = clock_now() - start;
    return bench_case->device != NULL;
}

Renderer *bench_case_renderer(const BenchCase *bench_case, Error *error)
{
    return renderer_on_device(bench_case->device, (RendererConfig){0}, error);
}

bool timing_draw(Renderer *renderer, Region region, Error *error)
{
    OfflineRenderer offline = offline_renderer(renderer, NULL);
    return offline_draw(&offline, region, 8, error);
}

static bool time_peak(Device *device, const Launch *launch, double *seconds, Error *error)
{
    device->ops->take_time(device);
    bool ok = device->ops->launch(device, launch, error) &&
              device->ops->wait(device, INFINITY, error) == WORK_DONE;
    *seconds = device->ops->take_time(device).span;
    return ok;
}

/* The best of several runs, each long enough to hide its start. */
static bool measure_peak(BenchCase *bench_case, int bits, Error *error)
{
    const double min_seconds = 0.02;
    Device *device = bench_case->device;
    double *peak = &bench_case->peak[bits == 64];
    if (*peak > 0 || bench_case->user_kernel)
        return true;
    int pixels = device->info.threads * (device->info.kind == DEVICE_CUDA ? 64 : 2048);
    Launch launch = {.kernel = KERNEL_PEAK,
                     .bits = bits,
                     .params.slice = {.columns = 1, .end = pixels, .steps = 256}};
    for (int run = 0; run < MAX_RUNS;) {
        double seconds = 0;
        if (!time_peak(device, &launch, &seconds, error))
            return false;
        *peak = fmax(*peak, (double)pixels * launch.params.slice.steps * PEAK_CHAINS / seconds);
        if (seconds < min_seconds && run == 0)
            launch.params.slice.steps *= 2;
        else
            run++;
    }
    return true;
}

/* The stride is odd, so that the middle of each cell is one of the image's own rows. */
static Region every_kth_row(const Scene *scene, int stride)
{
    return (Region){0, scene->height - stride / 2, 1, .row_stride = stride};
}

static bool run_once(Renderer *renderer, int stride, double *seconds, Error *error)
{
    if (!timing_draw(renderer, every_kth_row(renderer_status(renderer).scene, stride), error))
        return false;
    RenderStatus status = renderer_status(renderer);
    *seconds = status.span_seconds * status.scene->height / status.rows;
    return true;
}

/* Works up from a few rows. These runs are the warm-up too. */
static bool choose_stride(Timing *timing, Renderer *renderer, double run_seconds, Error *error)
{
    const int max_growth = 8;
    int height = renderer_status(renderer).scene->height;
    for (int stride = height / PROBE_ROWS | 1;;) {
        double seconds = 0;
        if (!run_once(renderer, stride, &seconds, error))
            return false;
        int wanted = (int)fmin(floor(seconds / run_seconds), stride) | 1;
        timing->row_stride = wanted;
        if (stride == 1 || wanted > stride / max_growth)
            return true;
        stride = stride / max_growth | 1;
    }
}

static bool time_runs(Timing *timing, Renderer *renderer, double run_seconds, Error *error)
{
    double times[MAX_RUNS];
    double start = clock_now();
    int runs = 0;
    for (;
         runs < MAX_RUNS && (runs < MIN_RUNS || runs % 2 == 0 || clock_now() - start < run_seconds);
         runs++) {
        if (!run_once(renderer, timing->row_stride, &times[runs], error))
            return false;
    }
    qsort(times, (size_t)runs, sizeof *times, compare_doubles);
    timing->seconds = times[runs / 2];
    return true;
}

static bool count_iterations(Timing *timing, const BenchCase *bench_case, Renderer *renderer,
                             Error *error)
{
    RenderStatus status = renderer_status(renderer);
    int pixels = status.columns * status.rows;
    Sample *samples = malloc((size_t)pixels * sizeof *samples);
    bool ok = samples ? renderer_read_samples(renderer, samples, error) == WORK_DONE
                      : OUT_OF_MEMORY(error);
    double plain = 0;
    double performed = 0;
    for (int pixel = 0; ok && pixel < pixels; pixel++) {
        Sample sample = samples[pixel];
        plain += (double)(sample.status == SAMPLE_ESCAPED ? sample.count : status.limit);
        performed += (double)sample.count;
    }
    free(samples);
    double scale = (double)status.scene->height / status.rows;
    double peak = bench_case->peak[timing->precision.bits == 64] / INSTRUCTIONS_PER_STEP;
    bool skipped = timing->precision.perturbed || performed < plain * (1 - NEGLIGIBLE_SKIPPING);
    timing->iterations = plain * scale;
    bool quadratic = view_is_quadratic(&status.scene->view) && peak > 0;
    timing->fraction_of_peak =
        skipped || !quadratic ? NAN : performed * scale / timing->seconds / peak;
    return ok;
}

/* The first read allocates, and the second is timed. */
static bool time_copy(Timing *timing, Renderer *renderer, Error *error)
{
    for (int run = 0; run < 2 && !renderer_status(renderer).device->is_host; run++) {
        const void *pixels = NULL;
        double start = clock_now();
        if (renderer_read_pixels(renderer, false, &pixels, error) != WORK_DONE)
            return false;
        timing->copy_seconds = (clock_now() - start) * timing->row_stride;
    }
    return true;
}

/* By the clock, from nothing but an open device: orbit, BLA table, memory, upload and pixels. */
static bool time_first_frame(Timing *timing, const BenchCase *bench_case, const Scene *scene,
                             Error *error)
{
    Renderer *cold = bench_case_renderer(bench_case, error);
    if (!cold)
        return false;
    double start = clock_now();
    renderer_start(cold, scene, bench_case->options);
    bool ok = timing_draw(cold, region_whole(scene, 1), error);
    timing->first_frame_seconds = clock_now() - start;
    renderer_close(cold);
    return ok;
}

bool timing_measure(Timing *timing, BenchCase *bench_case, Renderer *renderer, const Scene *scene,
                    double run_seconds, Error *error)
{
    renderer_start(renderer, scene, bench_case->options);
    *timing = (Timing){.precision = renderer_status(renderer).precision};
    if (!measure_peak(bench_case, timing->precision.bits, error) ||
        !choose_stride(timing, renderer, run_seconds, error) ||
        !time_runs(timing, renderer, run_seconds, error) ||
        !count_iterations(timing, bench_case, renderer, error) ||
        !time_copy(timing, renderer, error))
        return false;
    RenderStatus status = renderer_status(renderer);
    if (bench_case->options.typed || bench_case->user_kernel)
        timing->compile_seconds = status.compile_seconds;
    if (!timing->precision.perturbed)
        return true;
    timing->orbit_seconds = status.orbit.seconds;
    timing->table_seconds = status.orbit.bla_seconds;
    timing->first_frame_seconds = timing->orbit_seconds + timing->table_seconds + timing->seconds;
    return status.device->is_host || time_first_frame(timing, bench_case, scene, error);
}

bool timing_compare(Timing *timing, Renderer *renderer, Renderer *standard, Error *error)
{
    RenderStatus status = renderer_status(standard);
    timing->compared_pixels = status.columns * status.rows;
    return renderer == standard ||
           (timing_draw(renderer, status.region, error) &&
            compare_renderers(renderer, standard, &timing->differing_pixels, error) == WORK_DONE);
}
