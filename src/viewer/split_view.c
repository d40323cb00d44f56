#include "viewer/split_view.h"

#include "base/util.h"
#include "render/compare.h"

#include <math.h>
#include <stdlib.h>

void split_view_init(SplitView *split, Notice *notice)
{
    *split = (SplitView){.notice = notice, .divider = 0.5F, .differing_pixels = -1};
}

void split_view_close(SplitView *split)
{
    viewport_close(&split->cpu);
    viewport_close(&split->gpu);
    viewport_close(&split->plain);
}

void split_view_adopt(SplitView *split, Renderer *renderer)
{
    RenderStatus status = renderer_status(renderer);
    const Viewport *other = status.device->is_host ? &split->gpu : &split->cpu;
    if (other->renderer)
        renderer_share_orbits(renderer, other->renderer);
    if (status.fallback)
        split->why_no_gpu = *status.fallback;
    viewport_init(status.device->is_host ? &split->cpu : &split->gpu, renderer);
}

bool split_view_open_plain(SplitView *split, Error *error)
{
    const DeviceChoice one_thread = {.kind = DEVICE_CPU, .threads = 1, .simd = SIMD_NONE};
    if (split->plain.renderer)
        return true;
    if (!viewport_open(&split->plain, one_thread, error))
        return false;
    renderer_share_orbits(split->plain.renderer, split->cpu.renderer);
    split->plain.options.plain = true;
    return true;
}

const Viewport *split_view_front(const SplitView *split)
{
    return split->gpu.renderer && (split->on_gpu || split->comparing) ? &split->gpu : &split->cpu;
}

const Viewport *split_view_rival(const SplitView *split)
{
    return !split->comparing ? NULL : split->gpu.renderer ? &split->cpu : &split->plain;
}

static Viewport *front_of(SplitView *split)
{
    return (Viewport *)split_view_front(split);
}

static Viewport *rival_of(SplitView *split)
{
    return (Viewport *)split_view_rival(split);
}

void split_view_restart(SplitView *split)
{
    viewport_suspend(&split->cpu);
    viewport_suspend(&split->gpu);
    viewport_suspend(&split->plain);
    split->cpu.options.precision_of = NULL;
    split->differing_pixels = -1;
}

bool split_view_cancel_orbit(SplitView *split)
{
    if (!renderer_cancel_orbit(split->cpu.renderer))
        return false;
    viewport_abandon(front_of(split));
    if (split->comparing)
        viewport_abandon(rival_of(split));
    return true;
}

/* In count, or in the colour that reached the screen. */
static Work count_differences(SplitView *split, const Scene *scene, Error *error)
{
    const Viewport *front = split_view_front(split);
    const Viewport *rival = split_view_rival(split);
    size_t count = (size_t)scene->width * (size_t)scene->height;
    GLuint *pixels = malloc(2 * count * sizeof *pixels);
    if (!pixels) {
        (void)OUT_OF_MEMORY(error);
        return WORK_FAILED;
    }
    viewport_read_frame(front, pixels);
    viewport_read_frame(rival, pixels + count);
    Work work = compare_with_pixels(front->renderer, pixels, rival->renderer, pixels + count,
                                    &split->differing_pixels, error);
    free(pixels);
    return work;
}

/* The CPU cannot run the user's kernel, and shows the scene's formula. */
static Work update_one(Viewport *viewport, const Scene *scene, Tick *tick, Error *error)
{
    Scene drawn = *scene; /* borrows its numbers */
    if (viewport_status(viewport).device->is_host)
        drawn.kernel = NULL;
    return viewport_update(viewport, &drawn, tick, error);
}

/* Both sides do the same arithmetic, once for each pixel. At rest they take turns, so that neither
 * is timed while the other loads the machine. */
