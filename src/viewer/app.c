#include "viewer/app.h"

#include "base/ascii.h"
#include "scene/presets.h"
#include "scene/scene_diff.h"
#include "viewer/desktop.h"

#include <math.h>

static void connect_parts(App *app)
{
    app->gestures = (Gestures){&app->pointer, &app->live, &app->inset, &app->split,
                               .text_scale = app->text_scale};
    app->hud = (Hud){
        .live = &app->live,
        .split = &app->split,
        .devices = &app->devices,
        .reload = &app->reload,
        .lab = &app->lab,
        .orbit = &app->orbit,
        .warps = &app->warps,
        .search = &app->search,
        .stretch_search = &app->stretch_search,
        .exports = &app->exports,
        .notice = &app->notice,
        .hinting = true,
    };
    SidePanel *panel = &app->ui.panel;
    panel->view = (ViewPanel){&app->bookmarks, &app->autopilot, .notice = &app->notice};
    panel->export = (ExportPanel){&app->exports, .devices = &app->devices};
    app->profile.lab = &app->lab;
    panel->kernel = (KernelPanel){&app->lab, .overlay = &app->profile};
    panel->has_kernel = app->live.shown.kernel != NULL;
    panel->tab = panel->has_kernel ? TAB_KERNEL : TAB_FRACTAL;
    panel->device = (DevicePanel){.devices = &app->devices};
}

bool app_open(App *app, const CliArgs *args, const Action *actions, Error *error)
{
    Notice *notice = &app->notice;
    *app = (App){.warps.notice = notice, .gallery_index = -1, .dirty = true};
    app->width = args->scene.width;
    app->height = args->scene.height;
    app->text_scale = args->text_scale > 0 ? args->text_scale : desktop_text_scale();
    live_scene_init(&app->live, &args->scene);
    split_view_init(&app->split, notice);
    kernel_reload_init(&app->reload, args->kernel, notice);
    kernel_lab_init(&app->lab);
    inset_init(&app->inset, !args->kernel, notice); /* it cannot run the user's kernel */
    orbit_overlay_init(&app->orbit, notice);
    minibrot_search_init(&app->search, notice);
    stretch_search_init(&app->stretch_search, args->device, notice);
    ExportSettings settings = {args->poster_width, args->poster_height, args->seconds, args->fps,
                               ""};
    export_queue_init(&app->exports, settings, notice);
    storyboard_set(&app->exports.storyboard, &args->timeline);
    autosave_init(&app->autosave, &args->scene, notice);
    autopilot_init(&app->autopilot, notice);
    interface_init(&app->ui, &app->live, actions, notice);
    connect_parts(app);
    Preset entry;
    for (int index = 0; args->gallery && preset_at(GALLERY, index, &entry); index++)
        app->gallery_index =
            ascii_case_equal(entry.name, args->gallery) ? index : app->gallery_index;
    app->frame_program = gl_program("frame", error);
    return app->frame_program && draw2d_init(&app->draw, error) &&
           device_switch_open(&app->devices, &app->split, args->device, notice, error) &&
           inset_open(&app->inset, error);
}

void app_close_graphics(App *app)
{
    interface_close_graphics(&app->ui);
    device_switch_close(&app->devices);
    split_view_close(&app->split);
    inset_close(&app->inset);
    profile_overlay_close(&app->profile);
    draw2d_destroy(&app->draw);
    glDeleteProgram(app->frame_program);
}

void app_close(App *app)
{
    minibrot_search_destroy(&app->search);
    stretch_search_destroy(&app->stretch_search);
    orbit_overlay_destroy(&app->orbit);
    inset_destroy(&app->inset);
    warp_overlay_destroy(&app->warps);
    kernel_lab_destroy(&app->lab);
    autopilot_destroy(&app->autopilot);
    bookmarks_destroy(&app->bookmarks);
    Scene target = app_scene_to_reopen(app);
    autosave_finish(&app->autosave, &target);
    export_queue_finish(&app->exports);
    interface_destroy(&app->ui);
    live_scene_destroy(&app->live);
}

bool app_is_moving(const App *app)
{
    return live_scene_is_moving(&app->live) || app->pointer.drag == DRAG_PAN ||
           pointer_drags_constant(&app->pointer) || interface_is_dragging(&app->ui);
}

/* Text shrinks in a window that is too small for the panels. It does so in steps, since each size
 * has its fonts drawn afresh. */
static double fitting_text_scale(const App *app)
{
    const double width_needed = 760; /* at scale 1 */
    const double height_needed = 480;
    const double min_scale = 0.6;
    double fitting = floor(10 * fmin(app->width / width_needed, app->height / height_needed)) / 10;
    return fmax(fmin(app->text_scale, fitting), min_scale);
}

void app_lay_out(App *app)
{
    app->live.shown.width =
        interface_lay_out(&app->ui, app->width, app->height, fitting_text_scale(app));
    app->live.shown.height = app->height;
    app->exports.window_width = app->width;
}

Scene app_scene_to_reopen(const App *app)
{
    Scene scene = live_scene_target(&app->live);
    scene.width = app->width;
    return scene;
}

static bool runs_user_kernel(const App *app)
{
    return app->live.shown.kernel && device_switch_in_use(&app->devices).kind != DEVICE_CPU;
}

