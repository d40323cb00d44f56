#include "viewer/overlays/orbit_overlay.h"

#include "base/util.h"
#include "scene/scene_diff.h"
#include "viewer/ui/format.h"
#include "viewer/ui/text_box.h"

#include <math.h>
#include <stdio.h>

/* Past this depth an orbit leaves the view at once, so it is drawn as if over the whole set. */
static const double DEEPEST_TO_SCALE = 8;

void orbit_overlay_init(OrbitOverlay *overlay, Notice *notice)
{
    *overlay = (OrbitOverlay){.notice = notice};
    scene_init(&overlay->asked);
    view_init(&overlay->coming.view);
    view_init(&overlay->shown.view);
    point_init(&overlay->coming.point);
    point_init(&overlay->shown.point);
}

void orbit_overlay_destroy(OrbitOverlay *overlay)
{
    task_close(&overlay->task);
    scene_destroy(&overlay->asked);
    view_destroy(&overlay->coming.view);
    view_destroy(&overlay->shown.view);
    point_destroy(&overlay->coming.point);
    point_destroy(&overlay->shown.point);
}

static bool trace(void *orbit, Progress *progress, Error *error)
{
    return point_orbit_compute(orbit, progress) || FAIL(error, "interrupted");
}

/* An orbit depends on just what a reference orbit at that point would. */
static void ask(OrbitOverlay *overlay, const Scene *scene, i64 limit, const Point *point)
{
    Scene question = *scene; /* borrows its numbers */
    question.view.center = *point;
    question.iterations = limit;
    if (overlay->has_asked && !(scene_diff(&question, &overlay->asked) & CHANGE_REFERENCE))
        return;
    task_cancel(&overlay->task);
    scene_copy(&overlay->asked, &question);
    view_copy(&overlay->coming.view, &scene->view);
    point_copy(&overlay->coming.point, point);
    overlay->coming.limit = limit;
    overlay->coming.escape_radius = scene->escape_radius;
    Error error;
    overlay->has_asked = overlay->wanted =
        task_start(&overlay->task, trace, &overlay->coming, &error);
    if (!overlay->wanted)
        notice_warn(overlay->notice, &error);
}

void orbit_overlay_update(OrbitOverlay *overlay, const Scene *scene, i64 limit, Offset at,
                          Tick *tick)
{
    const double brief_wait = 0.002; /* most orbits then show in the same frame */
    if (!overlay->wanted) {
        task_cancel(&overlay->task);
        overlay->has_asked = false;
        return;
    }
    Point point;
    point_init(&point);
    view_point_at(&scene->view, at, &point);
    ask(overlay, scene, limit, &point);
    point_destroy(&point);
    Error error;
    if (overlay->task.running && task_wait(&overlay->task, brief_wait, &error) == WORK_DONE) {
        PointOrbit previous = overlay->shown;
        overlay->shown = overlay->coming;
        overlay->coming = previous;
        overlay->known = tick->dirty = true;
    }
    tick->busy |= overlay->task.running;
}

void orbit_overlay_describe(const OrbitOverlay *overlay, char *text, size_t size)
{
    const PointOrbit *orbit = &overlay->shown;
    if (orbit->count >= 0)
        snprintf(text, size, "count %lld%s", (long long)orbit->count,
                 orbit->converges ? ", converged" : "");
    else if (orbit->period > 0)
        snprintf(text, size, "inside, period %lld", (long long)orbit->period);
    else
        snprintf(text, size, "inside at this limit, no period found");
}

static void draw_path(const PointOrbit *orbit, const View *frame, const Draw2d *draw)
{
    const double far = 20000; /* pixels */
    Length height = view_height(frame);
    double scale = draw->height / ldexp(height.mantissa, height.exponent);
    Offset center = {decimal_to_double(&frame->center.re), decimal_to_double(&frame->center.im)};
    Matrix to_pixels = matrix_scale(view_to_screen(frame), scale);
    for (int pass = 0; pass < 2; pass++) { /* the shadow, then the path */
        float last_x = 0;
        float last_y = 0;
        int first = !frame->julia; /* in the parameter plane, z_1 is the point itself */
        for (int n = first; n < orbit->kept; n++) {
            Offset z = {orbit->orbit[n].x - center.x, orbit->orbit[n].y - center.y};
            z = matrix_apply(to_pixels, z);
            double shrink = fmin(far / hypot(z.x, z.y), 1);
            float x = (float)(draw->width / 2.0 + z.x * shrink);
            float y = (float)(draw->height / 2.0 - z.y * shrink);
            if (n > first)
                draw2d_line(draw, last_x, last_y, x, y, draw->cell * (pass ? 0.14F : 0.3F),
                            pass ? 0xffffffc0U : 0x00000060U);
            draw2d_disc(draw, x, y, draw->cell * (pass ? 0.4F : 0.58F),
                        pass ? RGBA_ACCENT : RGBA_SHADOW);
            last_x = x;
            last_y = y;
        }
    }
}

void orbit_overlay_draw(const OrbitOverlay *overlay, const Scene *scene, const Draw2d *draw,
                        Box area)
{
    if (!overlay->wanted || !overlay->known)
        return;
    bool to_scale = view_depth(&scene->view) <= DEEPEST_TO_SCALE;
    View frame;
    view_init(&frame);
    view_copy(&frame, &scene->view);
    if (!to_scale)
        view_go_home(&frame);
    draw_path(&overlay->shown, &frame, draw);
    view_destroy(&frame);

    char outcome[64];
    orbit_overlay_describe(overlay, outcome, sizeof outcome);
    TextBox text = {0};
    text_box_add(&text, RGBA_TEXT, "%s",
                 format_point(&overlay->shown.point, view_finest_depth(&scene->view)).text);
    text_box_add(&text, RGBA_ACCENT, "%s", outcome);
    if (!to_scale)
        text_box_add(&text, RGBA_DIM, "the orbit is drawn at the whole set's scale");
    text_box_draw(&text, draw, area, 0, 1);
}
