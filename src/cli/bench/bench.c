#include "cli/bench/bench.h"

#include "base/system.h"
#include "cli/arguments.h"
#include "cli/bench/bench_report.h"
#include "device/lab/user_source.h"
#include "scene/options.h"
#include "scene/parse.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <string.h>

enum {
    MAX_CASES = 10,
};

typedef struct {
    const CliArgs *args;
    BenchCase cases[MAX_CASES];
    int count;
    BenchCase scalar; /* the CPU's plain kernel, which deep scenes are compared with */
    BenchReport report;
} Bench;

static bool add_case(Bench *bench, DeviceChoice choice, RenderOptions options, Error *error)
{
    BenchCase *bench_case = &bench->cases[bench->count];
    if (options.plain)
        choice.simd = SIMD_NONE; /* or deep scenes would use it, having no plain kernel */
    if (!bench_case_open(bench_case, choice, options, error))
        return false;
    /* Only a GPU's first opening starts the driver, so that time stands for all. */
    if (bench->count++ > 0 && choice.kind != DEVICE_CPU && !bench_case[-1].device->info.is_host)
        bench_case->startup_seconds = bench_case[-1].startup_seconds;
    return true;
}

/* A formula that --formula names is also timed with no code of its own, as any typed one
 * runs, to show what typing costs. */
static bool add_device(Bench *bench, DeviceChoice choice, bool with_plain, Error *error)
{
    const CliArgs *args = bench->args;
    return (!with_plain || add_case(bench, choice, (RenderOptions){.plain = true}, error)) &&
           add_case(bench, choice, (RenderOptions){0}, error) &&
           (!args->has_formula || add_case(bench, choice, (RenderOptions){.typed = true}, error));
}

static bool add_user_kernel(Bench *bench, DeviceChoice choice, Error *error)
{
    if (!add_case(bench, choice, (RenderOptions){0}, error))
        return false;
    bench->cases[bench->count - 1].user_kernel = true;
    return true;
}

static bool add_all_cases(Bench *bench, Error *error)
{
    DeviceChoice gpu = bench->args->device;
    DeviceChoice all = {DEVICE_CPU, .threads = gpu.threads, .simd = gpu.simd};
    DeviceChoice one = {DEVICE_CPU, .threads = 1, .simd = gpu.simd};
    DeviceChoice scalar = {DEVICE_CPU, .threads = 1, .simd = SIMD_NONE};
    bool several = (all.threads ? all.threads : system_processors()) > 1;
    if (!bench_case_open(&bench->scalar, scalar, (RenderOptions){.plain = true}, error))
        return false;
    /* A whole kernel draws what it likes, so ours are no rivals of it. */
    if (bench->args->kernel && user_source_is_whole(bench->args->scene.kernel))
        return add_user_kernel(bench, gpu, error);
    if (gpu.kind <= DEVICE_CPU && !(add_device(bench, one, true, error) &&
                                    (!several || add_device(bench, all, false, error))))
        return false;
    if (gpu.kind == DEVICE_CPU || add_device(bench, gpu, true, error))
        return !bench->args->kernel || add_user_kernel(bench, gpu, error);
    if (gpu.kind == DEVICE_AUTO)
        fprintf(stderr, "juliascope: timing only the CPU: %s\n", error->message);
    return gpu.kind == DEVICE_AUTO;
}

/* In a deep scene, these cannot run, or would only repeat another line. */
static bool is_redundant(const BenchCase *bench_case)
{
    return bench_case->options.typed || bench_case->user_kernel ||
           (bench_case->options.plain && !bench_case->device->info.is_host);
}

static bool time_case(Bench *bench, BenchCase *bench_case, Renderer *renderer, const Scene *scene,
                      Timing *timing, Error *error)
{
    const CliArgs *args = bench->args;
    Scene drawn = *scene; /* borrows its numbers */
    drawn.kernel = bench_case->user_kernel ? args->scene.kernel : NULL;
    memcpy(drawn.kernel_name, args->scene.kernel_name, sizeof drawn.kernel_name);
    return timing_measure(timing, bench_case, renderer, &drawn, args->run_seconds, error);
}

