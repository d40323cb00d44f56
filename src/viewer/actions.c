#include "viewer/actions.h"

#include "base/util.h"
#include "scene/options.h"
#include "scene/presets.h"
#include "scene/scene_args.h"
#include "viewer/app.h"
#include "viewer/desktop.h"
#include "viewer/keyboard.h"
#include "viewer/scene_line.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>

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
    if (app->lab.is_animated) {
        app->lab.is_paused = !app->lab.is_paused;
        return;
    }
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

static void centre_here(App *app)
{
    camera_pan(live_scene_grab(&app->live), pointer_offset(&app->pointer, &app->live.shown));
}

static void toggle_autopilot(App *app)
{
    autopilot_toggle(&app->autopilot, &app->live);
}

static void step_gallery(App *app, int direction)
{
    int count = 1;
    for (Preset entry; preset_at(GALLERY, count, &entry);)
        count++;
    app->gallery_index = (int_max(app->gallery_index + direction, -1) + count) % count;
    Preset entry;
    Error none; /* a test loads them all */
    if (preset_at(GALLERY, app->gallery_index, &entry) &&
        scene_visit_gallery(&app->live, entry.name, &none))
        notice_say(&app->notice, "%s: %s", entry.name, entry.caption);
}

static void toggle_gpu(App *app)
{
    device_switch_toggle_gpu(&app->devices);
}

static void next_gpu(App *app)
{
    device_switch_next_gpu(&app->devices, &app->live.shown);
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
    notice_say(&app->notice, "Palette %s%s", palette->name,
               look_uses_palette(&app->live.shown.look) ? ""
                                                        : "; but this look has colours of its own");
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
    export_queue_size(&app->exports, (ExportKind)kind, &scene);
    export_queue_add(&app->exports, (ExportKind)kind, &scene, device_switch_in_use(&app->devices),
                     NULL);
}

static void choose_file(App *app, int purpose)
{
    interface_close_dialog(&app->ui);
    file_chooser_open(&app->ui.chooser, (ChooserPurpose)purpose);
}

static void add_bookmark(App *app)
{
    Scene scene = live_scene_target(&app->live);
    Error error;
    if (bookmarks_add(&app->bookmarks, &scene,
                      frame_cache_newest(&split_view_front(&app->split)->frames), &error))
        notice_say(&app->notice, "Bookmarked, in the View panel");
    else
        notice_warn(&app->notice, &error);
}

static void open_prompt(App *app)
{
    interface_close_dialog(&app->ui);
    app->ui.prompt.open = true;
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
    if (!clipboard_read(&line, &error) || !scene_line_apply(&app->live, text_string(&line), &error))
        notice_warn(&app->notice, &error);
    text_free(&line);
}

/* One thing at a time, the most recent first. */
static void cancel(App *app)
{
    LiveScene *live = &app->live;
    if (interface_close_dialog(&app->ui))
        return;
    if (app->pointer.drag != DRAG_NONE) {
        app->pointer.drag = DRAG_NONE;
    } else if (app->autopilot.flying) {
        toggle_autopilot(app);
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
    } else if (app->exports.task.running && !app->ui.panel.open) {
        export_queue_cancel(&app->exports, 0);
    } else if (app->split.comparing) {
        device_switch_toggle_comparison(&app->devices);
    } else if (glutGet(GLUT_FULL_SCREEN)) {
        glutLeaveFullScreen();
    } else {
        app->ui.panel.open &= app->notice.text[0] || app->orbit.wanted || app->warps.wanted;
        notice_dismiss(&app->notice);
        app->orbit.wanted = app->warps.wanted = false;
    }
}

