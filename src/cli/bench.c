#include "cli/bench.h"

#include "base/system.h"
#include "cli/arguments.h"
#include "cli/bench_report.h"
#include "scene/catalogue.h"
#include "scene/options.h"
#include "scene/parse.h"

enum {
    MOST_CONTENDERS = 10,
};

typedef struct {
    const Request *request;
    Contender contenders[MOST_CONTENDERS];
    int count;
    Contender scalar; /* the CPU's plain kernel, which deep scenes are compared with */
    BenchReport report;
} Bench;

static bool enter(Bench *bench, DeviceChoice choice, Method method, Error *error)
{
    Contender *contender = &bench->contenders[bench->count];
    if (!contender_open(contender, choice, method, error))
        return false;
    /* A GPU's first opening paid for all. */
    if (bench->count++ > 0 && choice.kind != DEVICE_CPU && !contender[-1].device->info.is_host)
        contender->startup_seconds = contender[-1].startup_seconds;
    return true;
}

/* A built-in formula that --formula names is timed as a typed one too, to show what typing costs.
 * A typed one has no other kernel. */
static bool enter_device(Bench *bench, DeviceChoice choice, bool with_plain, Error *error)
{
    const Request *request = bench->request;
    bool typed = request->scene.view.formula.code == FORMULA_TYPED;
    choice.own_kernel = NULL;
    return (typed || !with_plain || enter(bench, choice, (Method){.plain = true}, error)) &&
           (typed || enter(bench, choice, (Method){0}, error)) &&
           (!request->has_formula || enter(bench, choice, (Method){.typed = true}, error));
}

static bool enter_all(Bench *bench, Error *error)
{
    DeviceChoice gpu = bench->request->device;
    DeviceChoice all = {DEVICE_CPU, .threads = gpu.threads, .simd = gpu.simd};
    DeviceChoice one = {DEVICE_CPU, .threads = 1, .simd = gpu.simd};
    bool several = (all.threads ? all.threads : system_processors()) > 1;
    if (!contender_open(&bench->scalar, one, (Method){.plain = true}, error))
        return false;
    if (gpu.kind <= DEVICE_CPU && !(enter_device(bench, one, true, error) &&
                                    (!several || enter_device(bench, all, false, error))))
        return false;
    gpu.only_gpu = true;
    if (gpu.kind == DEVICE_CPU || enter_device(bench, gpu, true, error))
        return !gpu.own_kernel || enter(bench, gpu, (Method){0}, error);
    if (gpu.kind == DEVICE_AUTO)
        fprintf(stderr, "juliascope: timing only the CPU: %s\n", error->message);
    return gpu.kind == DEVICE_AUTO;
}

/* In a deep scene, these cannot run, or would only repeat another line. */
static bool is_redundant(const Bench *bench, int place)
{
    const Contender *contender = &bench->contenders[place];
    const DeviceInfo *info = &contender->device->info;
    if (contender->method.typed || info->runs_own_kernel)
        return true;
    if (!info->is_host)
        return contender->method.plain;
    const Contender *next = contender + 1 + bench->request->has_formula;
    return !contender->method.plain && next < bench->contenders + bench->count &&
           next->device->info.is_host;
}

static bool time_scene(Bench *bench, const char *name, const Scene *scene, Error *error)
{
    double run_seconds = bench->request->run_seconds;
    bool deep = plan_choose(scene, &bench->scalar.device->info).perturbed;
    ReferenceStore references = {0};
    Picture standard;
    picture_init(&standard, bench->scalar.device);
    standard.renderer.references = &references;
    Timing baseline = {0};
    bool good = !deep || bench->contenders[0].device->info.is_host ||
                timing_measure(&baseline, &bench->scalar, &standard, scene, run_seconds, error);
    for (int place = 0; good && place < bench->count; place++) {
        Contender *contender = &bench->contenders[place];
        if (deep && is_redundant(bench, place))
            continue;
        if (scene->precision == 64 && !contender->device->info.has_fp64)
            continue;
        Picture own;
        bool sets_standard = contender->method.plain || (place == 0 && !deep);
        Picture *picture = sets_standard ? &standard : &own;
        if (sets_standard)
            picture_clear(&standard);
        picture_init(picture, contender->device);
        picture->renderer.references = &references;
        Timing timing;
        good = timing_measure(&timing, contender, picture, scene, run_seconds, error) &&
               timing_compare(&timing, picture, &standard, error);
        if (good && baseline.seconds == 0)
            baseline = timing;
        if (good)
            report_add(&bench->report, name, contender, &timing, &baseline);
        if (picture == &own)
            picture_clear(&own);
    }
    picture_clear(&standard);
    store_close(&references);
    return good;
}

static bool time_scenes(Bench *bench, Scene *scene, Error *error)
{
    const Request *request = bench->request;
    /* The other scenes are places of z^2 + c. */
    const char *only = !request->bench_scene && (request->has_formula || request->device.own_kernel)
                           ? "julia"
                           : request->bench_scene;
    CatalogueEntry entry;
    bool good = true;
    report_begin(&bench->report, bench->request->json, bench->contenders, bench->count);
    for (int place = 0; good && catalogue_entry(BENCH_SCENES, place, &entry); place++) {
        if (only && !parse_is_word(only, entry.name))
            continue;
        good = catalogue_load(BENCH_SCENES, entry.name, scene, error) &&
               request_override(request, scene, error) &&
               time_scene(bench, entry.name, scene, error);
    }
    report_end(&bench->report, good);
    return good;
}

bool command_bench(const Request *request, Error *error)
{
    Bench bench = {.request = request};
    Scene scene;
    scene_init(&scene);
    bool good =
        !request->bench_scene || catalogue_load(BENCH_SCENES, request->bench_scene, &scene, error);
    if (!good)
        option_blame(error, "scene", request->bench_scene);
    good = good && enter_all(&bench, error) && time_scenes(&bench, &scene, error);
    for (int place = 0; place < bench.count; place++)
        device_close(bench.contenders[place].device);
    device_close(bench.scalar.device);
    scene_clear(&scene);
    return good;
}