/* A whole kernel draws only once for all the runs of a timing. */
static bool profile_case(Bench *bench, Renderer *renderer, Timing *timing, Error *error)
{
    RenderStatus status = renderer_status(renderer);
    KernelProfile *profile = &bench->report.profile;
    kernel_profile_destroy(profile);
    WorkerLink link = {0};
    bool ok = true;
    if (timing->seconds > MAX_PROFILED_SECONDS)
        snprintf(profile->summary.note, sizeof profile->summary.note,
                 "No profile: a frame takes too long; give a smaller --size or --iterations");
    else
        ok = kernel_profile_measure(profile, &link, status.scene, status.device, status.limit,
                                    WANT_TIMES | WANT_LINES, error);
    worker_link_close(&link);
    if (user_source_is_whole(status.scene->kernel)) {
        timing->seconds = profile->summary.seconds > 0 ? profile->summary.seconds : timing->seconds;
        timing->differing_pixels = -1;
    }
    return ok;
}

/* Each case's pixels are compared with the standard, which is the last plain kernel's. */
static bool time_scene(Bench *bench, const char *name, const Scene *scene, Error *error)
{
    bool deep = precision_choose(scene, &bench->scalar.device->info).perturbed;
    Renderer *standard = bench_case_renderer(&bench->scalar, error);
    Timing baseline = {0};
    bool ok = standard && (!deep || bench->cases[0].device->info.is_host ||
                           time_case(bench, &bench->scalar, standard, scene, &baseline, error));
    for (int index = 0; ok && index < bench->count; index++) {
        BenchCase *bench_case = &bench->cases[index];
        if (deep && is_redundant(bench_case))
            continue;
        if (scene->precision == 64 && !bench_case->device->info.has_fp64)
            continue;
        Renderer *renderer = bench_case_renderer(bench_case, error);
        ok = renderer != NULL;
        if (!ok)
            break;
        renderer_share_orbits(renderer, standard);
        if (bench_case->options.plain || (index == 0 && !deep)) {
            renderer_close(standard);
            standard = renderer;
        }
        Timing timing;
        ok = time_case(bench, bench_case, renderer, scene, &timing, error) &&
             timing_compare(&timing, renderer, standard, error) &&
             (!bench_case->user_kernel || profile_case(bench, renderer, &timing, error));
        if (ok && baseline.seconds == 0)
            baseline = timing;
        if (ok)
            report_add(&bench->report, name, bench_case, &timing, &baseline);
        if (renderer != standard)
            renderer_close(renderer);
    }
    renderer_close(standard);
    return ok;
}

static bool time_scenes(Bench *bench, Scene *scene, Error *error)
{
    const CliArgs *args = bench->args;
    /* The other scenes are views of z^2 + c. */
    const char *only =
        !args->bench_scene && (args->has_formula || args->kernel) ? "julia" : args->bench_scene;
    Preset entry;
    bool ok = true;
    report_begin(&bench->report, bench->args->json, bench->cases, bench->count);
    bench->report.source = args->scene.kernel;
    bench->report.with_ptx = args->ptx;
    for (int index = 0; ok && preset_at(BENCH_SCENES, index, &entry); index++) {
        if (only && !parse_is_word(only, entry.name))
            continue;
        ok = preset_load(BENCH_SCENES, entry.name, scene, error) &&
             cli_args_override(args, scene, error) && time_scene(bench, entry.name, scene, error);
    }
    report_end(&bench->report, ok);
    return ok;
}

bool command_bench(const CliArgs *args, Error *error)
{
    Bench bench = {.args = args};
    Scene scene;
    scene_init(&scene);
    bool ok = !args->bench_scene || preset_load(BENCH_SCENES, args->bench_scene, &scene, error);
    if (!ok)
        option_blame(error, "scene", args->bench_scene);
    ok = ok && add_all_cases(&bench, error) && time_scenes(&bench, &scene, error);
    for (int index = 0; index < bench.count; index++)
        device_close(bench.cases[index].device);
    device_close(bench.scalar.device);
    scene_destroy(&scene);
    return ok;
}