static void toggle_help(App *app)
{
    bool helping = app->ui.helping;
    interface_close_dialog(&app->ui);
    app->ui.helping = !helping;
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

static void next_warp_shape(App *app)
{
    warp_overlay_next_shape(&app->warps);
}

static void next_profile_map(App *app)
{
    if (app->lab.profile.map)
        app->profile.wanted = (ProfileMap)((app->profile.wanted + 1) % PROFILE_MAP_COUNT);
    else
        notice_say(&app->notice, "Maps are of your own kernel (--kernel), on an NVIDIA card");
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

const Action ACTIONS[] = {
    {.label = "Mouse"},
    {"Pan", "drag", .keys = {0}},
    {"Zoom about the pointer", "wheel", .keys = {0}},
    {"Zoom in 4 times", "double click", .keys = {0}},
    {"Zoom to a box", "Shift+drag", .keys = {0}},
    {"Move c", "Ctrl+drag", .keys = {0}},
    {"Menu", "right click", .keys = {0}},
    {.label = "Move"},
    {"Zoom in", "+", {'+', '='}, WITH(zoom, 2), .option = "zoom"},
    {"Zoom out", "-", {'-', '_'}, WITH(zoom, -2), .option = "zoom"},
    {"Pan left", "Left", {SPECIAL(GLUT_KEY_LEFT)}, WITH(pan_across, -1)},
    {"Pan right", "Right", {SPECIAL(GLUT_KEY_RIGHT)}, WITH(pan_across, 1)},
    {"Pan up", "Up", {SPECIAL(GLUT_KEY_UP)}, WITH(pan_up, 1)},
    {"Pan down", "Down", {SPECIAL(GLUT_KEY_DOWN)}, WITH(pan_up, -1)},
    {"Turn anticlockwise", ",", {','}, WITH(rotate, -15), .option = "rotate"},
    {"Turn clockwise", ".", {'.'}, WITH(rotate, 15), .option = "rotate"},
    {"Undo", "z", {'z', CONTROL('z'), KEY_BACKSPACE}, WITH(undo_redo, -1)},
    {"Redo", "y", {'y', CONTROL('y')}, WITH(undo_redo, 1)},
    {"Reset the view", "r", {'r', SPECIAL(GLUT_KEY_HOME)}, DO(reset)},
    {"Centre here", "H", {'H'}, DO(centre_here)},
    {"Type a view or option", "Enter", {KEY_ENTER, ':'}, DO(open_prompt)},
    {.label = "Stretch"},
    {"Undo the skew", "A", {'A'}, DO(undo_skew)},
    {"Stretch more", "t", {'t'}, WITH(stretch, 1), .option = "stretch"},
    {"Stretch less", "T", {'T'}, WITH(stretch, -1), .option = "stretch"},
    {"Axis anticlockwise", "<", {'<'}, WITH(turn_stretch, 1), .option = "stretch-angle"},
    {"Axis clockwise", ">", {'>'}, WITH(turn_stretch, -1), .option = "stretch-angle"},
    {"No stretch", "R", {'R'}, DO(drop_stretch)},
    {.label = "Explore"},
    {"Julia or Mandelbrot", "j", {'j'}, DO(switch_plane)},
    {"Animate c", "Space", {' '}, DO(toggle_animation)},
    {"Find a minibrot here",
     "m",
     {'m'},
     WITH(find_minibrot, 4),
     .keywords = "newton nucleus period"},
    {"Half way to it", "M", {'M'}, WITH(find_minibrot, 2), .keywords = "julia morph"},
    {"Three quarters there", "N", {'N'}, WITH(find_minibrot, 3)},
    {"Autopilot", "F", {'F'}, DO(toggle_autopilot)},
    {"Orbit of the pointer", "o", {'o'}, TOGGLE(orbit.wanted)},
    {"Next gallery view", "v", {'v'}, WITH(step_gallery, 1)},
    {"Previous gallery view", "V", {'V'}, WITH(step_gallery, -1)},
    {.label = "Compute"},
    {"GPU or CPU", "g", {'g'}, DO(toggle_gpu)},
    {"Next GPU", "G", {'G'}, DO(next_gpu)},
    {"Idle lanes of warps", "l", {'l'}, TOGGLE(warps.wanted)},
    {"Next shape of warp", "L", {'L'}, DO(next_warp_shape)},
    {"Next map of a kernel", "I", {'I'}, DO(next_profile_map)},
    {"Both, side by side", "b", {'b'}, DO(toggle_comparison)},
    {"Double the limit", "]", {']'}, WITH(scale_limit, 1), .option = "iterations"},
    {"Halve the limit", "[", {'['}, WITH(scale_limit, -1), .option = "iterations"},
    {"Automatic limit", "a", {'a'}, DO(automate_limit)},
    {.label = "Colour"},
    {"Next palette", "p", {'p'}, WITH(step_palette, 1), .keywords = "color gradient"},
    {"Previous palette", "P", {'P'}, WITH(step_palette, -1)},
    {"Next colouring", "c", {'c'}, DO(next_colouring)},
    {"Next look", "C", {'C'}, DO(next_look), .keywords = "color slopes light"},
    {"Lock the colours", "K", {'K'}, DO(toggle_colour_lock)},
    {"Shade the interior", "n", {'n'}, DO(toggle_shading), .option = "interior"},
    {"Denser colours", "d", {'d'}, WITH(scale_density, 1), .option = "density"},
    {"Sparser colours", "D", {'D'}, WITH(scale_density, -1), .option = "density"},
    {"Shift the colours", "e", {'e'}, WITH(shift_palette, 1), .option = "offset"},
    {"Shift them back", "E", {'E'}, WITH(shift_palette, -1), .option = "offset"},
    {"Cycle the colours", "k", {'k'}, DO(toggle_cycling)},
    {.label = "Keep"},
    {"Open a file",
     "Ctrl+O",
     {CONTROL('o')},
     WITH(choose_file, CHOOSE_TO_OPEN),
     .keywords = "load import"},
    {"Save as",
     "S",
     {'S'},
     WITH(choose_file, CHOOSE_TO_SAVE),
     .keywords = "export picture image jpg jpeg exr png kfr"},
    {"Bookmark this view", "B", {'B'}, DO(add_bookmark)},
    {"Screenshot",
     "s",
     {'s'},
     WITH(save, SAVE_SCREENSHOT),
     .keywords = "export save picture image png"},
    {"Save the scene", "Ctrl+S", {CONTROL('s')}, WITH(save, SAVE_SCENE)},
    {"Poster",
     "x",
     {'x'},
     WITH(save, SAVE_POSTER),
     .keywords = "export save picture image wallpaper 4k print"},
    {"Film of the zoom",
     "w",
     {'w'},
     WITH(save, SAVE_FILM),
     .keywords = "export save video movie animation"},
    {"Folder for these", "W", {'W'}, WITH(choose_file, CHOOSE_FOLDER)},
    {"Copy the view", "Ctrl+C", {CONTROL('c')}, DO(copy_view)},
    {"Paste a view", "Ctrl+V", {CONTROL('v')}, DO(paste_view)},
    {.label = "Window"},
    {"Panels",
     "Tab",
     {KEY_TAB},
     TOGGLE(ui.panel.open),
     .keywords = "settings menu export size wallpaper 4k"},
    {"Search", "/", {'/', CONTROL('f')}, DO(open_prompt)},
    {"Full screen", "f", {'f', SPECIAL(GLUT_KEY_F11)}, DO(toggle_full_screen)},
    {"Inset", "i", {'i'}, TOGGLE(inset.wanted)},
    {"Hide the display", "u", {'u'}, TOGGLE(hud.hidden)},
    {"Help", "h", {'h', '?', SPECIAL(GLUT_KEY_F1)}, DO(toggle_help)},
    {"Cancel or close", "Esc", {KEY_ESCAPE}, DO(cancel)},
    {"Quit", "q", {'q', 'Q'}, DO(quit)},
    {0},
};