static Work update_both(SplitView *split, const Scene *shown, Tick *tick, Error *error)
{
    Viewport *front = front_of(split);
    Viewport *rival = rival_of(split);
    Scene scene = *shown; /* borrows its numbers */
    scene.samples = 1;
    Work first = update_one(front, &scene, tick, error);
    /* Only now, since a GPU that has just failed is closed. */
    rival->options.precision_of = viewport_status(front).device;
    Work second = first == WORK_DONE || (first == WORK_BUSY && tick->moving)
                      ? update_one(rival, &scene, tick, error)
                      : first;
    if (first != WORK_DONE || second != WORK_DONE) {
        split->differing_pixels = -1;
        return second == WORK_FAILED ? WORK_FAILED : WORK_BUSY;
    }
    if (split->differing_pixels >= 0 || tick->moving || front->state != VIEWPORT_RESTING ||
        rival->state != VIEWPORT_RESTING)
        return WORK_DONE;
    tick->dirty = true;
    return count_differences(split, &scene, error);
}

/* The GPU's renderer may have moved to the CPU. Its viewport, which has the picture, then becomes
 * the CPU's, and there is nothing left to compare. */
static bool follow_fallback(SplitView *split, const Scene *scene)
{
    const Error *fallback = split->gpu.renderer ? viewport_status(&split->gpu).fallback : NULL;
    if (!fallback)
        return false;
    Error why = *fallback;
    /* The GPU may lack only what this scene needs, and is then tried again for another. */
    bool ordinary = view_is_quadratic(&scene->view) && scene->precision != 64;
    split->why_no_gpu = ordinary ? why : (Error){0};
    viewport_close(&split->cpu);
    split->cpu = split->gpu;
    split->gpu = (Viewport){0};
    split->on_gpu = split->comparing = false;
    split_view_restart(split);
    viewport_forget_times(&split->cpu);
    error_locate(&why, "continuing on the CPU");
    notice_show_warning(split->notice, &why);
    return true;
}

static void trim_suspended_viewports(SplitView *split, const Scene *scene)
{
    const Viewport *viewports[] = {&split->cpu, &split->gpu, &split->plain};
    for (int index = 0; index < LENGTH(viewports); index++) {
        if (viewports[index]->renderer && viewports[index]->state == VIEWPORT_SUSPENDED)
            renderer_trim(viewports[index]->renderer, scene);
    }
}

bool split_view_update(SplitView *split, const Scene *scene, Tick *tick, Error *error)
{
    follow_fallback(split, scene); /* an overlay's read may have met the failure */
    trim_suspended_viewports(split, scene);
    Work work = split->comparing ? update_both(split, scene, tick, error)
                                 : update_one(front_of(split), scene, tick, error);
    if (work == WORK_DONE)
        renderer_cancel_orbit(split->cpu.renderer); /* of a view that has been left */
    tick->busy |= follow_fallback(split, scene) || work != WORK_DONE;
    return work != WORK_FAILED;
}

/* A device that has just taken over has nothing yet, or a frame of long ago. */
static void draw_side(const SplitView *split, const Viewport *viewport, const Scene *scene,
                      GLuint program)
{
    Box window = {0, 0, (float)scene->width, (float)scene->height};
    const Viewport *other = viewport == &split->cpu ? &split->gpu : &split->cpu;
    if (other->renderer &&
        (split->comparing ? viewport->last_shown == 0 : other->last_shown > viewport->last_shown))
        viewport = other;
    frame_cache_draw(&viewport->frames, program, &scene->view, window, scene->height);
}

void split_view_draw(const SplitView *split, const Scene *scene, GLuint program)
{
    int divider = split->comparing ? (int)lroundf(split->divider * (float)scene->width) : 0;
    glEnable(GL_SCISSOR_TEST);
    if (split->comparing) {
        glScissor(0, 0, divider, scene->height);
        draw_side(split, split_view_rival(split), scene, program);
    }
    glScissor(divider, 0, scene->width - divider, scene->height);
    draw_side(split, split_view_front(split), scene, program);
    glDisable(GL_SCISSOR_TEST);
}
