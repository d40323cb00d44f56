#include "viewer/switching.h"

#include "viewer/stage.h"

static DeviceChoice gpu_choice(const Stage *stage)
{
    DeviceChoice choice = stage->choice;
    choice.kind = choice.kind == DEVICE_CPU ? DEVICE_AUTO : choice.kind;
    choice.only_gpu = true;
    return choice;
}

static bool open_device(void *context, Progress *progress, Error *error)
{
    (void)progress;
    Opening *opening = context;
    opening->device = device_open(opening->choice, error);
    if (opening->device)
        device_announce(opening->device, opening->choice, error);
    return opening->device != NULL;
}

static void adopt_device(Stage *stage)
{
    Device *device = stage->opening.device;
    stage->opening.device = NULL;
    pane_init(&stage->gpu, device, &stage->references);
    stage->choice.index = device->info.index;
    stage->choice.kind = device->info.kind;
    if (device->ops->interop && !stage->gpu.canvas.shared)
        fprintf(stderr,
                "juliascope: CUDA computes, and its pixels are copied through the host: %s\n",
                stage->gpu.canvas.why_not_shared.message);
}

bool switching_start(Stage *stage, Error *error)
{
    if (stage->choice.kind == DEVICE_CPU)
        return true;
    stage->opening.choice = gpu_choice(stage);
    stage->on_gpu = open_device(&stage->opening, NULL, error);
    if (stage->on_gpu) {
        adopt_device(stage);
        return true;
    }
    stage->why_no_gpu = *error;
    if (stage->choice.kind == DEVICE_AUTO)
        fprintf(stderr, "juliascope: using the CPU: %s\n", error->message);
    return stage->choice.kind == DEVICE_AUTO;
}

static bool open_plain(Stage *stage, Error *error)
{
    DeviceChoice one_thread = {.kind = DEVICE_CPU, .threads = 1, .simd = SIMD_NONE};
    bool good =
        stage->plain.device || pane_open(&stage->plain, one_thread, &stage->references, error);
    stage->plain.plain = true;
    return good;
}

/* By now the GPU is open, or is known not to open. */
static void show(App *app, Cast cast)
{
    Stage *stage = &app->stage;
    Error error = stage->why_no_gpu;
    bool possible =
        stage->gpu.device || cast == CAST_CPU ||
        (cast == CAST_BOTH ? open_plain(stage, &error) : LOCATE(&error, "staying on the CPU"));
    if (!possible) {
        app_warn(app, &error);
        return;
    }
    stage->comparing = cast == CAST_BOTH;
    stage->on_gpu = stage->comparing ? stage->on_gpu : cast == CAST_GPU;
    stage_restart(stage);
}

static void ask_for(App *app, Cast cast)
{
    Stage *stage = &app->stage;
    Opening *opening = &stage->opening;
    if (opening->task.running) {
        opening->cast = opening->cast == cast ? CAST_CPU : cast;
        return;
    }
    if (cast != CAST_CPU && !stage->gpu.device && !stage->why_no_gpu.message[0]) {
        opening->choice = gpu_choice(stage);
        opening->cast = cast;
        if (task_start(&opening->task, open_device, opening, &stage->why_no_gpu))
            return;
    }
    show(app, cast);
}

void switching_toggle_device(App *app)
{
    ask_for(app, app->stage.on_gpu ? CAST_CPU : CAST_GPU);
}

void switching_toggle_comparison(App *app)
{
    const Stage *stage = &app->stage;
    ask_for(app, !stage->comparing ? CAST_BOTH : stage->on_gpu ? CAST_GPU : CAST_CPU);
}

void switching_list_devices(Stage *stage)
{
    if (stage->device_count == 0)
        stage->device_count = device_list(stage->devices, MOST_LISTED_DEVICES);
}

void switching_choose_device(App *app, int place)
{
    Stage *stage = &app->stage;
    const DeviceListing *listing = &stage->devices[place];
    if (stage->opening.task.running) {
        app_say(app, "Choose again once this GPU has started");
        return;
    }
    if (stage->choice.own_kernel && listing->kind != DEVICE_CUDA) {
        app_say(app, "Your kernel is CUDA code, which %s cannot run", listing->name);
        return;
    }
    show(app, CAST_CPU);
    if (listing->kind != stage->choice.kind || listing->index != stage->choice.index)
        pane_close(&stage->gpu);
    stage->choice.kind = listing->kind;
    stage->choice.index = listing->index;
    stage->why_no_gpu = (Error){0};
    ask_for(app, CAST_GPU);
}

void switching_next_device(App *app)
{
    Stage *stage = &app->stage;
    switching_list_devices(stage);
    int next = 0;
    for (int place = 0; place < stage->device_count; place++) {
        if (stage->devices[place].kind == stage->choice.kind &&
            stage->devices[place].index == stage->choice.index)
            next = (place + 1) % stage->device_count;
    }
    if (stage->device_count > 0)
        switching_choose_device(app, next);
    else
        app_say(app, "There is only the CPU; `juliascope doctor` says why");
}

bool switching_update(App *app)
{
    Stage *stage = &app->stage;
    if (!stage->opening.task.running)
        return false;
    Error error;
    Work work = task_wait(&stage->opening.task, 0, &error);
    if (work == WORK_DONE)
        adopt_device(stage);
    if (work == WORK_FAILED)
        stage->why_no_gpu = error;
    if (work != WORK_BUSY)
        show(app, stage->opening.cast);
    return true;
}

void switching_finish(Stage *stage)
{
    task_close(&stage->opening.task);
    device_close(stage->opening.device);
    stage->opening.device = NULL;
}
