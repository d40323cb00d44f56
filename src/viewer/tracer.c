#include "viewer/tracer.h"

#include "base/util.h"
#include "viewer/format.h"
#include "viewer/stage.h"

#include <math.h>

/* Below this depth an orbit leaves the view at once, so it is drawn as if over the whole set. */
static const double DEEPEST_IN_PLACE = 8;

void tracer_init(Tracer *tracer)
{
    *tracer = (Tracer){0};
    view_init(&tracer->coming.view);
    view_init(&tracer->shown.view);
    point_init(&tracer->coming.point);
    point_init(&tracer->shown.point);
}

void tracer_clear(Tracer *tracer)
{
    task_close(&tracer->task);
    view_clear(&tracer->coming.view);
    view_clear(&tracer->shown.view);
    point_clear(&tracer->coming.point);
    point_clear(&tracer->shown.point);
}

static bool trace(void *fate, Progress *progress, Error *error)
{
    return fate_compute(fate, progress) || FAIL(error, "interrupted");
}

static bool is_about(const Fate *fate, const App *app, const Point *point, int limit)
{
    return fate->limit == limit && fate->escape_radius == app->scene.escape_radius &&
           point_equal(&fate->point, point) && view_same_set(&fate->view, &app->scene.view);
}

static void ask(App *app, const Point *point)
{
    Tracer *tracer = &app->tracer;
    int limit = stage_front(&app->stage)->renderer.limit;
    if (is_about(tracer->task.running ? &tracer->coming : &tracer->shown, app, point, limit))
        return;
    task_cancel(&tracer->task);
    view_copy(&tracer->coming.view, &app->scene.view);
    point_copy(&tracer->coming.point, point);
    tracer->coming.limit = limit;
    tracer->coming.escape_radius = app->scene.escape_radius;
    Error error;
    if (!task_start(&tracer->task, trace, &tracer->coming, &error)) {
        tracer->wanted = false;
        app_warn(app, &error);
    }
}

bool tracer_update(App *app)
{
    const double brief_wait = 0.002;
    Tracer *tracer = &app->tracer;
    if (!tracer->wanted) {
        task_cancel(&tracer->task);
        return false;
    }
    Point point;
    point_init(&point);
    view_point_at(&app->scene.view, app_pointer_offset(app), &point);
    ask(app, &point);
    point_clear(&point);
    Error error;
    if (tracer->task.running && task_wait(&tracer->task, brief_wait, &error) == WORK_DONE) {
        Fate previous = tracer->shown;
        tracer->shown = tracer->coming;
        tracer->coming = previous;
        tracer->known = app->dirty = true;
    }
    return tracer->task.running;
}

void tracer_describe(const Tracer *tracer, char *text, size_t size)
{
    const Fate *fate = &tracer->shown;
    if (fate->count >= 0)
        snprintf(text, size, "count %d", fate->count);
    else if (fate->period > 0)
        snprintf(text, size, "inside, period %d", fate->period);
    else
        snprintf(text, size, "inside at this limit, no period found");
}

static void draw_path(const App *app, const View *frame)
{
    const double far = 20000; /* pixels */
    const Fate *fate = &app->tracer.shown;
    const Ink *ink = &app->ink;
    Length height = view_height(frame);
    double scale = app->scene.height / ldexp(height.mantissa, height.exponent);
    Offset center = {decimal_to_double(&frame->center.re), decimal_to_double(&frame->center.im)};
    Offset turn = view_turn(frame);
    for (int pass = 0; pass < 2; pass++) {
        float last_x = 0;
        float last_y = 0;
        int first = !frame->julia; /* in the parameter plane, z_1 is the point itself */
        for (int n = first; n < fate->kept; n++) {
            Offset z = {fate->orbit[n].x - center.x, fate->orbit[n].y - center.y};
            z = offset_multiply(z, (Offset){turn.x * scale, -turn.y * scale});
            double shrink = fmin(far / hypot(z.x, z.y), 1);
            float x = (float)(app->scene.width / 2.0 + z.x * shrink);
            float y = (float)(app->scene.height / 2.0 - z.y * shrink);
            if (n > first)
                ink_line(ink, last_x, last_y, x, y, ink->cell * (pass ? 0.14F : 0.3F),
                         pass ? 0xffffffc0U : 0x00000060U);
            ink_disc(ink, x, y, ink->cell * (pass ? 0.4F : 0.58F),
                     pass ? TINT_ACCENT : TINT_SHADOW);
            last_x = x;
            last_y = y;
        }
    }
}

void tracer_draw(const App *app, Box area)
{
    const Tracer *tracer = &app->tracer;
    if (!tracer->wanted || !tracer->known)
        return;
    bool in_place = view_depth(&app->scene.view) <= DEEPEST_IN_PLACE;
    View frame;
    view_init(&frame);
    view_copy(&frame, &app->scene.view);
    if (!in_place)
        view_go_home(&frame);
    draw_path(app, &frame);
    view_clear(&frame);

    char fate[64];
    tracer_describe(tracer, fate, sizeof fate);
    Card card = {0};
    card_add(&card, TINT_TEXT, "%s",
             format_point(&tracer->shown.point, view_depth(&app->scene.view)).text);
    card_add(&card, TINT_ACCENT, "%s", fate);
    if (!in_place)
        card_add(&card, TINT_DIM, "the orbit is drawn at the whole set's scale");
    card_draw(&card, &app->ink, area, 0, 1);
}
