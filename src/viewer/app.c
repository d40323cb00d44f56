#include "viewer/app.h"

#include "base/system.h"
#include "viewer/desktop.h"
#include "viewer/editing.h"
#include "viewer/finder.h"
#include "viewer/inset.h"
#include "viewer/keeper.h"
#include "viewer/lanes.h"
#include "viewer/saver.h"
#include "viewer/stage.h"
#include "viewer/switching.h"
#include "viewer/tracer.h"

#include <math.h>
#include <stdarg.h>

bool app_open(App *app, const Request *request, Error *error)
{
    *app = (App){.gallery_place = -1, .hinting = true, .dirty = true};
    scene_init(&app->scene);
    scene_copy(&app->scene, &request->scene);
    camera_init(&app->camera, &request->scene.view);
    view_init(&app->parameter_view);
    view_init(&app->constant_view);
    view_init(&app->finder.view);
    tracer_init(&app->tracer);
    inset_init(&app->inset);
    app->inset.wanted = !request->device.own_kernel; /* it would show our formula */
    app->saver.request = request;
    keeper_init(&app->keeper, &request->scene);
    app->text_scale = request->text_scale > 0 ? request->text_scale : desktop_text_scale();
    app->layer_program = gl_program("layer", error);
    return app->layer_program && ink_init(&app->ink, error) &&
           stage_open(&app->stage, request->device, error) && switching_start(&app->stage, error) &&
           inset_open(&app->inset, error);
}

void app_close_graphics(App *app)
{
    switching_finish(&app->stage);
    stage_close(&app->stage);
    pane_close(&app->inset.pane);
    ink_clear(&app->ink);
    glDeleteProgram(app->layer_program);
}

void app_close(App *app)
{
    task_close(&app->finder.task);
    tracer_clear(&app->tracer);
    inset_clear(&app->inset);
    lanes_clear(&app->lanes);
    keeper_finish(app);
    saver_finish(app);
    text_free(&app->prompt.line);
    view_clear(&app->finder.view);
    view_clear(&app->constant_view);
    view_clear(&app->parameter_view);
    camera_clear(&app->camera);
    scene_clear(&app->scene);
}

/* c goes round a small circle through where it began. */
static void animate_constant(App *app, double seconds)
{
    const double radians_per_second = 0.5;
    const double radius = 0.008; /* in heights of the matching Mandelbrot view */
    app->phase += seconds * radians_per_second;
    Point c;
    point_init(&c);
    view_point_at(&app->constant_view,
                  (Offset){radius * (1 - cos(app->phase)), radius * sin(app->phase)}, &c);
    camera_set_constant(&app->camera, &c);
    point_clear(&c);
}

bool app_is_moving(const App *app)
{
    return camera_is_moving(&app->camera) || app->animating || app->cycling ||
           app->pointer.drag == DRAG_PAN || app->pointer.drag == DRAG_CONSTANT ||
           app->pointer.drag == DRAG_INSET;
}

void app_advance(App *app, double seconds, double deadline)
{
    const double turns_per_second = 0.08;
    app->animating = app->animating && app->camera.target.julia;
    if (app->animating)
        animate_constant(app, seconds);
    if (app->cycling)
        app->scene.look.offset = fmod(app->scene.look.offset - turns_per_second * seconds, 1);
    camera_advance(&app->camera, seconds);
    app->dirty |= !view_equal(&app->scene.view, &app->camera.shown);
    view_copy(&app->scene.view, &app->camera.shown);

    bool was_busy = app->busy;
    editing_update(app);
    app->busy = switching_update(app);
    app->busy |= stage_update(app, deadline);
    lanes_update(app);
    app->busy |= inset_update(app);
    app->busy |= tracer_update(app);
    app->busy |= finder_update(app);
    app->busy |= saver_update(app);
    keeper_update(app);
    app->dirty |= app->busy != was_busy;
    if (app->notice.text[0] && clock_now() > app->notice.until) {
        app->notice.text[0] = '\0';
        app->dirty = true;
    }
}

void app_target_scene(const App *app, Scene *scene)
{
    scene_copy(scene, &app->scene);
    view_copy(&scene->view, &app->camera.target);
}

void app_go_to_scene(App *app, const Scene *scene)
{
    int width = app->scene.width;
    int height = app->scene.height;
    scene_copy(&app->scene, scene);
    app->scene.width = width;
    app->scene.height = height;
    app->animating = false;
    camera_go(&app->camera, &scene->view);
    view_copy(&app->scene.view, &app->camera.shown);
}

Offset app_offset_at(const App *app, int x, int y)
{
    return offset_of_pixel(x + 0.5, y + 0.5, app->scene.width, app->scene.height);
}

Offset app_pointer_offset(const App *app)
{
    return app->pointer.inside ? app_offset_at(app, app->pointer.x, app->pointer.y)
                               : (Offset){0, 0};
}

void app_say(App *app, const char *format, ...)
{
    const double seconds = 3;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->notice.text, sizeof app->notice.text, format, arguments);
    va_end(arguments);
    app->notice.warning = false;
    app->notice.until = clock_now() + seconds;
    app->dirty = true;
}

void app_warn(App *app, const Error *error)
{
    const double extra_seconds = 6;
    fprintf(stderr, "juliascope: %s\n", error->message);
    app_say(app, "%s", error->message);
    app->notice.warning = true;
    app->notice.until += extra_seconds;
}
