#include "viewer/stage.h"

#include "render/picture.h"
#include "viewer/editing.h"

#include <math.h>
#include <stdlib.h>

static bool open_gpu(Stage *stage, Error *error)
{
    if (stage->gpu.device)
        return true;
    DeviceChoice choice = stage->choice;
    choice.kind = choice.kind == DEVICE_CPU ? DEVICE_AUTO : choice.kind;
    choice.only_gpu = true;
    if (stage->why_no_gpu.message[0]) {
        *error = stage->why_no_gpu;
        return false;
    }
    if (!pane_open(&stage->gpu, choice, &stage->references, error)) {
        stage->why_no_gpu = *error;
        return false;
    }
    const Device *device = stage->gpu.device;
    device_announce(device, choice, error);
    stage->choice.index = device->info.index;
    stage->choice.kind = device->info.kind;
    if (device->ops->interop && !stage->gpu.canvas.shared)
        fprintf(stderr,
                "juliascope: CUDA computes, and its pixels are copied through the host: %s\n",
                stage->gpu.canvas.why_not_shared.message);
    return true;
}

bool stage_open(Stage *stage, DeviceChoice choice, Error *error)
{
    *stage = (Stage){.choice = choice, .divider = 0.5F, .differing_pixels = -1};
    stage->on_gpu = choice.kind != DEVICE_CPU && open_gpu(stage, error);
    if (!stage->on_gpu && choice.kind > DEVICE_CPU)
        return false;
    if (!stage->on_gpu && choice.kind == DEVICE_AUTO)
        fprintf(stderr, "juliascope: using the CPU: %s\n", error->message);
    choice.kind = DEVICE_CPU;
    return pane_open(&stage->cpu, choice, &stage->references, error);
}

void stage_close(Stage *stage)
{
    pane_close(&stage->cpu);
    pane_close(&stage->gpu);
    pane_close(&stage->plain);
    store_close(&stage->references);
}

Pane *stage_front(Stage *stage)
{
    return stage->gpu.device && (stage->on_gpu || stage->comparing) ? &stage->gpu : &stage->cpu;
}

Pane *stage_rival(Stage *stage)
{
    return !stage->comparing ? NULL : stage->gpu.device ? &stage->cpu : &stage->plain;
}

void stage_restart(Stage *stage)
{
    pane_suspend(&stage->cpu);
    pane_suspend(&stage->gpu);
    pane_suspend(&stage->plain);
    stage->differing_pixels = -1;
}

void stage_switch_device(App *app)
{
    Stage *stage = &app->stage;
    Error error;
    if (!stage->on_gpu && !open_gpu(stage, &error)) {
        error_locate(&error, "staying on the CPU");
        app_warn(app, &error);
        return;
    }
    stage->on_gpu = !stage->on_gpu;
    stage->comparing = false;
    stage_restart(stage);
}

void stage_list_devices(Stage *stage)
{
    if (stage->device_count == 0)
        stage->device_count = device_list(stage->devices, MOST_LISTED_DEVICES);
}

void stage_choose_device(App *app, int place)
{
    Stage *stage = &app->stage;
    const DeviceListing *listing = &stage->devices[place];
    if (stage->choice.own_kernel && listing->kind != DEVICE_CUDA) {
        app_say(app, "Your kernel is CUDA code, which %s cannot run", listing->name);
        return;
    }
    stage_restart(stage);
    if (listing->kind != stage->choice.kind || listing->index != stage->choice.index)
        pane_close(&stage->gpu);
    stage->choice.kind = listing->kind;
    stage->choice.index = listing->index;
    stage->why_no_gpu = (Error){0};
    stage->on_gpu = stage->comparing = false;
    stage_switch_device(app);
}

void stage_next_device(App *app)
{
    Stage *stage = &app->stage;
    stage_list_devices(stage);
    int next = 0;
    for (int place = 0; place < stage->device_count; place++) {
        if (stage->devices[place].kind == stage->choice.kind &&
            stage->devices[place].index == stage->choice.index)
            next = (place + 1) % stage->device_count;
    }
    if (stage->device_count > 0)
        stage_choose_device(app, next);
    else
        app_say(app, "There is only the CPU; `juliascope doctor` says why");
}

void stage_toggle_comparison(App *app)
{
    Stage *stage = &app->stage;
    Error error;
    if (!stage->comparing && !open_gpu(stage, &error) && !stage->plain.device) {
        DeviceChoice one_thread = {.kind = DEVICE_CPU, .threads = 1, .simd = SIMD_NONE};
        if (!pane_open(&stage->plain, one_thread, &stage->references, &error)) {
            app_warn(app, &error);
            return;
        }
        stage->plain.plain = true;
    }
    stage->comparing = !stage->comparing;
    stage_restart(stage);
}

