#include "cli/doctor.h"

#include "base/util.h"
#include "device/cuda/cuda.h"
#include "device/cuda/modules.h"
#include "device/opencl/opencl.h"
#include "render/compare.h"
#include "render/offline.h"
#include "scene/scene_args.h"

#include <jansson.h>
#include <math.h>

/* One tile for each kind of arithmetic. */
static const char *const TILES[] = {
    "--precision=f32",
    "--precision=f64 --colouring=relief",
    "--mandelbrot --center=0,1 --zoom=1e60 --precision=f32",
    "--mandelbrot --center=0,1 --zoom=1e400 --precision=f64 --colouring=distance",
};

static Renderer *open_renderer(DeviceKind kind, int index, Error *error)
{
    return renderer_open((RendererConfig){.device = {kind, .index = index}, .quiet = true}, error);
}

static bool draw_tile(Renderer *renderer, const Scene *scene, RenderOptions options, Error *error)
{
    OfflineRenderer offline = offline_renderer(renderer, NULL);
    renderer_start(renderer, scene, options);
    return offline_draw(&offline, region_whole(scene, 1), 8, error);
}

static bool compare_tiles(Renderer *tested, Renderer *cpu, int *differing, Error *error)
{
    bool ok = true;
    *differing = 0;
    for (int tile = 0; ok && tile < LENGTH(TILES); tile++) {
        Scene scene;
        scene_init(&scene);
        scene.width = 96;
        scene.height = 64;
        ok = scene_args_apply(&scene, TILES[tile], error);
        scene.precision = renderer_status(tested).device->has_fp64 ? scene.precision : 32;
        int in_tile = 0;
        ok = ok && draw_tile(tested, &scene, (RenderOptions){0}, error) &&
             draw_tile(cpu, &scene, (RenderOptions){.plain = true}, error) &&
             compare_renderers(tested, cpu, &in_tile, error) == WORK_DONE;
        *differing += in_tile;
        scene_destroy(&scene);
    }
    return ok;
}

static void test_device(DoctorReport *report, const char *topic, Renderer *tested, Renderer *cpu)
{
    const DeviceInfo *info = renderer_status(tested).device;
    Error error;
    int differing = 0;
    bool exact = info->fused && renderer_status(cpu).device->fused;
    if (!compare_tiles(tested, cpu, &differing, &error)) {
        doctor_report_add(report, FINDING_PROBLEM, topic, error.message);
    } else if (differing == 0) {
        doctor_report_ok(report, topic, "test tiles equal those of the CPU's plain kernel");
    } else {
        error_set(
            &error, ERROR_WORK, "%d pixels of the test tiles differ from the CPU's; %s", differing,
            !exact          ? "expect that where a device lacks FMA or IEEE rounding"
            : info->is_host ? "use --simd none"
                            : "update the driver and undo any overclocking, or use --device cpu");
        doctor_report_add(report, exact ? FINDING_PROBLEM : FINDING_NOTE, topic, error.message);
    }
}

static void examine_device(DoctorReport *report, DeviceKind kind, int index, Renderer *cpu)
{
    char topic[24];
    snprintf(topic, sizeof topic, "%s:%d", DEVICE_NAMES[kind], index);
    Error error;
    Renderer *tested = open_renderer(kind, index, &error);
    if (!tested) {
        doctor_report_add(report, FINDING_PROBLEM, topic, error.message);
        return;
    }
    const DeviceInfo *info = renderer_status(tested).device;
    if (info->has_fp64)
        doctor_report_ok(report, topic, "%s, fp64 at 1/%.0f of fp32", info->name,
                         fmax(info->rate[0] / info->rate[1], 1));
    else
        doctor_report_ok(report, topic, "%s, with no fp64", info->name);
    test_device(report, topic, tested, cpu);
    renderer_close(tested);
}

static void examine_cpu(DoctorReport *report, Renderer *cpu)
{
    const DeviceInfo *info = renderer_status(cpu).device;
    doctor_report_ok(report, "cpu", "%s, %d threads, SIMD %s, %s", info->name, info->threads,
                     SIMD_NAMES[info->simd], info->fused ? "FMA" : "no FMA");
    Error error;
    Renderer *tuned = open_renderer(DEVICE_CPU, 0, &error);
    if (tuned)
        test_device(report, "cpu", tuned, cpu);
    else
        doctor_report_add(report, FINDING_PROBLEM, "cpu", error.message);
    renderer_close(tuned);
}

static void examine_opencl(DoctorReport *report, Renderer *cpu)
{
    Error error;
    int count = opencl_count(false, &error);
    if (count == 0 || opencl_passed_over(&error))
        doctor_report_add(report, FINDING_NOTE, "opencl", error.message);
    for (int index = 0; index < count; index++)
        examine_device(report, DEVICE_OPENCL, index, cpu);
}

static void examine_cuda(DoctorReport *report, Renderer *cpu)
{
    Error error;
    bool built = modules_exist(&error);
    doctor_report_add(report, built ? FINDING_OK : FINDING_NOTE, "build",
                      built ? "the CUDA kernels are built in" : error.message);
    CudaDriverInfo driver;
    if (!cuda_driver_info(&driver, &error)) {
        doctor_report_add(report, FINDING_NOTE, "driver", error.message);
        return;
    }
    doctor_report_ok(report, "driver", "NVIDIA, for CUDA up to %d.%d, with %d card%s",
                     driver.version / 1000, driver.version % 1000 / 10, driver.cards,
                     driver.cards == 1 ? "" : "s");
    for (int index = 0; built && index < driver.cards; index++)
        examine_device(report, DEVICE_CUDA, index, cpu);
    int version = 0;
    bool found = true;
    for (int index = driver.cards - 1; found && index >= 0; index--)
        found = cuda_find_nvrtc(index, &version, &error);
    if (found)
        doctor_report_ok(report, "nvrtc", "%d.%d, for your own kernels", version / 1000,
                         version % 1000 / 10);
    else
        doctor_report_add(report, FINDING_NOTE, "nvrtc", error.message);
}

bool doctor_examine_devices(DoctorReport *report, Error *error)
{
    Renderer *cpu = open_renderer(DEVICE_CPU, 0, error);
    if (!cpu)
        return false;
    examine_cpu(report, cpu);
    examine_cuda(report, cpu);
    examine_opencl(report, cpu);
    renderer_close(cpu);
    return true;
}

bool command_doctor(const CliArgs *args, void (*examine_graphics)(DoctorReport *), Error *error)
{
    DoctorReport report = {.list = args->json ? json_array() : NULL};
    if (!doctor_examine_devices(&report, error)) {
        json_decref(report.list);
        return false;
    }
    if (examine_graphics)
        examine_graphics(&report);
    else
        doctor_report_add(&report, FINDING_NOTE, "opengl",
                          "not examined by the headless program; run `juliascope doctor`");
    if (report.list) {
        json_dumpf(report.list, stdout, JSON_INDENT(2));
        putchar('\n');
        json_decref(report.list);
    }
    return report.problems == 0 ||
           FAIL(error, "found %d problem%s", report.problems, report.problems == 1 ? "" : "s");
}
