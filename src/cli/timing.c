#include "cli/timing.h"

#include "base/system.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_RUNS = 3,
    MOST_RUNS = 9,
    PROBE_ROWS = 5,
    INSTRUCTIONS_PER_STEP = 4,
};

/* Rounding alone brings a few orbits round to an earlier value, and ends them early. */
static const double NEGLIGIBLE_SKIPPING = 0.02;

bool contender_open(Contender *contender, DeviceChoice choice, Method method, Error *error)
{
    double start = clock_now();
    *contender = (Contender){.device = device_open(choice, error), .method = method};
    contender->startup_seconds = clock_now() - start;
    return contender->device != NULL;
}

static bool time_peak(Device *device, const Launch *launch, double *seconds, Error *error)
{
    device->ops->take_time(device);
    bool good = device->ops->launch(device, launch, error) &&
                device->ops->wait(device, INFINITY, error) == WORK_DONE;
    *seconds = device->ops->take_time(device).span;
    return good;
}

/* The best of several runs, each long enough to hide its start. */
static bool measure_peak(Contender *contender, int bits, Error *error)
{
    const double least_seconds = 0.02;
    Device *device = contender->device;
    double *peak = &contender->peak[bits == 64];
    if (*peak > 0 || device->info.runs_own_kernel)
        return true;
    int pixels = device->info.threads * (device->info.kind == DEVICE_CUDA ? 64 : 2048);
    Launch launch = {.kernel = KERNEL_PEAK,
                     .bits = bits,
                     .params.slice = {.columns = 1, .end = pixels, .steps = 256}};
    for (int run = 0; run < MOST_RUNS;) {
        double seconds = 0;
        if (!time_peak(device, &launch, &seconds, error))
            return false;
        *peak = fmax(*peak, (double)pixels * launch.params.slice.steps * PEAK_CHAINS / seconds);
        if (seconds < least_seconds && run == 0)
            launch.params.slice.steps *= 2;
        else
            run++;
    }
    return true;
}

/* The stride is odd, so that the middle of each cell is one of the image's own rows. */
static Region every_kth_row(const Scene *scene, int stride)
{
    return (Region){0, scene->height - stride / 2, 1, stride};
}

static bool run_once(Picture *picture, int stride, double *seconds, Error *error)
{
    Device *device = picture->renderer.device;
    if (!picture_draw(picture, every_kth_row(&picture->renderer.scene, stride), 8, error))
        return false;
    *seconds = device->ops->take_time(device).span * picture->renderer.scene.height /
               renderer_lattice(&picture->renderer).rows;
    return true;
}

/* Works up from a few rows. These runs are the warm-up too. */
static bool choose_stride(Timing *timing, Picture *picture, double run_seconds, Error *error)
{
    const int most_growth = 8;
    int height = picture->renderer.scene.height;
    for (int stride = height / PROBE_ROWS | 1;;) {
        double seconds = 0;
        if (!run_once(picture, stride, &seconds, error))
            return false;
        int wanted = (int)fmin(floor(seconds / run_seconds), stride) | 1;
        timing->row_stride = wanted;
        if (stride == 1 || wanted > stride / most_growth)
            return true;
        stride = stride / most_growth | 1;
    }
}

static bool time_runs(Timing *timing, Picture *picture, double run_seconds, Error *error)
{
    double times[MOST_RUNS];
    double start = clock_now();
    int runs = 0;
    for (; runs < MOST_RUNS &&
           (runs < LEAST_RUNS || runs % 2 == 0 || clock_now() - start < run_seconds);
         runs++) {
        if (!run_once(picture, timing->row_stride, &times[runs], error))
            return false;
    }
    qsort(times, (size_t)runs, sizeof *times, compare_doubles);
    timing->seconds = times[runs / 2];
    return true;
}

static bool count_iterations(Timing *timing, const Contender *contender, Picture *picture,
                             Error *error)
{
    Renderer *renderer = &picture->renderer;
    int pixels = renderer_pixels(renderer);
    Sample *samples = malloc((size_t)pixels * sizeof *samples);
    bool good = samples ? renderer_read(renderer, samples, error) : OUT_OF_MEMORY(error);
    double plain = 0;
    double performed = 0;
    for (int pixel = 0; good && pixel < pixels; pixel++) {
        Sample sample = samples[pixel];
        plain += sample.count < 0 ? renderer->limit : sample.count;
        performed += sample.count < 0 ? (double)sample.norm : sample.count;
    }
    free(samples);
    double scale = (double)renderer->scene.height / renderer_lattice(renderer).rows;
    double peak = contender->peak[timing->plan.bits == 64] / INSTRUCTIONS_PER_STEP;
    bool skipped = timing->plan.perturbed || performed < plain * (1 - NEGLIGIBLE_SKIPPING);
    timing->iterations = plain * scale;
    bool quadratic = renderer->scene.view.formula.code == FORMULA_QUADRATIC && peak > 0;
    timing->fraction_of_peak =
        skipped || !quadratic ? NAN : performed * scale / timing->seconds / peak;
    return good;
}

static bool time_copy(Timing *timing, Picture *picture, Error *error)
{
    Device *device = picture->renderer.device;
    Buffer staging = {.kind = MEMORY_STAGING};
    bool good =
        device->info.is_host || device->info.runs_own_kernel ||
        buffer_reserve(&staging, device, (size_t)renderer_pixels(&picture->renderer) * 4, error);
    for (int run = 0; good && staging.memory && run < 2; run++) {
        double start = clock_now();
        good = picture_read_pixels(picture, staging.memory, 8, error);
        timing->copy_seconds = (clock_now() - start) * timing->row_stride;
    }
    buffer_release(&staging, device);
    return good;
}

/* By the clock, from nothing but an open device: orbit, table, memory, upload and pixels. */
static bool time_first_frame(Timing *timing, const Picture *warm, Error *error)
{
    const Renderer *renderer = &warm->renderer;
    Picture cold;
    picture_init(&cold, renderer->device);
    double start = clock_now();
    renderer_prepare(&cold.renderer, &renderer->scene, renderer->method);
    bool good = picture_draw(&cold, region_whole(&renderer->scene, 1), 8, error);
    timing->first_frame_seconds = clock_now() - start;
    picture_clear(&cold);
    return good;
}

bool timing_measure(Timing *timing, Contender *contender, Picture *picture, const Scene *scene,
                    double run_seconds, Error *error)
{
    renderer_prepare(&picture->renderer, scene, contender->method);
    *timing = (Timing){.plan = picture->renderer.plan};
    if (!measure_peak(contender, timing->plan.bits, error) ||
        !choose_stride(timing, picture, run_seconds, error) ||
        !time_runs(timing, picture, run_seconds, error) ||
        !count_iterations(timing, contender, picture, error) || !time_copy(timing, picture, error))
        return false;
    if (contender->method.typed || contender->device->info.runs_own_kernel)
        timing->compile_seconds = contender->device->compile_seconds;
    if (!timing->plan.perturbed)
        return true;
    timing->orbit_seconds = picture->renderer.orbit_layout.orbit_seconds;
    timing->table_seconds = picture->renderer.orbit_layout.table_seconds;
    timing->first_frame_seconds = timing->orbit_seconds + timing->table_seconds + timing->seconds;
    return contender->device->info.is_host || time_first_frame(timing, picture, error);
}

bool timing_compare(Timing *timing, Picture *picture, Picture *standard, Error *error)
{
    timing->compared_pixels = renderer_pixels(&standard->renderer);
    return picture == standard ||
           (picture_draw(picture, standard->renderer.region, 8, error) &&
            picture_compare(picture, standard, &timing->differing_pixels, error));
}
