#include "viewer/overlays/inset.h"

#include "base/util.h"

#include <math.h>

enum {
    INSET_SAMPLES = 4,
    MIN_HEIGHT = 80, /* a smaller inset is hidden */
};

void inset_init(Inset *inset, bool wanted, Notice *notice)
{
    *inset = (Inset){.notice = notice, .wanted = wanted};
    scene_init(&inset->scene);
    inset->scene.samples = INSET_SAMPLES;
}

void inset_destroy(Inset *inset)
{
    scene_destroy(&inset->scene);
}

bool inset_open(Inset *inset, Error *error)
{
    return viewport_open(&inset->viewport, (DeviceChoice){.kind = DEVICE_CPU, .threads = 1}, error);
}

void inset_close(Inset *inset)
{
    viewport_close(&inset->viewport);
}

void inset_lay_out(Inset *inset, const Scene *main, double text_scale, bool allowed)
{
    float width = (float)main->width;
    float height = (float)main->height;
    float tall = roundf(fminf(fminf(height, width * 0.6F) * 0.22F, 220 * (float)text_scale));
    float wide = roundf(tall * 1.4F);
    float margin = roundf(12 * (float)text_scale);
    bool shown = inset->wanted && allowed && tall >= MIN_HEIGHT;
    inset->box =
        shown ? (Box){width - margin - wide, height - margin - tall, wide, tall} : (Box){0};
}

static void choose_view(Inset *inset, const LiveScene *live, const Pointer *pointer)
{
    View *view = &inset->scene.view;
    const View *main = &live->shown.view;
    if (main->julia) {
        /* It holds still while c moves within it. */
        if (!live->animating && !pointer_drags_constant(pointer))
            view_of_parameter(view, &live->camera.target);
    } else if (!view->julia || !box_holds(inset->box, pointer->x, pointer->y)) {
        Point c;
        point_init(&c);
        view_point_at(main, pointer_offset(pointer, &live->shown), &c);
        view_of_julia(view, main, &c);
        point_destroy(&c);
    }
}

void inset_update(Inset *inset, const LiveScene *live, const Pointer *pointer, Tick *tick)
{
    Viewport *viewport = &inset->viewport;
    if (inset->box.width == 0) {
        viewport_suspend(viewport);
        renderer_cancel_orbit(viewport->renderer);
        return;
    }
    inset->scene.width = (int)inset->box.width;
    inset->scene.height = (int)inset->box.height;
    inset->scene.escape_radius = live->shown.escape_radius;
    inset->scene.look = live->shown.look;
    inset->scene.look.lock.state = LOCK_OFF; /* its ranges are those of another set */
    choose_view(inset, live, pointer);
    /* Its view moves at other times than the main one, and it is never waited for. */
    const View *drawn = &viewport_status(viewport).scene->view;
    Tick own = {.deadline = 0, .moving = live->cycling || !view_equal(&inset->scene.view, drawn)};
    Error error;
    Work work = viewport_update(viewport, &inset->scene, &own, &error);
    if (work == WORK_FAILED)
        notice_warn(inset->notice, &error);
    if (work == WORK_DONE)
        renderer_cancel_orbit(viewport->renderer);
    tick->dirty |= own.dirty;
    tick->busy |= work == WORK_BUSY;
}

void inset_draw_picture(const Inset *inset, const Scene *main, GLuint program)
{
    const FrameCache *frames = &inset->viewport.frames;
    /* Each Julia set is another picture, so the last one stays put until the next comes. */
    const View *view =
        inset->scene.view.julia ? &frame_cache_newest(frames)->view : &inset->scene.view;
    if (inset->box.width > 0)
        frame_cache_draw(frames, program, view, inset->box, main->height);
}

void inset_draw_marks(const Inset *inset, const Scene *main, const Draw2d *draw)
{
    Box box = inset->box;
    if (box.width == 0)
        return;
    draw2d_frame(draw, box);
    if (!main->view.julia || inset->scene.view.julia)
        return;
    Offset c = view_offset_of(&inset->scene.view, &main->view.c);
    float x = box.x + (float)clamp(box.width / 2 + c.x * box.height, 0, box.width);
    float y = box.y + (float)clamp(box.height / 2 - c.y * box.height, 0, box.height);
    draw2d_disc(draw, x, y, draw->cell * 0.8F, RGBA_MENU);
    draw2d_disc(draw, x, y, draw->cell * 0.55F, RGBA_TEXT);
}

void inset_point_at(const Inset *inset, int x, int y, Point *point)
{
    Offset offset = offset_of_pixel(x + 0.5 - inset->box.x, y + 0.5 - inset->box.y,
                                    inset->scene.width, inset->scene.height);
    view_point_at(&inset->scene.view, offset, point);
}
