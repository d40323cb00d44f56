#include "viewer/interface.h"

#include "base/ascii.h"
#include "base/assets.h"
#include "base/log.h"
#include "base/system.h"
#include "base/util.h"
#include "deep/start.h"
#include "io/export.h"
#include "io/scene_file.h"
#include "video/timeline_file.h"
#include "viewer/desktop.h"
#include "viewer/keyboard.h"
#include "viewer/scene_line.h"
#include "viewer/ui/help.h"

#include <math.h>

enum {
    SETTLING_FRAMES = 4, /* that ImGui takes to open a window and give its field the keyboard */
};

void interface_init(Interface *ui, LiveScene *live, const Action *actions, Notice *notice)
{
    *ui = (Interface){.prompt = {.live = live, .actions = actions}, .notice = notice};
    form_init(&ui->form, live, &ui->thumbnails, actions);
}

void interface_close_graphics(Interface *ui)
{
    thumbnails_close(&ui->thumbnails);
    if (ui->gui_scale > 0)
        gui_close();
    ui->gui_scale = 0;
}

void interface_destroy(Interface *ui)
{
    device_panel_destroy(&ui->panel.device);
    file_chooser_destroy(&ui->chooser);
    text_free(&ui->prompt.line);
    text_free(&ui->clipboard);
    form_destroy(&ui->form);
}

static float panel_width(const Interface *ui)
{
    float width = ui->panel.has_kernel ? KERNEL_PANEL_WIDTH : SIDE_PANEL_WIDTH;
    return ui->panel.open ? fminf(roundf(width * ui->scale), ui->window.width - 1) : 0;
}

int interface_lay_out(Interface *ui, int width, int height, double scale)
{
    ui->window = (Box){0, 0, (float)width, (float)height};
    ui->scale = (float)scale;
    return width - (int)panel_width(ui);
}

bool interface_has_dialog(const Interface *ui)
{
    return ui->menu.open || ui->helping || ui->prompt.open || ui->chooser.purpose != CHOOSE_NOTHING;
}

bool interface_close_dialog(Interface *ui)
{
    bool had_one = interface_has_dialog(ui);
    ui->menu.open = ui->helping = ui->prompt.open = false;
    ui->chooser.purpose = CHOOSE_NOTHING;
    return had_one;
}

static bool is_shown(const Interface *ui)
{
    return ui->panel.open || interface_has_dialog(ui);
}

/* A field has one line, and ImGui would join the words on each side of a break. */
static const char *read_clipboard(void *context)
{
    Interface *ui = context;
    text_free(&ui->clipboard);
    Error error;
    if (!clipboard_read(&ui->clipboard, &error)) {
        notice_warn(ui->notice, &error);
        return "";
    }
    for (char *at = ui->clipboard.chars; *at; at++)
        *at = (char)(ascii_is_space(*at) ? ' ' : *at);
    return string_trim(ui->clipboard.chars);
}

static void write_clipboard(void *context, const char *text)
{
    Error error;
    if (!clipboard_write(text, &error))
        notice_warn(((Interface *)context)->notice, &error);
}

static void start_gui(Interface *ui)
{
    if (ui->gui_scale == ui->scale)
        return;
    if (ui->gui_scale > 0)
        gui_close();
    const Asset *font = asset_find("fonts/JetBrainsMono-Medium.ttf");
    gui_open(
        &(GuiConfig){font->data, (int)font->size, ui->scale, read_clipboard, write_clipboard, ui});
    ui->gui_scale = ui->scale;
}

static bool save_as(Interface *ui, const char *path, Error *error)
{
    const ExportPanel *export = &ui->panel.export;
    Scene scene = live_scene_target(ui->form.live);
    export_queue_size(export->queue, SAVE_SCREENSHOT, &scene);
    bool is_picture = string_ends_with(path, ".png") || !export_is_png(path);
    if (!is_picture && !scene_file_check(&scene, path, error))
        return false;
    if (!is_picture && scene_file_needs_limit(&scene, path))
        scene.iterations = viewport_status(split_view_front(export->devices->split)).limit;
    export_queue_add(export->queue, is_picture ? SAVE_SCREENSHOT : SAVE_SCENE, &scene,
                     device_switch_in_use(export->devices), path);
    return true;
}