static void update_picture(App *app, Tick *tick)
{
    Scene *scene = &app->live.shown;
    device_switch_update(&app->devices, tick);
    if (kernel_reload_update(&app->reload, scene, runs_user_kernel(app))) {
        split_view_restart(&app->split);
        tick->dirty = true;
    }
    bool runs = runs_user_kernel(app) && !app->reload.halted;
    const Viewport *front = runs ? split_view_front(&app->split) : NULL;
    kernel_lab_advance(&app->lab, &app->live, front, &app->pointer, tick);
    app->exports.unrepeatable = kernel_lab_unrepeatable_frame(&app->lab, front);
    Error error;
    if (app->reload.halted || split_view_update(&app->split, scene, tick, &error))
        return;
    tick->dirty = true;
    if (runs_user_kernel(app)) {
        kernel_reload_report(&app->reload, scene, &error);
        return;
    }
    if (app->split.comparing)
        device_switch_toggle_comparison(&app->devices);
    notice_warn(&app->notice, &error);
}

/* A lock takes the ranges of the first finished picture that asked for it. */
static void hold_colour_lock(App *app, Tick *tick)
{
    Scene *scene = &app->live.shown;
    if (scene->look.lock.state != LOCK_WANTED)
        return;
    RenderStatus status = viewport_status(split_view_front(&app->split));
    if (status.phase != RENDER_DONE ||
        scene_diff(scene, status.scene) & (CHANGE_COUNTS | CHANGE_COLOURS))
        return;
    Scene target = live_scene_target(&app->live);
    scene->look.lock = (ColourLock){LOCK_HELD, *status.stats};
    history_hold_lock(&app->live.history, &target, scene->look.lock);
    tick->busy = true;
}

static void update_overlays(App *app, Tick *tick)
{
    const Scene *scene = &app->live.shown;
    const Viewport *front = split_view_front(&app->split);
    warp_overlay_update(&app->warps, front, scene, tick);
    inset_lay_out(&app->inset, scene, app->text_scale,
                  !app->hud.hidden && !app->split.comparing && !app->ui.panel.open &&
                      !app->ui.helping && app->ui.chooser.purpose == CHOOSE_NOTHING);
    inset_update(&app->inset, &app->live, &app->pointer, tick);
    orbit_overlay_update(&app->orbit, scene, viewport_status(front).limit,
                         pointer_offset(&app->pointer, scene), tick);
}

void app_advance(App *app, double seconds, double deadline)
{
    app->dirty |= live_scene_advance(&app->live, seconds);
    Tick tick = {.deadline = deadline, .moving = app_is_moving(app)};
    update_picture(app, &tick);
    hold_colour_lock(app, &tick);
    update_overlays(app, &tick);
    minibrot_search_update(&app->search, &app->live, &tick);
    stretch_search_update(&app->stretch_search, &app->live, &tick);
    autopilot_update(&app->autopilot, &app->live,
                     &frame_cache_newest(&split_view_front(&app->split)->frames)->view, &tick);
    export_queue_update(&app->exports, &tick);
    interface_update(&app->ui, &tick);
    Scene target = app_scene_to_reopen(app);
    autosave_update(&app->autosave, &target);
    notice_update(&app->notice, &tick);
    app->dirty |= tick.dirty || tick.busy != app->busy;
    app->busy = tick.busy;
}

void app_draw(App *app)
{
    const Scene *scene = &app->live.shown;
    glClear(GL_COLOR_BUFFER_BIT);
    split_view_draw(&app->split, scene, app->frame_program);
    inset_draw_picture(&app->inset, scene, app->frame_program);

    Draw2d *draw = &app->draw;
    draw2d_begin(draw, scene->width, scene->height, fitting_text_scale(app));
    float margin = roundf(1.5F * draw->cell);
    Box area = {margin, margin, draw->width - 2 * margin, draw->height - 2 * margin};
    profile_overlay_draw_map(&app->profile, draw, area);
    warp_overlay_draw(&app->warps, draw, area);
    orbit_overlay_draw(&app->orbit, scene, draw, area);
    inset_draw_marks(&app->inset, scene, draw);
    gestures_draw(&app->gestures, draw);
    const SidePanel *panel = &app->ui.panel;
    if (panel->open && panel->tab == TAB_EXPORT)
        export_panel_draw_crop(&panel->export, scene, draw);
    app->hud.offers_panels = !panel->open;
    if (!app->ui.helping)
        hud_draw(&app->hud, app_is_moving(app), live_scene_look_name(&app->live), draw, area);
    if (!app->ui.helping && !app->hud.hidden && !panel->open && !app->split.comparing &&
        runs_user_kernel(app))
        profile_overlay_draw_figures(&app->profile, draw, area);
    kernel_reload_draw(&app->reload, draw, area);
    /* Notices stay clear of the inset, and in the middle if there is room. */
    float beside = app->inset.box.width > 0 ? app->inset.box.width + margin : 0;
    area.x += area.width - 2 * beside > 64 * draw->cell ? beside : 0;
    area.width -= beside + area.x - margin;
    if (!app->ui.helping)
        hud_draw_notices(&app->hud, draw, area);
    interface_draw(&app->ui);
    app->dirty = false;
}