bool stage_cancel_orbit(Stage *stage)
{
    if (!stage->references.task.running)
        return false;
    store_cancel(&stage->references);
    pane_abandon(stage_front(stage));
    if (stage->comparing)
        pane_abandon(stage_rival(stage));
    return true;
}

/* In count, or in the colour that reached the screen. */
static bool count_differences(Stage *stage, Pane *a, Pane *b, Error *error)
{
    size_t count = (size_t)renderer_pixels(&a->renderer);
    Sample *samples = malloc(2 * count * sizeof *samples);
    GLuint *pixels = malloc(2 * count * sizeof *pixels);
    bool good = ((samples && pixels) || OUT_OF_MEMORY(error)) &&
                renderer_read(&a->renderer, samples, error) &&
                renderer_read(&b->renderer, samples + count, error);
    if (good) {
        pane_read_frame(a, pixels);
        pane_read_frame(b, pixels + count);
        stage->differing_pixels = pixels_differing(samples, pixels, count);
    }
    free(samples);
    free(pixels);
    return good;
}

static void report_failure(App *app, Error *error)
{
    Stage *stage = &app->stage;
    if (stage_front(stage)->device->info.runs_own_kernel) {
        editing_report(app, error);
        return;
    }
    if (error->from_gpu) {
        pane_close(&stage->gpu);
        /* It may lack only what this scene needs, and is then tried again for another. */
        bool ordinary = app->scene.view.formula.code != FORMULA_TYPED && app->scene.precision != 64;
        stage->why_no_gpu = ordinary ? *error : (Error){0};
        stage->on_gpu = false;
        error_locate(error, "going on with the CPU");
    }
    if (error->from_gpu || stage->comparing) {
        stage->comparing = false;
        stage_restart(stage);
    }
    app_warn(app, error);
}

static Work update_pane(App *app, Pane *pane, const Scene *scene, double deadline, Error *error)
{
    Work work = pane_update(pane, scene, app_is_moving(app), deadline, error);
    app->dirty |= pane->changed;
    pane->changed = false;
    return work;
}

/* Both sides do the same arithmetic, once for each pixel. At rest they take turns, so that neither
 * is timed while the other loads the machine. */
static Work update_both(App *app, double deadline, Error *error)
{
    Stage *stage = &app->stage;
    Pane *front = stage_front(stage);
    Pane *rival = stage_rival(stage);
    Scene scene = app->scene;
    scene.samples = 1;
    scene.precision = plan_choose(&scene, &front->device->info).bits;
    Work first = update_pane(app, front, &scene, deadline, error);
    Work second = first == WORK_DONE || (first == WORK_BUSY && app_is_moving(app))
                      ? update_pane(app, rival, &scene, deadline, error)
                      : first;
    if (first != WORK_DONE || second != WORK_DONE) {
        stage->differing_pixels = -1;
        return second == WORK_FAILED ? WORK_FAILED : WORK_BUSY;
    }
    if (stage->differing_pixels >= 0 || app_is_moving(app) || front->stage != PANE_RESTING ||
        rival->stage != PANE_RESTING)
        return WORK_DONE;
    app->dirty = true;
    return count_differences(stage, front, rival, error) ? WORK_DONE : WORK_FAILED;
}

bool stage_update(App *app, double deadline)
{
    Stage *stage = &app->stage;
    if (editing_is_halted(app))
        return false;
    Error error;
    Work work = stage->comparing
                    ? update_both(app, deadline, &error)
                    : update_pane(app, stage_front(stage), &app->scene, deadline, &error);
    if (work == WORK_FAILED)
        report_failure(app, &error);
    if (work == WORK_DONE)
        store_cancel(&stage->references); /* of a view that has been left */
    return work != WORK_DONE;
}

/* A device that has just taken over has nothing yet, or a frame of long ago. */
static void draw_pane(App *app, const Pane *pane)
{
    Box window = {0, 0, (float)app->scene.width, (float)app->scene.height};
    const Pane *other = pane == &app->stage.cpu ? &app->stage.gpu : &app->stage.cpu;
    if (other->device &&
        (app->stage.comparing ? pane->last_shown == 0 : other->last_shown > pane->last_shown))
        pane = other;
    layers_draw(&pane->layers, app->layer_program, &app->scene.view, window, app->scene.height);
}

void stage_draw(App *app)
{
    Stage *stage = &app->stage;
    int split = stage->comparing ? (int)lroundf(stage->divider * (float)app->scene.width) : 0;
    glEnable(GL_SCISSOR_TEST);
    if (stage->comparing) {
        glScissor(0, 0, split, app->scene.height);
        draw_pane(app, stage_rival(stage));
    }
    glScissor(split, 0, app->scene.width - split, app->scene.height);
    draw_pane(app, stage_front(stage));
    glDisable(GL_SCISSOR_TEST);
}
