#include "cli/bench/records.h"

#include "base/log.h"
#include "base/system.h"
#include "cli/bench/record_views.h"
#include "render/renderer_on_device.h"

#include <jansson.h>
#include <math.h>

static const double POLL_SECONDS = 0.02;
static const Offset PAN = {0.04, 0.03}; /* a twentieth of the view's height */

/* Of one frame. A time that was not measured is NaN. */
typedef struct {
    double seconds;
    const char *stopped_in; /* the phase that ran out of time; NULL if none did */
    double progress;        /* of that phase */
} FrameTime;

typedef struct {
    Precision precision;
    FrameTime first, next;
    FrameTime repaint;
    double orbit_seconds; /* of the first frame, with the tables */
    double longest_slice;
    size_t peak_bytes;
    const char *failure;
} Record;

/* Returns false if it failed or was interrupted, but not if it ran out of time. */
static bool finish_frame(Record *record, FrameTime *frame, Renderer *renderer, double start,
                         double timeout, Error *error)
{
    RenderStatus status;
    double now;
    do {
        if (interrupt_requested())
            return FAIL(error, "interrupted");
        if (renderer_advance(renderer, clock_now() + POLL_SECONDS, error) == WORK_FAILED)
            return false;
        now = clock_now();
        status = renderer_status(renderer);
        size_t resident = system_memory().resident;
        record->peak_bytes = resident > record->peak_bytes ? resident : record->peak_bytes;
    } while (status.phase != RENDER_DONE && now - start < timeout);
    *frame = (FrameTime){now - start, NULL, 1};
    if (status.phase <= RENDER_ORBIT)
        *frame = (FrameTime){now - start, "orbit", status.orbit.progress};
    else if (status.phase == RENDER_PREPASS)
        *frame = (FrameTime){now - start, "prepass", NAN};
    else if (status.phase != RENDER_DONE)
        *frame = (FrameTime){now - start, "pixels", status.progress};
    return true;
}

static bool time_frame(Record *record, FrameTime *frame, Renderer *renderer, const Scene *scene,
                       double timeout, Error *error)
{
    double start = clock_now();
    renderer_start(renderer, scene, (RenderOptions){.reuse_orbit = true});
    renderer_draw(renderer, region_whole(scene, 1), 1, 8);
    return finish_frame(record, frame, renderer, start, timeout, error);
}

static bool time_repaint(Record *record, Renderer *renderer, Look *look, double timeout,
                         Error *error)
{
    look->offset = fmod(look->offset + 0.25, 1);
    double start = clock_now();
    return !renderer_restyle(renderer, look) ||
           finish_frame(record, &record->repaint, renderer, start, timeout, error);
}

static bool time_frames(Record *record, Renderer *renderer, Scene *scene, double timeout,
                        Error *error)
{
    bool ok = time_frame(record, &record->first, renderer, scene, timeout, error);
    RenderStatus status = renderer_status(renderer);
    record->precision = status.precision;
    record->orbit_seconds = status.orbit.running ? status.orbit.busy_seconds
                                                 : status.orbit.seconds + status.orbit.bla_seconds;
    if (!ok || record->first.stopped_in)
        return ok;
    view_point_at(&scene->view, PAN, &scene->view.center);
    return time_frame(record, &record->next, renderer, scene, timeout, error) &&
           (record->next.stopped_in ||
            time_repaint(record, renderer, &scene->look, timeout, error));
}

/* Each view gets a new device, so that none gains from what another has loaded. */
static bool measure(Record *record, Scene *scene, DeviceChoice choice, double timeout, Error *error)
{
    const FrameTime unmeasured = {NAN, NULL, NAN};
    *record = (Record){.first = unmeasured, .next = unmeasured, .repaint = unmeasured};
    system_return_memory();
    size_t earlier_peak = system_memory().peak;
    Device *device = device_open(choice, error);
    interrupt_catch();
    Renderer *renderer =
        device ? renderer_on_device(device, (RendererConfig){.interactive = true}, error) : NULL;
    if (renderer)
        device->longest_seconds = 0;
    bool ok = renderer && time_frames(record, renderer, scene, timeout, error);
    if (renderer)
        record->longest_slice = device->longest_seconds;
    renderer_close(renderer);
    device_close(device);
    /* The system's own figure misses no brief peak, but cannot be reset. */
    size_t peak = system_memory().peak;
    if (peak > earlier_peak && peak > record->peak_bytes)
        record->peak_bytes = peak;
    return ok;
}

