#include "viewer/stage.h"

#include "base/util.h"
#include "render/picture.h"
#include "viewer/editing.h"

#include <math.h>
#include <stdlib.h>

bool stage_open(Stage *stage, DeviceChoice choice, Error *error)
{
    *stage = (Stage){.choice = choice, .divider = 0.5F, .differing_pixels = -1};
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

static void shrink_suspended_panes(Stage *stage, const Scene *scene)
{
    Pane *panes[] = {&stage->cpu, &stage->gpu, &stage->plain};
    for (int pane = 0; pane < LENGTH(panes); pane++) {
        if (panes[pane]->device && panes[pane]->stage == PANE_EMPTY)
            renderer_shrink(&panes[pane]->renderer, scene);
    }
}

bool stage_update(App *app, double deadline)
{
    Stage *stage = &app->stage;
    shrink_suspended_panes(stage, &app->scene);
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
