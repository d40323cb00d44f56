#include "viewer/actions.h"

#include "base/util.h"
#include "scene/options.h"
#include "scene/presets.h"
#include "scene/scene_args.h"
#include "viewer/desktop.h"
#include "viewer/keyboard.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>

enum {
    MAX_KEYS = 3,
};

/* With no keys it is a heading, or, if it has key_names, something that is done with the mouse. */
struct Action {
    const char *label;
    const char *key_names;
    int keys[MAX_KEYS];
    int argument;
    void (*run)(App *app); /* or else */
    void (*run_with)(App *app, int argument);
};

static const double PAN_HEIGHTS = 0.125;

static void pan_across(App *app, int direction)
{
    camera_pan(live_scene_move(&app->live), (Offset){direction * PAN_HEIGHTS, 0});
}

static void pan_up(App *app, int direction)
{
    camera_pan(live_scene_move(&app->live), (Offset){0, direction * PAN_HEIGHTS});
}

static void zoom(App *app, int notches)
{
    live_scene_zoom(&app->live, (Offset){0, 0}, notches);
}

static void rotate(App *app, int degrees)
{
    camera_rotate(live_scene_move(&app->live), degrees);
}

static void stretch(App *app, int direction)
{
    const double octaves = 0.25;
    camera_stretch(live_scene_move(&app->live), direction * octaves, 0);
}

/* A stretch of S magnifies a turn of its axis S^2 times, so the steps get finer. */
static void turn_stretch(App *app, int direction)
{
    double elongation = view_elongation(&app->live.camera.target);
    if (elongation == 1) {
        notice_say(&app->notice, "There is no stretch to turn: press t first");
        return;
    }
    double degrees = 15 / exp2(2 * round(log2(elongation)));
    camera_stretch(live_scene_move(&app->live), 0, direction * degrees);
}

static void undo_skew(App *app)
{
    app->live.wants_auto_stretch = true;
}

static void drop_stretch(App *app)
{
    camera_set_stretch(live_scene_move(&app->live), 1, 0);
}

static void undo_redo(App *app, int direction)
{
    if (!live_scene_undo_redo(&app->live, direction))
        notice_say(&app->notice, "There is nothing to %s", direction < 0 ? "undo" : "redo");
}

static void reset(App *app)
{
    View home;
    view_init(&home);
    view_copy(&home, &app->live.camera.target);
    view_go_home(&home);
    camera_go(live_scene_move(&app->live), &home);
    view_destroy(&home);
}

static void switch_plane(App *app)
{
    live_scene_switch_plane(&app->live, pointer_offset(&app->pointer, &app->live.shown));
}

static void toggle_animation(App *app)
{
    if (app->live.camera.target.julia)
        live_scene_toggle_animation(&app->live);
    else
        notice_say(&app->notice, "Only a Julia set has a constant to animate: press j first");
}

static void find_minibrot(App *app, int quarters)
{
    minibrot_search_start(&app->search, &app->live.camera.target,
                          pointer_offset(&app->pointer, &app->live.shown), quarters / 4.0);
}

static void visit_gallery(App *app, int index)
{
    Preset entry;
    Scene scene;
    scene_init(&scene);
    scene.samples = app->live.shown.samples;
    scene.channel_bits = app->live.shown.channel_bits;
    Error error;
    if (preset_at(GALLERY, index, &entry) && preset_load(GALLERY, entry.name, &scene, &error)) {
        app->gallery_index = index;
        live_scene_go_to(&app->live, &scene);
        notice_say(&app->notice, "%s: %s", entry.name, entry.caption);
    }
    scene_destroy(&scene);
}

static void step_gallery(App *app, int direction)
{
    int count = 1;
    for (Preset entry; preset_at(GALLERY, count, &entry);)
        count++;
    visit_gallery(app, (int_max(app->gallery_index + direction, -1) + count) % count);
}

static void toggle_gpu(App *app)
{
    device_switch_toggle_gpu(&app->devices);
}

static void next_gpu(App *app)
{
    device_switch_next_gpu(&app->devices, &app->live.shown);
}

static void choose_gpu(App *app, int index)
{
    device_switch_choose_gpu(&app->devices, index, &app->live.shown);
}

static void toggle_comparison(App *app)
{
    device_switch_toggle_comparison(&app->devices);
}