static void print_frame(const FrameTime *frame)
{
    char time[32] = "-";
    if (!isnan(frame->seconds))
        snprintf(time, sizeof time, "%s%.2f", frame->stopped_in ? ">" : "", frame->seconds * 1e3);
    printf(" %11s", time);
}

static void print_row(const char *name, const Record *record)
{
    printf("%-21s", name);
    if (record->failure) {
        printf(" failed: %s\n", record->failure);
        return;
    }
    printf(" f%-3d", record->precision.bits);
    print_frame(&record->first);
    printf(" %4.0f%%", 100 * record->orbit_seconds / record->first.seconds);
    print_frame(&record->next);
    print_frame(&record->repaint);
    printf(" %9.1f %8.0f", record->longest_slice * 1e3, (double)record->peak_bytes / (1 << 20));
    const FrameTime *last = record->first.stopped_in ? &record->first : &record->next;
    if (last->stopped_in)
        printf("  unfinished, in the %s", last->stopped_in);
    if (last->stopped_in && !isnan(last->progress))
        printf(" at %.3g%%", 100 * last->progress);
    putchar('\n');
}

/* Jansson makes no NaN, so what was not measured becomes null. */
static json_t *frame_json(const FrameTime *frame)
{
    if (isnan(frame->seconds))
        return NULL;
    return json_pack("{sf sb ss? so?}", "milliseconds", frame->seconds * 1e3, "finished",
                     !frame->stopped_in, "stopped_in", frame->stopped_in, "progress",
                     json_real(frame->progress));
}

static json_t *record_json(const RecordView *view, const DeviceInfo *info, const Record *record)
{
    return json_pack("{so? ss ss si si ss so? so? so? sf sf sI so?}", "scene",
                     json_string(view->name), "device", DEVICE_NAMES[info->kind], "device_name",
                     info->name, "width", view->scene.width, "height", view->scene.height,
                     "precision", record->precision.bits == 64 ? "f64" : "f32", "first_frame",
                     frame_json(&record->first), "next_frame", frame_json(&record->next), "repaint",
                     frame_json(&record->repaint), "orbit_milliseconds",
                     record->orbit_seconds * 1e3, "longest_slice_milliseconds",
                     record->longest_slice * 1e3, "peak_host_bytes", (json_int_t)record->peak_bytes,
                     "error", record->failure ? json_string(record->failure) : NULL);
}

/* A view that fails does not keep the others from being timed. */
static bool time_views(const RecordViews *list, const CliArgs *args, const DeviceInfo *info,
                       json_t *rows, Error *error)
{
    DeviceChoice choice = args->device;
    choice.kind = info->kind;
    choice.index = info->index;
    int failures = 0;
    Error cause;
    for (RecordView *view = list->views; view < list->views + list->count; view++) {
        Record record;
        if (!measure(&record, &view->scene, choice, args->timeout, &cause)) {
            if (interrupt_requested())
                return FAIL(error, "interrupted");
            record.failure = cause.message;
            failures++;
        }
        if (rows)
            json_array_append_new(rows, record_json(view, info, &record));
        else
            print_row(view->name, &record);
        fflush(stdout);
    }
    return failures == 0 ||
           FAIL(error, "%d of %d views failed; their rows say why", failures, list->count);
}

static bool report(const RecordViews *list, const CliArgs *args, const DeviceInfo *info,
                   Error *error)
{
    if (!args->json) {
        printf("%s: %s, at %dx%d\n\n%-21s %-4s %11s %5s %11s %11s %9s %8s\n",
               device_label(info->kind), info->name, args->scene.width, args->scene.height, "view",
               "type", "first ms", "orbit", "next ms", "repaint ms", "slice ms", "peak MB");
        fflush(stdout);
        return time_views(list, args, info, NULL, error);
    }
    json_t *rows = json_array();
    bool ok = time_views(list, args, info, rows, error);
    json_dumpf(rows, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(rows);
    return ok;
}

/* It stays open throughout, so that a GPU's driver starts only once. */
static Device *open_first_device(DeviceChoice choice, Error *error)
{
    Device *device = device_open(choice, error);
    if (device || choice.kind != DEVICE_AUTO)
        return device;
    log_message(LOG_INFO, "using the CPU: %s", error->message);
    choice.kind = DEVICE_CPU;
    return device_open(choice, error);
}

bool command_records(const CliArgs *args, Error *error)
{
    RecordViews list = {0};
    Device *device =
        record_views_load(&list, args, error) ? open_first_device(args->device, error) : NULL;
    bool ok = device && report(&list, args, &device->info, error);
    device_close(device);
    record_views_destroy(&list);
    return ok;
}
