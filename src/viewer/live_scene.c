#include "viewer/live_scene.h"

#include "base/system.h"
#include "video/c_path.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static const double MIN_REST_SECONDS = 0.6; /* longer than a finger takes to return to the wheel */

void live_scene_init(LiveScene *live, const Scene *scene)
{
    scene_init(&live->shown);
    scene_copy(&live->shown, scene);
    live->wants_auto_stretch = scene->view.wants_auto_stretch;
    live->shown.view.wants_auto_stretch = false;
    camera_init(&live->camera, &live->shown.view);
    history_init(&live->history, &live->shown);
    view_init(&live->parameter_view);
    view_init(&live->constant_view);
    live->last_notch = -INFINITY;
    live->animating = live->cycling = false;
    live->named_layers.count = 0;
}

void live_scene_destroy(LiveScene *live)
{
    view_destroy(&live->constant_view);
    view_destroy(&live->parameter_view);
    history_destroy(&live->history);
    camera_destroy(&live->camera);
    scene_destroy(&live->shown);
}

Scene live_scene_target(const LiveScene *live)
{
    Scene target = live->shown;
    target.view = live->camera.target;
    return target;
}

const char *live_scene_look_name(LiveScene *live)
{
    const Look *look = &live->shown.look;
    if (layers_equal(&live->named_layers, &look->layers))
        return live->look_name.name;
    live->named_layers = look->layers;
    int index = look_index(look, INT_MAX);
    if (index < 0 || !preset_at(NAMED_LOOKS, index, &live->look_name))
        live->look_name.name[0] = '\0';
    return live->look_name.name;
}

static void animate_constant(LiveScene *live, double seconds)
{
    const double radians_per_second = 0.5;
    live->angle += seconds * radians_per_second;
    live_scene_shift_constant(live, c_path_wobble(live->angle));
}

bool live_scene_advance(LiveScene *live, double seconds)
{
    const double turns_per_second = 0.08;
    Scene *shown = &live->shown;
    live->animating = live->animating && live->camera.target.julia;
    if (live->animating)
        animate_constant(live, seconds);
    if (live->cycling)
        shown->look.offset = fmod(shown->look.offset - turns_per_second * seconds, 1);
    camera_advance(&live->camera, seconds);
    bool changed = !view_equal(&shown->view, &live->camera.shown);
    view_copy(&shown->view, &live->camera.shown);
    return changed;
}

bool live_scene_is_moving(const LiveScene *live)
{
    return camera_is_moving(&live->camera) || live->animating || live->cycling;
}

static void begin_step(LiveScene *live)
{
    Scene target = live_scene_target(live);
    history_record(&live->history, &target);
    live->last_notch = -INFINITY;
}

Scene *live_scene_edit(LiveScene *live)
{
    begin_step(live);
    return &live->shown;
}

Camera *live_scene_move(LiveScene *live)
{
    begin_step(live);
    return &live->camera;
}

Camera *live_scene_grab(LiveScene *live)
{
    camera_halt(&live->camera);
    return live_scene_move(live);
}

void live_scene_zoom(LiveScene *live, Offset about, int notches)
{
    if (!camera_is_zooming_about(&live->camera, about) ||
        clock_now() - live->last_notch >= MIN_REST_SECONDS)
        live_scene_grab(live);
    live->last_notch = clock_now();
    camera_zoom(&live->camera, about, notches);
}

static void take_scene(LiveScene *live, const Scene *scene,
                       void (*move)(Camera *camera, const View *view))
{
    Scene next = *scene; /* borrows its numbers */
    next.width = live->shown.width;
    next.height = live->shown.height;
    next.kernel = live->shown.kernel;
    memcpy(next.kernel_name, live->shown.kernel_name, sizeof next.kernel_name);
    live->wants_auto_stretch = next.view.wants_auto_stretch;
    next.view.wants_auto_stretch = false;
    scene_copy(&live->shown, &next);
    if (!view_equal(&next.view, &live->camera.target)) {
        live->animating = false;
        move(&live->camera, &next.view);
    }
    view_copy(&live->shown.view, &live->camera.shown);
}

void live_scene_go_to(LiveScene *live, const Scene *scene)
{
    begin_step(live);
    take_scene(live, scene, camera_go);
}

void live_scene_adjust(LiveScene *live, const Scene *scene)
{
    take_scene(live, scene, camera_jump);
}

void live_scene_switch_plane(LiveScene *live, Offset at)
{
    const View *from = &live->camera.target;
    View to;
    view_init(&to);
    if (!from->julia) {
        view_copy(&live->parameter_view, from);
        view_point_at(from, at, &to.c);
        view_of_julia(&to, from, &to.c);
    } else if (live->parameter_view.julia || !view_same_formula(&live->parameter_view, from)) {
        view_of_parameter(&to, from);
    } else {
        view_copy(&to, &live->parameter_view);
    }
    if (point_in_range(&to.c))
        camera_go(live_scene_move(live), &to);
    view_destroy(&to);
}

void live_scene_grab_constant(LiveScene *live)
{
    const View *julia = &live_scene_move(live)->target;
    live->animating = false;
    view_of_parameter(&live->constant_view, julia);
    point_copy(&live->constant_view.center, &julia->c);
}

void live_scene_shift_constant(LiveScene *live, Offset by)
{
    Point c;
    point_init(&c);
    view_point_at(&live->constant_view, by, &c);
    camera_set_constant(&live->camera, &c);
    point_destroy(&c);
}

void live_scene_toggle_animation(LiveScene *live)
{
    bool start = !live->animating;
    if (start)
        live_scene_grab_constant(live);
    live->animating = start;
    live->angle = 0;
}

void live_scene_toggle_cycling(LiveScene *live)
{
    if (!live->cycling)
        begin_step(live);
    live->cycling = !live->cycling;
}

bool live_scene_undo_redo(LiveScene *live, int direction)
{
    live->animating = live->cycling = false;
    begin_step(live); /* so that what is undone can be redone */
    const Scene *scene = history_step(&live->history, direction);
    if (scene)
        take_scene(live, scene, camera_go);
    return scene != NULL;
}
