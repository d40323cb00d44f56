#include "cli/bench.h"

#include "base/system.h"
#include "cli/bench_report.h"
#include "scene/catalogue.h"
#include "scene/options.h"
#include "scene/parse.h"

enum {
    MOST_CONTENDERS = 5,
};

typedef struct {
    const Request *request;
    Contender contenders[MOST_CONTENDERS];
    int count;
    Contender scalar; /* the CPU's plain kernel, which deep scenes are compared with */
    BenchReport report;
} Bench;

static bool open_contender(Contender *contender, DeviceChoice choice, bool plain, Error *error)
{
    double start = clock_now();
    *contender = (Contender){.device = device_open(choice, error), .plain = plain};
    contender->startup_seconds = clock_now() - start;
    return contender->device != NULL;
}

static bool enter(Bench *bench, DeviceChoice choice, bool plain, Error *error)
{
    if (!open_contender(&bench->contenders[bench->count], choice, plain, error))
        return false;
    bench->count++;
    return true;
}

static bool enter_all(Bench *bench, Error *error)
{
    DeviceChoice all = bench->request->device;
    DeviceKind asked = all.kind;
    all.kind = DEVICE_CPU;
    DeviceChoice one = all;
    one.threads = 1;
    bool several = (all.threads ? all.threads : system_processors()) > 1;
    if (!open_contender(&bench->scalar, one, true, error))
        return false;
    if (asked <= DEVICE_CPU &&
        !(enter(bench, one, true, error) && enter(bench, one, false, error) &&
          (!several || enter(bench, all, false, error))))
        return false;
    if (asked == DEVICE_CPU)
        return true;
    all.kind = asked == DEVICE_AUTO ? DEVICE_CUDA : asked;
    if (enter(bench, all, true, error) && enter(bench, all, false, error)) {
        Contender *tuned = &bench->contenders[bench->count - 1];
        tuned->startup_seconds = tuned[-1].startup_seconds; /* the first opening paid for both */
        return true;
    }
    if (asked == DEVICE_AUTO)
        fprintf(stderr, "juliascope: timing only the CPU: %s\n", error->message);
    return asked == DEVICE_AUTO;
}

/* In a deep scene, these would only repeat another line. */
static bool is_redundant(const Bench *bench, int place)
{
    const Contender *contender = &bench->contenders[place];
    if (!contender->device->info.is_host)
        return contender->plain;
    return place + 1 < bench->count && !contender->plain && contender[1].device->info.is_host;
}

static bool time_scene(Bench *bench, const char *name, const Scene *scene, Error *error)
{
    double run_seconds = bench->request->run_seconds;
    bool deep = plan_choose(scene, true).perturbed;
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
        Picture own;
        Picture *picture = contender->plain ? &standard : &own;
        if (contender->plain)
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
    const char *only = bench->request->bench_scene;
    CatalogueEntry entry;
    bool good = true;
    report_begin(&bench->report, bench->request->json, bench->contenders, bench->count);
    for (int place = 0; good && catalogue_entry(BENCH_SCENES, place, &entry); place++) {
        if (!only || parse_is_word(only, entry.name))
            good = catalogue_load(BENCH_SCENES, entry.name, scene, error) &&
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