static bool open_timeline(Interface *ui, const char *path, Error *error)
{
    Timeline timeline = {0};
    Scene base = live_scene_target(ui->form.live);
    bool ok = timeline_load(&timeline, path, &base, error);
    for (int key = 0; ok && key < timeline.count; key++)
        ok = dynamics_check(&timeline.keys[key].scene.view, error);
    if (ok) {
        export_panel_take_timeline(&ui->panel.export, &timeline);
        live_scene_go_to(ui->form.live, &timeline.keys->scene);
        notice_say(ui->notice, "The key scenes are in the Export panel");
    }
    timeline_destroy(&timeline);
    return ok;
}

static bool use_file(Interface *ui, const char *path, Error *error)
{
    const Text *entry = &ui->chooser.entry;
    if (ui->chooser.purpose == CHOOSE_FOLDER)
        return export_settings_set_folder(&ui->panel.export.queue->settings, path, error);
    if (ui->chooser.purpose == CHOOSE_TO_SAVE)
        return save_as(ui, path, error);
    if (string_ends_with(path, ".timeline")
            ? !open_timeline(ui, path, error)
            : !scene_open_file(ui->form.live, path, entry->length > 0 ? entry->chars : NULL, error))
        return false;
    Error cause;
    if (!recent_files_add(path, &cause))
        log_message(LOG_INFO, "it is not among the recent files: %s", cause.message);
    return true;
}

static void show_dialog(Interface *ui, Box picture)
{
    const Action *chosen = NULL;
    if (ui->menu.open) {
        chosen = menu_show(&ui->menu, ui->window);
    } else if (ui->prompt.open) {
        chosen = prompt_show(&ui->prompt, picture);
    } else if (ui->helping) {
        help_show(ui->form.actions, ui->window);
    } else if (ui->chooser.purpose != CHOOSE_NOTHING) {
        Text path = {0};
        ui->form.wants_unicode = true;
        if (file_chooser_show(&ui->chooser, ui->window, &path) &&
            use_file(ui, path.chars, &ui->chooser.error))
            ui->chooser.purpose = CHOOSE_NOTHING;
        text_free(&path);
    }
    ui->form.chosen = chosen ? chosen : ui->form.chosen;
}

/* One more frame follows the closing of the last window, so that ImGui lets go of the input. */
static bool run_frame(Interface *ui)
{
    bool runs = is_shown(ui) || ui->was_shown;
    ui->was_shown = is_shown(ui);
    if (!runs)
        return false;
    start_gui(ui);
    double now = clock_now();
    gui_begin_frame((int)ui->window.width, (int)ui->window.height, fmin(now - ui->last_frame, 1));
    ui->last_frame = now;
    form_begin_frame(&ui->form);
    thumbnails_begin_frame(&ui->thumbnails);
    Box picture = ui->window;
    picture.width -= panel_width(ui);
    if (ui->panel.open)
        side_panel_show(&ui->panel, &ui->form,
                        (Box){picture.width, 0, panel_width(ui), picture.height});
    show_dialog(ui, picture);
    gui_end_frame();
    return true;
}

void interface_settle(Interface *ui)
{
    for (int frame = 0; frame < SETTLING_FRAMES; frame++)
        run_frame(ui);
}

bool interface_move(Interface *ui, int x, int y)
{
    if (is_shown(ui))
        start_gui(ui);
    if (ui->gui_scale > 0)
        gui_move(x, y);
    return is_shown(ui);
}

bool interface_button(Interface *ui, bool down, int modifiers)
{
    if (!down && !ui->holds_button)
        return false;
    if (down && !is_shown(ui))
        return false;
    run_frame(ui); /* ImGui must see where the pointer is before the button changes */
    bool is_own = !down || gui_has_pointer() || gui_has_popup();
    if (down) {
        ui->form.step_begun = false;
        if (!is_own && ui->chooser.purpose == CHOOSE_NOTHING)
            is_own = interface_close_dialog(ui);
    }
    gui_modifiers(modifiers & GLUT_ACTIVE_SHIFT, modifiers & GLUT_ACTIVE_CTRL);
    gui_button(down);
    run_frame(ui);
    if (!is_own) /* the press has ended any editing, and the drag is the picture's */
        gui_button(false);
    run_frame(ui);
    ui->holds_button = down && is_own;
    return is_own;
}

