#include "cli/bench/ladder.h"

#include "base/file.h"
#include "base/system.h"
#include "base/util.h"
#include "cli/arguments.h"
#include "cli/bench/ladder_report.h"
#include "scene/options.h"
#include "scene/presets.h"
#include "scene/scene_args.h"

#include <stdlib.h>

enum {
    MIN_SIDE = 4,
    MAX_RACE_SIDE = 2048,
    RACE_RUNS = 9,
};

static const struct {
    const char *label;
    DeviceKind kind;
    bool one_thread;
    RenderOptions options;
} STEPS[MAX_STEPS] = {
    {"CPU: one thread, scalar", DEVICE_CPU, true, {.plain = true}},
    {"CPU: one thread, SIMD", DEVICE_CPU, true, {0}},
    {"CPU: all cores, SIMD", DEVICE_CPU, false, {0}},
    {"GPU: one thread per block", DEVICE_CUDA, false, {.rung = RUNG_BLOCK_PER_PIXEL}},
    {"GPU: 128 threads per block", DEVICE_CUDA, false, {.rung = RUNG_THREAD_PER_PIXEL}},
    {"GPU: a warp to 8x4 pixels", DEVICE_CUDA, false, {.rung = RUNG_PATCHES}},
    {"GPU: test every 12 steps", DEVICE_CUDA, false, {.rung = RUNG_LATE_TESTS}},
    {"GPU: growing blocks, cycles", DEVICE_CUDA, false, {.rung = RUNG_GROWING_BLOCKS}},
    {"GPU: repack the live pixels", DEVICE_CUDA, false, {0}},
};

static const char *const IDEAS[MAX_STEPS] = {
    "The obvious loop: one pixel after another, with a test for escape at every step.",
    "One instruction works on 8 or 16 pixels, and a pixel that has settled on a cycle stops early.",
    "Pixels do not depend on each other, so each core takes rows of its own.",
    "The first kernel of many books. A block takes a whole warp, so 31 of 32 lanes are idle.",
    "Full warps. Each still runs until the slowest of its 32 pixels, which lie in a row.",
    "Pixels in a patch have closer counts than those in a row, so fewer lanes wait.",
    "The test costs as much as the step. Test rarely, and go back over the last steps once one "
    "fails.",
    "Slow pixels are tested more rarely still, and an orbit that repeats is known to be inside.",
    "Most pixels escape early. Stop all now and then, and pack those that are left into full "
    "warps.",
};

static bool open_steps(Ladder *ladder, DeviceChoice asked, Error *error)
{
    for (int index = 0; index < MAX_STEPS; index++) {
        DeviceChoice choice = asked;
        choice.kind = STEPS[index].kind;
        choice.threads = STEPS[index].one_thread ? 1 : asked.threads;
        if (choice.kind == DEVICE_CUDA && asked.kind == DEVICE_CPU)
            return true;
        LadderStep *step = &ladder->steps[index];
        step->label = STEPS[index].label;
        step->idea = IDEAS[index];
        if (!bench_case_open(&step->bench_case, choice, STEPS[index].options, error)) {
            bool does_without_gpu = choice.kind == DEVICE_CUDA && asked.kind == DEVICE_AUTO;
            if (does_without_gpu)
                fprintf(stderr, "juliascope: timing only the CPU: %s\n", error->message);
            return does_without_gpu;
        }
        /* Only a GPU's first opening starts the driver, so that time stands for all. */
        if (choice.kind == DEVICE_CUDA && STEPS[index - 1].kind == DEVICE_CUDA)
            step->bench_case.startup_seconds = step[-1].bench_case.startup_seconds;
        ladder->step_count++;
    }
    return true;
}

/* The standard is the whole image, by the plain kernel on every core. */
static bool time_step(LadderStep *step, Renderer *standard, double run_seconds, Error *error)
{
    const Scene *scene = renderer_status(standard).scene;
    Renderer *renderer = bench_case_renderer(&step->bench_case, error);
    if (!renderer)
        return false;
    renderer_start(renderer, scene, step->bench_case.options);
    Timing check;
    bool ok =
        timing_compare(&check, renderer, standard, error) &&
        (check.differing_pixels == 0 ||
         FAIL(error, "'%s' draws %d wrong pixels, so it is not timed; run `juliascope doctor`",
              step->label, check.differing_pixels)) &&
        timing_measure(&step->timing, &step->bench_case, renderer, scene, run_seconds, error);
    renderer_close(renderer);
    return ok;
}

