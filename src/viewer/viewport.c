#include "viewer/viewport.h"

#include "base/system.h"
#include "base/util.h"
#include "scene/scene_diff.h"

#include <math.h>

static const double DRAFT_SECONDS = 0.02;
static const double MIN_PATIENCE = 0.12;
static const double MAX_PATIENCE = 2;
static const double QUICK_ORBIT_SECONDS = 0.1;

enum {
    MAX_STRIDE = 16,
    STRIDE_STEP = 4,
};

void viewport_forget_times(Viewport *viewport)
{
    viewport->patience = MIN_PATIENCE;
    viewport->seconds_per_pixel = viewport_status(viewport).device->is_host ? 1e-7 : 0;
    viewport->kernel_seconds = 0;
    viewport->timed_frames = 0;
}

void viewport_init(Viewport *viewport, Renderer *renderer)
{
    *viewport = (Viewport){.renderer = renderer};
    viewport_forget_times(viewport);
    canvas_init(&viewport->canvas, renderer);
    frame_cache_init(&viewport->frames);
}

bool viewport_open(Viewport *viewport, DeviceChoice choice, Error *error)
{
    Renderer *renderer =
        renderer_open((RendererConfig){choice, .interactive = true, .quiet = true}, error);
    if (renderer)
        viewport_init(viewport, renderer);
    return renderer != NULL;
}

void viewport_close(Viewport *viewport)
{
    if (!viewport->renderer)
        return;
    canvas_destroy(&viewport->canvas);
    frame_cache_destroy(&viewport->frames);
    renderer_close(viewport->renderer);
    *viewport = (Viewport){0};
}

static void begin_pass(Viewport *viewport, const Scene *scene, int stride)
{
    renderer_draw(viewport->renderer, region_whole(scene, stride), 1, 8);
    canvas_fit(&viewport->canvas);
    viewport->state = VIEWPORT_WORKING;
    viewport->timed = true;
}

/* Whether a frame of one, moved and scaled, looks like a frame of the other. */
static bool look_alike(const Scene *scene, const Scene *before)
{
    Scene moved = *scene; /* borrows its numbers */
    moved.view.center = before->view.center;
    moved.view.zoom = before->view.zoom;
    moved.view.rotate = before->view.rotate;
    moved.view.stretch = before->view.stretch;
    moved.view.stretch_angle = before->view.stretch_angle;
    moved.width = before->width;
    moved.height = before->height;
    moved.precision = before->precision;
    return !(scene_diff(&moved, before) & (CHANGE_COUNTS | CHANGE_COLOURS));
}

static void begin_frame(Viewport *viewport, const Scene *scene, Tick *tick)
{
    const Scene *before = viewport_status(viewport).scene;
    bool same_set = !(scene_diff(scene, before) & CHANGE_SET);
    if (!look_alike(scene, before))
        frame_cache_outdate(&viewport->frames);
    RenderOptions options = viewport->options;
    options.reuse_orbit = true;
    renderer_start(viewport->renderer, scene, options);
    double seconds = viewport->seconds_per_pixel * scene->width * scene->height;
    begin_pass(viewport, scene, (int)clamp(ceil(sqrt(seconds / DRAFT_SECONDS)), 1, MAX_STRIDE));
    viewport->first_pass = true;
    viewport->frame_start = clock_now();
    if (!precision_refusal(viewport_status(viewport).precision))
        return;
    /* The HUD says why. The last right frame stays, unless it is of another set. */
    viewport->state = VIEWPORT_STOPPED;
    if (!same_set) {
        frame_cache_destroy(&viewport->frames);
        frame_cache_init(&viewport->frames);
        tick->dirty = true;
    }
}

/* While the scene keeps changing, a first pass is left to finish, or nothing would ever show. */
static bool is_worth_finishing(Viewport *viewport, const RenderStatus *status, bool moving)
{
    if (viewport->state != VIEWPORT_WORKING || !viewport->first_pass ||
        status->phase == RENDER_ORBIT)
        return false;
    double waited = clock_now() - viewport->frame_start;
    if (waited < viewport->patience)
        return moving;
    viewport->patience = fmin(2 * viewport->patience, MAX_PATIENCE);
    viewport->seconds_per_pixel =
        fmax(viewport->seconds_per_pixel, waited / (status->columns * status->rows));
    return false;
}