static void scale_limit(App *app, int direction)
{
    Scene *scene = live_scene_edit(&app->live);
    i64 limit = scene->iterations == AUTOMATIC
                    ? viewport_status(split_view_front(&app->split)).limit
                    : scene->iterations;
    scene->iterations =
        direction > 0 ? i64_min(i64_max(2 * limit, 1), MAX_ITERATIONS) : i64_max(limit / 2, 1);
    notice_say(&app->notice, "Limit %lld; a makes it automatic", (long long)scene->iterations);
}

static void automate_limit(App *app)
{
    live_scene_edit(&app->live)->iterations = AUTOMATIC;
    notice_say(&app->notice, "The limit follows the view");
}

static void step_palette(App *app, int direction)
{
    Palette *palette = &live_scene_edit(&app->live)->look.palette;
    palette_step(palette, direction);
    notice_say(&app->notice, "Palette %s", palette->name);
}

/* Goes round the first so many of the named looks. */
static void step_among_looks(App *app, int count)
{
    Look *look = &live_scene_edit(&app->live)->look;
    int index = look_index(look, count);
    Preset entry;
    Error none; /* a test loads them all */
    if (preset_at(NAMED_LOOKS, (index + 1) % count, &entry) &&
        look_load(look, entry.name, false, &none))
        notice_say(&app->notice, "Look %s", entry.name);
}

static void next_colouring(App *app)
{
    step_among_looks(app, COLOURING_COUNT);
}

static void next_look(App *app)
{
    Preset entry;
    int count = 1;
    while (preset_at(NAMED_LOOKS, count, &entry))
        count++;
    step_among_looks(app, count);
}

static void toggle_colour_lock(App *app)
{
    ColourLock *lock = &live_scene_edit(&app->live)->look.lock;
    lock->state = lock->state == LOCK_OFF ? LOCK_WANTED : LOCK_OFF;
    notice_say(&app->notice, "The colours %s",
               lock->state == LOCK_OFF ? "follow the view" : "are locked");
}

static void scale_density(App *app, int direction)
{
    const double steps_per_doubling = 3;
    Look *look = &live_scene_edit(&app->live)->look;
    double density =
        exp2((round(log2(look->density) * steps_per_doubling) + direction) / steps_per_doubling);
    look->density = clamp(round(density * 1e4) / 1e4, MIN_DENSITY, MAX_DENSITY);
    notice_say(&app->notice, "Density %.3g", look->density);
}

static void shift_palette(App *app, int direction)
{
    Look *look = &live_scene_edit(&app->live)->look;
    look->offset = fmod(look->offset + direction / 32.0, 1);
}

static void toggle_shading(App *app)
{
    Look *look = &live_scene_edit(&app->live)->look;
    look->shade_interior = !look->shade_interior;
}

static void toggle_cycling(App *app)
{
    live_scene_toggle_cycling(&app->live);
}

static void save(App *app, int kind)
{
    Scene scene = live_scene_target(&app->live);
    export_queue_add(&app->exports, (ExportKind)kind, &scene, device_switch_in_use(&app->devices));
}

static void copy_view(App *app)
{
    Scene scene = live_scene_target(&app->live);
    Text words = {0};
    scene_args_print(&words, &scene);
    Error error;
    if (clipboard_write(text_string(&words), &error))
        notice_say(&app->notice, "The view is on the clipboard");
    else
        notice_warn(&app->notice, &error);
    text_free(&words);
}

static void paste_view(App *app)
{
    Text line = {0};
    Error error;
    if (!clipboard_read(&line, &error) || !prompt_apply(&app->live, text_string(&line), &error))
        notice_warn(&app->notice, &error);
    text_free(&line);
}

/* One thing at a time, the most recent first. */
static void cancel(App *app)
{
    LiveScene *live = &app->live;
    if (app->menu.kind != MENU_NONE) {
        menu_close(&app->menu);
    } else if (app->pointer.drag != DRAG_NONE) {
        app->pointer.drag = DRAG_NONE;
    } else if (app->search.task.running) {
        minibrot_search_cancel(&app->search);
    } else if (app->stretch_search.task.running) {
        stretch_search_cancel(&app->stretch_search);
    } else if (live->camera.flight_seconds > 0) {
        camera_halt(&live->camera);
    } else if (live->animating || live->cycling) {
        live->animating = live->cycling = false;
    } else if (split_view_cancel_orbit(&app->split)) {
        notice_say(&app->notice, "Stopped. Move the view to draw again");
    } else if (app->exports.task.running) {
        export_queue_cancel(&app->exports);
    } else if (app->split.comparing) {
        device_switch_toggle_comparison(&app->devices);
    } else if (glutGet(GLUT_FULL_SCREEN)) {
        glutLeaveFullScreen();
    } else {
        notice_dismiss(&app->notice);
        app->orbit.wanted = app->warps.wanted = false;
    }
}

