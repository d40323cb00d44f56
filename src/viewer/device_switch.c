#include "viewer/device_switch.h"

#include "base/log.h"
#include "device/lab/user_source.h"

/* Losing the window, and the view with it, would be worse than a slower picture. */
static RendererConfig config_for(DeviceChoice choice)
{
    return (RendererConfig){choice, .always_fall_back = true, .interactive = true};
}

static void adopt(DeviceSwitch *devices, Renderer *renderer)
{
    split_view_adopt(devices->split, renderer);
    RenderStatus status = renderer_status(renderer);
    if (status.device->is_host)
        return;
    devices->choice.kind = status.device->kind;
    devices->choice.index = status.device->index;
    if (status.why_no_interop)
        log_message(LOG_INFO, "CUDA computes, and its pixels are copied through the host: %s",
                    status.why_no_interop->message);
}

bool device_switch_open(DeviceSwitch *devices, SplitView *split, DeviceChoice choice,
                        Notice *notice, Error *error)
{
    *devices = (DeviceSwitch){.split = split, .notice = notice, .choice = choice};
    RendererConfig config = config_for(choice);
    Renderer *renderer = renderer_open(config, error);
    if (renderer && !renderer_status(renderer).device->is_host) {
        adopt(devices, renderer);
        split->on_gpu = true;
        config.device.kind = DEVICE_CPU;
        config.quiet = true;
        renderer = renderer_open(config, error);
    }
    if (renderer)
        adopt(devices, renderer);
    return renderer != NULL;
}

void device_switch_close(DeviceSwitch *devices)
{
    task_close(&devices->opening.task);
    renderer_close(devices->opening.renderer);
    devices->opening.renderer = NULL;
}

DeviceChoice device_switch_in_use(const DeviceSwitch *devices)
{
    DeviceChoice choice = devices->choice;
    choice.kind = viewport_status(split_view_front(devices->split)).device->kind;
    return choice;
}

/* By now the GPU is open, or is known not to open. */
static void show(DeviceSwitch *devices, ShownDevices shown)
{
    SplitView *split = devices->split;
    Error error = split->why_no_gpu;
    bool possible = split->gpu.renderer || shown == SHOW_CPU ||
                    (shown == SHOW_BOTH ? split_view_open_plain(split, &error)
                                        : LOCATE(&error, "staying on the CPU"));
    if (!possible) {
        notice_warn(devices->notice, &error);
        return;
    }
    split->comparing = shown == SHOW_BOTH;
    split->on_gpu = split->comparing ? split->on_gpu : shown == SHOW_GPU;
    split_view_restart(split);
}

static bool open_gpu(void *context, Progress *progress, Error *error)
{
    (void)progress;
    Opening *opening = context;
    RendererConfig config = config_for(opening->choice);
    config.gpu_only = true;
    if (config.device.kind == DEVICE_CPU)
        config.device.kind = DEVICE_AUTO;
    opening->renderer = renderer_open(config, error);
    return opening->renderer != NULL;
}

static void ask_for(DeviceSwitch *devices, ShownDevices shown)
{
    SplitView *split = devices->split;
    Opening *opening = &devices->opening;
    if (opening->task.running) { /* the same key again takes the request back */
        opening->shown = opening->shown == shown ? SHOW_CPU : shown;
        return;
    }
    if (shown != SHOW_CPU && !split->gpu.renderer && !split->why_no_gpu.message[0]) {
        opening->choice = devices->choice;
        opening->shown = shown;
        if (task_start(&opening->task, open_gpu, opening, &split->why_no_gpu))
            return;
    }
    show(devices, shown);
}

void device_switch_update(DeviceSwitch *devices, Tick *tick)
{
    Opening *opening = &devices->opening;
    if (!opening->task.running)
        return;
    tick->busy = true;
    Work work = task_wait(&opening->task, 0, &devices->split->why_no_gpu);
    if (work == WORK_DONE) {
        adopt(devices, opening->renderer);
        opening->renderer = NULL;
    }
    if (work != WORK_BUSY)
        show(devices, opening->shown);
}

void device_switch_choose_cpu(DeviceSwitch *devices)
{
    ask_for(devices, SHOW_CPU);
}

void device_switch_toggle_gpu(DeviceSwitch *devices)
{
    ask_for(devices, devices->split->on_gpu ? SHOW_CPU : SHOW_GPU);
}

void device_switch_toggle_comparison(DeviceSwitch *devices)
{
    const SplitView *split = devices->split;
    ask_for(devices, !split->comparing ? SHOW_BOTH : split->on_gpu ? SHOW_GPU : SHOW_CPU);
}

void device_switch_list_gpus(DeviceSwitch *devices)
{
    if (!devices->has_listed)
        devices->gpu_count = device_list(devices->gpus, MAX_LISTED_DEVICES);
    devices->has_listed = true;
}

static bool is_chosen(const DeviceSwitch *devices, const DeviceListing *gpu)
{
    return gpu->kind == devices->choice.kind && gpu->index == devices->choice.index;
}

void device_switch_choose_gpu(DeviceSwitch *devices, int index, const Scene *scene)
{
    const DeviceListing *gpu = &devices->gpus[index];
    if (devices->opening.task.running) {
        notice_say(devices->notice, "Choose again once this GPU has started");
        return;
    }
    if (scene->kernel && gpu->kind != DEVICE_CUDA && user_source_is_whole(scene->kernel)) {
        notice_say(devices->notice, "Yours is a __global__ kernel, which %s cannot run", gpu->name);
        return;
    }
    show(devices, SHOW_CPU);
    if (!is_chosen(devices, gpu))
        viewport_close(&devices->split->gpu);
    devices->choice.kind = gpu->kind;
    devices->choice.index = gpu->index;
    devices->split->why_no_gpu = (Error){0};
    ask_for(devices, SHOW_GPU);
}

void device_switch_next_gpu(DeviceSwitch *devices, const Scene *scene)
{
    device_switch_list_gpus(devices);
    int next = 0;
    for (int index = 0; index < devices->gpu_count; index++) {
        if (is_chosen(devices, &devices->gpus[index]))
            next = (index + 1) % devices->gpu_count;
    }
    if (devices->gpu_count > 0)
        device_switch_choose_gpu(devices, next, scene);
    else
        notice_say(devices->notice, "There is only the CPU; `juliascope doctor` says why");
}