static void follow_scene(Viewport *viewport, const Scene *scene, Tick *tick)
{
    RenderStatus status = viewport_status(viewport);
    unsigned changes = scene_diff(scene, status.scene);
    if (viewport->state == VIEWPORT_SUSPENDED || changes & CHANGE_COUNTS) {
        if (!is_worth_finishing(viewport, &status, tick->moving))
            begin_frame(viewport, scene, tick);
    } else if (changes & CHANGE_COLOURS || scene->samples < status.samples) {
        if (viewport->state == VIEWPORT_STOPPED ||
            !renderer_restyle(viewport->renderer, &scene->look)) {
            if (!is_worth_finishing(viewport, &status, tick->moving))
                begin_frame(viewport, scene, tick);
            return;
        }
        frame_cache_outdate(&viewport->frames);
        viewport->timed = viewport->timed && viewport->state == VIEWPORT_WORKING;
        viewport->state = VIEWPORT_WORKING;
    }
}

static void begin_next_pass(Viewport *viewport, const Scene *scene, bool moving)
{
    RenderStatus status = viewport_status(viewport);
    int stride = status.region.column_stride;
    /* The settled frame must equal `render`'s, which follows the view's own reference orbit. */
    bool exact_is_due =
        !status.orbit.exact && !moving &&
        (stride == 1 || (stride <= STRIDE_STEP && status.orbit.seconds < QUICK_ORBIT_SECONDS));
    if (exact_is_due) {
        renderer_start(viewport->renderer, scene, viewport->options);
        begin_pass(viewport, scene, 1);
    } else if (stride > 1) {
        begin_pass(viewport, scene, stride > STRIDE_STEP ? divide_up(stride, STRIDE_STEP) : 1);
    } else if (!moving && status.samples < scene->samples) {
        renderer_refine(viewport->renderer, status.samples + 1);
        viewport->state = VIEWPORT_WORKING;
    }
}

static void end_pass(Viewport *viewport, const RenderStatus *status, double copy_seconds)
{
    frame_cache_complete(&viewport->frames);
    viewport->state = VIEWPORT_RESTING;
    if (viewport->first_pass)
        viewport->patience =
            clamp(2 * (clock_now() - viewport->frame_start), MIN_PATIENCE, MAX_PATIENCE);
    viewport->first_pass = false;
    if (!viewport->timed)
        return;
    viewport->timed = false;
    viewport->seconds_per_pixel = status->kernel_seconds / (status->columns * status->rows);
    viewport->kernel_seconds =
        viewport->seconds_per_pixel * status->scene->width * status->scene->height;
    viewport->recent_seconds[viewport->timed_frames++ % RECENT_FRAMES] =
        (float)viewport->kernel_seconds;
    viewport->copy_seconds = copy_seconds;
    viewport->time_is_estimate = status->region.column_stride > 1;
}

/* WORK_DONE means that a texture has new pixels: a whole pass, or a preview of one. */
static Work advance(Viewport *viewport, double deadline, Error *error)
{
    Work work = renderer_advance(viewport->renderer, deadline, error);
    double start = clock_now();
    if (work == WORK_DONE)
        work = canvas_read(&viewport->canvas, error);
    if (work != WORK_DONE)
        return work;
    RenderStatus status = viewport_status(viewport);
    frame_cache_begin(&viewport->frames, status.scene, status.region.column_stride);
    canvas_fill_texture(&viewport->canvas, status.columns, status.rows);
    viewport->last_shown = clock_now();
    if (status.phase == RENDER_DONE)
        end_pass(viewport, &status, viewport->last_shown - start);
    return WORK_DONE;
}

/* Such a pass is a moment from the screen, so it is always shown. */
static bool is_being_painted(const Viewport *viewport)
{
    return viewport_status(viewport).phase == RENDER_PAINTING;
}

Work viewport_update(Viewport *viewport, const Scene *scene, Tick *tick, Error *error)
{
    if (!is_being_painted(viewport)) {
        follow_scene(viewport, scene, tick);
        if (viewport->state == VIEWPORT_RESTING)
            begin_next_pass(viewport, scene, tick->moving);
        if (viewport->state != VIEWPORT_WORKING)
            return WORK_DONE;
    }
    Work work = advance(viewport, tick->deadline, error);
    tick->dirty |= work == WORK_DONE;
    if (work != WORK_FAILED)
        return WORK_BUSY;
    viewport->state = VIEWPORT_STOPPED;
    return WORK_FAILED;
}

void viewport_abandon(Viewport *viewport)
{
    Error ignored; /* it will come up again with the next scene */
    if (is_being_painted(viewport))
        advance(viewport, INFINITY, &ignored);
    renderer_cancel(viewport->renderer);
    viewport->state = VIEWPORT_STOPPED;
}

void viewport_suspend(Viewport *viewport)
{
    if (!viewport->renderer)
        return;
    viewport_abandon(viewport);
    viewport->state = VIEWPORT_SUSPENDED;
}

void viewport_read_frame(const Viewport *viewport, GLuint *pixels)
{
    glBindTexture(GL_TEXTURE_2D, viewport->frames.frames[FRAME_SHARP].texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