static void toggle_help(App *app)
{
    actions_toggle_menu(app, MENU_HELP);
}

static void toggle_full_screen(App *app)
{
    (void)app;
    glutFullScreenToggle();
}

static void quit(App *app)
{
    (void)app;
    glutLeaveMainLoop();
}

/* The argument is the offset of a bool in the App. */
static void toggle(App *app, int offset)
{
    bool *flag = (bool *)((char *)app + offset);
    *flag = !*flag;
}

#define TOGGLE(member) .run_with = toggle, .argument = offsetof(App, member)
#define WITH(function, value) .run_with = (function), .argument = (value)
#define DO(function) .run = (function)

static const Action ACTIONS[] = {
    {.label = "Mouse"},
    {"Pan", "drag", .keys = {0}},
    {"Zoom about the pointer", "wheel", .keys = {0}},
    {"Zoom in four times", "double click", .keys = {0}},
    {"Zoom to a box", "Shift+drag", .keys = {0}},
    {"Move the constant c", "Ctrl+drag", .keys = {0}},
    {"Menu", "right click", .keys = {0}},
    {.label = "Move"},
    {"Zoom in", "+", {'+', '='}, WITH(zoom, 2)},
    {"Zoom out", "-", {'-', '_'}, WITH(zoom, -2)},
    {"Pan left", "Left", {SPECIAL(GLUT_KEY_LEFT)}, WITH(pan_across, -1)},
    {"Pan right", "Right", {SPECIAL(GLUT_KEY_RIGHT)}, WITH(pan_across, 1)},
    {"Pan up", "Up", {SPECIAL(GLUT_KEY_UP)}, WITH(pan_up, 1)},
    {"Pan down", "Down", {SPECIAL(GLUT_KEY_DOWN)}, WITH(pan_up, -1)},
    {"Turn anticlockwise", ",", {','}, WITH(rotate, -15)},
    {"Turn clockwise", ".", {'.'}, WITH(rotate, 15)},
    {"Undo", "z", {'z', CONTROL('z'), KEY_BACKSPACE}, WITH(undo_redo, -1)},
    {"Redo", "y", {'y', CONTROL('y')}, WITH(undo_redo, 1)},
    {"Reset the view", "r", {'r', SPECIAL(GLUT_KEY_HOME)}, DO(reset)},
    {"Type a view or option", "Enter", {KEY_ENTER, ':'}, TOGGLE(prompt.open)},
    {.label = "Stretch"},
    {"Undo the skew", "A", {'A'}, DO(undo_skew)},
    {"Stretch more", "t", {'t'}, WITH(stretch, 1)},
    {"Stretch less", "T", {'T'}, WITH(stretch, -1)},
    {"Axis anticlockwise", "<", {'<'}, WITH(turn_stretch, 1)},
    {"Axis clockwise", ">", {'>'}, WITH(turn_stretch, -1)},
    {"No stretch", "R", {'R'}, DO(drop_stretch)},
    {.label = "Explore"},
    {"Julia or Mandelbrot", "j", {'j'}, DO(switch_plane)},
    {"Animate c", "Space", {' '}, DO(toggle_animation)},
    {"Find a minibrot here", "m", {'m'}, WITH(find_minibrot, 4)},
    {"Half way to it", "M", {'M'}, WITH(find_minibrot, 2)},
    {"Three quarters there", "N", {'N'}, WITH(find_minibrot, 3)},
    {"Orbit of the pointer", "o", {'o'}, TOGGLE(orbit.wanted)},
    {"Next gallery view", "v", {'v'}, WITH(step_gallery, 1)},
    {"Previous gallery view", "V", {'V'}, WITH(step_gallery, -1)},
    {.label = "Compute"},
    {"GPU or CPU", "g", {'g'}, DO(toggle_gpu)},
    {"Next GPU", "G", {'G'}, DO(next_gpu)},
    {"Idle lanes of warps", "l", {'l'}, TOGGLE(warps.wanted)},
    {"Both, side by side", "b", {'b'}, DO(toggle_comparison)},
    {"Double the limit", "]", {']'}, WITH(scale_limit, 1)},
    {"Halve the limit", "[", {'['}, WITH(scale_limit, -1)},
    {"Automatic limit", "a", {'a'}, DO(automate_limit)},
    {.label = "Colour"},
    {"Next palette", "p", {'p'}, WITH(step_palette, 1)},
    {"Previous palette", "P", {'P'}, WITH(step_palette, -1)},
    {"Next colouring", "c", {'c'}, DO(next_colouring)},
    {"Next look", "C", {'C'}, DO(next_look)},
    {"Lock the colours", "K", {'K'}, DO(toggle_colour_lock)},
    {"Shade the interior", "n", {'n'}, DO(toggle_shading)},
    {"Denser colours", "d", {'d'}, WITH(scale_density, 1)},
    {"Sparser colours", "D", {'D'}, WITH(scale_density, -1)},
    {"Shift the colours", "e", {'e'}, WITH(shift_palette, 1)},
    {"Shift them back", "E", {'E'}, WITH(shift_palette, -1)},
    {"Cycle the colours", "k", {'k'}, DO(toggle_cycling)},
    {.label = "Keep"},
    {"Screenshot", "s", {'s'}, WITH(save, SAVE_SCREENSHOT)},
    {"Save the scene", "Ctrl+S", {CONTROL('s')}, WITH(save, SAVE_SCENE)},
    {"Poster", "x", {'x'}, WITH(save, SAVE_POSTER)},
    {"Film of the zoom", "w", {'w'}, WITH(save, SAVE_FILM)},
    {"Copy the view", "Ctrl+C", {CONTROL('c')}, DO(copy_view)},
    {"Paste a view", "Ctrl+V", {CONTROL('v')}, DO(paste_view)},
    {.label = "Window"},
    {"Full screen", "f", {'f', SPECIAL(GLUT_KEY_F11)}, DO(toggle_full_screen)},
    {"Inset", "i", {'i'}, TOGGLE(inset.wanted)},
    {"Hide the display", "u", {'u'}, TOGGLE(hud.hidden)},
    {"Help", "h", {'h', '?', SPECIAL(GLUT_KEY_F1)}, DO(toggle_help)},
    {"Cancel or close", "Esc", {KEY_ESCAPE}, DO(cancel)},
    {"Quit", "q", {'q', 'Q'}, DO(quit)},
    {0},
};