bool interface_wheel(Interface *ui, int notches)
{
    if (!is_shown(ui) || !run_frame(ui) || !gui_has_pointer())
        return false;
    gui_wheel(notches);
    run_frame(ui);
    return true;
}

static void type_key(Interface *ui, int key, int modifiers)
{
    static const int keys[GUI_KEY_COUNT] = {KEY_TAB,
                                            SPECIAL(GLUT_KEY_LEFT),
                                            SPECIAL(GLUT_KEY_RIGHT),
                                            SPECIAL(GLUT_KEY_HOME),
                                            SPECIAL(GLUT_KEY_END),
                                            KEY_DELETE,
                                            KEY_BACKSPACE,
                                            KEY_ENTER,
                                            KEY_ESCAPE,
                                            CONTROL('a'),
                                            CONTROL('c'),
                                            CONTROL('v'),
                                            CONTROL('x'),
                                            CONTROL('y'),
                                            CONTROL('z')};
    bool is_text = key >= ' ' && key != KEY_DELETE && key < SPECIAL(0);
    gui_modifiers(modifiers & GLUT_ACTIVE_SHIFT,
                  !is_text && modifiers & GLUT_ACTIVE_CTRL); /* AltGr may count as Ctrl */
    if (is_text) {
        gui_character(ui->form.wants_unicode || key == KEY_NOT_ASCII ? keyboard_last_character()
                                                                     : (unsigned)key);
        run_frame(ui);
    }
    for (int index = 0; index < LENGTH(keys); index++) {
        if (keys[index] != key)
            continue;
        gui_key((GuiKey)index, true);
        run_frame(ui);
        gui_key((GuiKey)index, false);
    }
    run_frame(ui);
    gui_modifiers(false, false);
}

static int step_of(int key)
{
    return key == SPECIAL(GLUT_KEY_UP) ? -1 : key == SPECIAL(GLUT_KEY_DOWN) ? 1 : 0;
}

static bool give_key_to_menu(Interface *ui, int key)
{
    if (key == KEY_ENTER)
        ui->form.chosen = menu_confirm(&ui->menu);
    else if (step_of(key))
        menu_step(&ui->menu, step_of(key));
    else if (key < SPECIAL(0) && key != KEY_ESCAPE)
        ui->menu.open = false;
    return key == KEY_ENTER || step_of(key);
}

static void give_key_to_prompt(Interface *ui, int key, int modifiers)
{
    Prompt *prompt = &ui->prompt;
    if (key == KEY_ENTER)
        ui->form.chosen = prompt_confirm(prompt);
    else if (key == KEY_ESCAPE)
        prompt_close(prompt);
    else if (key == CONTROL('u'))
        prompt_clear(prompt);
    else if (step_of(key))
        prompt_step(prompt, step_of(key));
    else
        type_key(ui, key, modifiers);
}

bool interface_key(Interface *ui, int key, int modifiers)
{
    ui->form.step_begun = false;
    if (!is_shown(ui))
        return false;
    start_gui(ui);
    if (ui->menu.open)
        return give_key_to_menu(ui, key);
    if (ui->prompt.open) {
        give_key_to_prompt(ui, key, modifiers);
        return true;
    }
    bool choosing = ui->chooser.purpose != CHOOSE_NOTHING;
    bool is_own =
        choosing ? key != KEY_ESCAPE : gui_has_keyboard() || (key == KEY_ESCAPE && gui_has_popup());
    if (key == KEY_ESCAPE || !is_own)
        form_forget(&ui->form);
    if (is_own)
        type_key(ui, key, modifiers);
    if (ui->form.wants_focus)
        interface_settle(ui);
    if (key == KEY_ESCAPE)
        form_forget(&ui->form);
    return is_own;
}

bool interface_is_dragging(const Interface *ui)
{
    return ui->holds_button && ui->panel.open && ui->gui_scale > 0 && gui_is_dragging();
}

void interface_update(Interface *ui, Tick *tick)
{
    thumbnails_update(&ui->thumbnails, tick);
    device_panel_update(&ui->panel.device, tick);
}

void interface_draw(Interface *ui)
{
    double start = clock_now();
    if (!run_frame(ui))
        return;
    glUseProgram(0);
    gui_draw();
    ui->panel.own_seconds += (fmin(clock_now() - start, 0.01) - ui->panel.own_seconds) / 8;
}