static bool time_by_clock(const BenchCase *bench_case, const Scene *scene, double *seconds,
                          Error *error)
{
    Renderer *renderer = bench_case_renderer(bench_case, error);
    if (!renderer)
        return false;
    renderer_start(renderer, scene, (RenderOptions){0});
    bool ok = true;
    double times[1 + RACE_RUNS] = {0}; /* the first warms up */
    for (int run = 0; ok && run < LENGTH(times); run++) {
        const void *pixels = NULL;
        double start = clock_now();
        ok = timing_draw(renderer, region_whole(scene, 1), error) &&
             renderer_read_pixels(renderer, false, &pixels, error) == WORK_DONE;
        times[run] = clock_now() - start;
    }
    qsort(times + 1, RACE_RUNS, sizeof *times, compare_doubles);
    *seconds = times[1 + RACE_RUNS / 2];
    renderer_close(renderer);
    return ok;
}

/* A small image is quicker on one thread, which has no others to wake. */
static bool race(Ladder *ladder, Scene *scene, Error *error)
{
    for (int side = MIN_SIDE; side <= MAX_RACE_SIDE; side *= 2) {
        scene->width = scene->height = side;
        double seconds[3] = {0};
        const int steps[] = {1, 2, MAX_STEPS - 1}; /* one thread, all cores, the GPU's best */
        for (int runner = 0; runner < LENGTH(steps); runner++) {
            if (!time_by_clock(&ladder->steps[steps[runner]].bench_case, scene, &seconds[runner],
                               error))
                return false;
        }
        ladder->races[ladder->race_count++] =
            (Race){side, seconds[0] < seconds[1] ? seconds[0] : seconds[1], seconds[2]};
    }
    return true;
}

static bool load_scene(const CliArgs *args, const char *name, Scene *scene, Error *error)
{
    if (preset_load(BENCH_SCENES, name, scene, error) && cli_args_override(args, scene, error) &&
        ((scene->precision == 32 && view_depth(&scene->view) < 4) ||
         REFUSE(error, "the ladder is in f32; choose book, julia, rabbit, mandelbrot or siegel")))
        return true;
    option_blame(error, "scene", name);
    return false;
}

static bool time_steps(Ladder *ladder, Scene *scene, double run_seconds, Error *error)
{
    Renderer *standard = bench_case_renderer(&ladder->steps[2].bench_case, error);
    if (!standard)
        return false;
    renderer_start(standard, scene, (RenderOptions){.plain = true});
    bool ok = timing_draw(standard, region_whole(scene, 1), error);
    for (int index = 0; ok && index < ladder->step_count; index++)
        ok = time_step(&ladder->steps[index], standard, run_seconds, error);
    renderer_close(standard);
    ladder->width = scene->width;
    ladder->height = scene->height;
    return ok && (ladder->step_count < MAX_STEPS || race(ladder, scene, error));
}

bool command_ladder(const CliArgs *args, Error *error)
{
    if (args->device.kind == DEVICE_OPENCL || args->kernel || args->has_formula)
        return REFUSE(error, "the ladder times our own z^2+c on the CPU and CUDA; leave out "
                             "--kernel, --formula and --device opencl");
    Ladder ladder = {.scene_name = args->bench_scene ? args->bench_scene : "julia"};
    Scene scene;
    scene_init(&scene);
    bool ok = load_scene(args, ladder.scene_name, &scene, error) &&
              open_steps(&ladder, args->device, error) &&
              time_steps(&ladder, &scene, args->run_seconds, error);
    if (ok && !path_is_standard_output(args->svg))
        (args->json ? ladder_print_json : ladder_print)(&ladder);
    ok = ok && (!args->svg || ladder_write_svg(&ladder, args->svg, error));
    for (int index = 0; index < ladder.step_count; index++)
        device_close(ladder.steps[index].bench_case.device);
    scene_destroy(&scene);
    return ok;
}