void action_run(App *app, const Action *action, int argument)
{
    if (action->run)
        action->run(app);
    else
        action->run_with(app, argument);
}

void actions_press(App *app, int key)
{
    for (const Action *action = ACTIONS; action->label; action++) {
        for (int index = 0; index < MAX_KEYS; index++) {
            if (key != 0 && action->keys[index] == key)
                action_run(app, action, action->argument);
        }
    }
}

static void list_actions(Menu *menu)
{
    for (const Action *action = ACTIONS; action->label; action++) {
        /* A heading goes with the row below it. */
        bool by_mouse = !(action->key_names ? action : action + 1)->keys[0];
        if (menu->kind == MENU_HELP || !by_mouse)
            menu_add(menu, action->label, action->key_names, action->keys[0] ? action : NULL,
                     action->argument);
    }
}

static void list_gpus(Menu *menu, DeviceSwitch *devices)
{
    static const Action choose = {.run_with = choose_gpu};
    device_switch_list_gpus(devices);
    if (devices->gpu_count > 0)
        menu_add(menu, "Devices", NULL, NULL, 0);
    for (int index = 0; index < devices->gpu_count; index++) {
        const DeviceListing *gpu = &devices->gpus[index];
        char label[160];
        snprintf(label, sizeof label, "%s:%d %s", DEVICE_NAMES[gpu->kind], gpu->index, gpu->name);
        menu_add(menu, label, "", &choose, index);
    }
}

static void list_gallery(Menu *menu)
{
    static const Action visit = {.run_with = visit_gallery};
    menu_add(menu, "Gallery", NULL, NULL, 0);
    Preset entry;
    for (int index = 0; preset_at(GALLERY, index, &entry); index++)
        menu_add(menu, entry.name, "", &visit, index);
}

void actions_toggle_menu(App *app, MenuKind kind)
{
    Menu *menu = &app->menu;
    if (menu->kind == kind) {
        menu_close(menu);
        return;
    }
    menu_open(menu, kind, app->pointer.x, app->pointer.y);
    list_actions(menu);
    if (kind == MENU_CONTEXT) {
        list_gpus(menu, &app->devices);
        list_gallery(menu);
    }
}
