#include "viewer/panels/export_panel.h"

#include "base/ascii.h"
#include "base/system.h"
#include "base/util.h"
#include "cli/settings.h"
#include "scene/parse.h"
#include "viewer/file_names.h"
#include "viewer/ui/format.h"

#include <math.h>
#include <string.h>

static const ExportKind KINDS[EXPORT_KINDS] = {SAVE_SCREENSHOT, SAVE_POSTER, SAVE_FILM};

/* Each starts with its size. */
static const char *const PRESETS[] = {
    "To suit the window",     "1280x720   HD",          "1920x1080  Full HD",
    "3840x2160  4K",          "7680x4320  8K",          "4096x4096  Square",
    "1440x2560  Phone",       "5120x1440  Ultrawide",   "3508x2480  A4, 300 dpi",
    "4961x3508  A3, 300 dpi", "9933x7016  A1, 300 dpi", NULL};

/* The scene as it would be exported, but for its view. It borrows its numbers. */
static Scene sized(const ExportPanel *panel, const Scene *scene)
{
    Scene result = *scene;
    const int *size = panel->sizes[panel->kind];
    if (size[0] > 0)
        scene_resize(&result, size[0], size[1]);
    else
        export_queue_size(panel->queue, KINDS[panel->kind], &result);
    return result;
}

/* Above 1 if the export is wider in shape than the picture. In the window's own shape it is no
 * crop: it has what the panels have put out of sight. */
static double widening(const ExportPanel *panel, const Scene *export, const Scene *picture)
{
    double width = (double)export->width * picture->height / export->height;
    return panel->sizes[panel->kind][0] == 0 && width == panel->queue->window_width
               ? 1
               : width / picture->width;
}

void export_panel_draw_crop(const ExportPanel *panel, const Scene *scene, const Draw2d *draw)
{
    Scene export = sized(panel, scene);
    double ratio = widening(panel, &export, scene);
    float across = roundf(draw->width * (float)fmax(1 - ratio, 0) / 2);
    float down = roundf(draw->height * (float)fmax(1 - 1 / ratio, 0) / 2);
    if (across + down == 0)
        return;
    Box margin = {0, 0, across > 0 ? across : draw->width, down > 0 ? down : draw->height};
    draw2d_box(draw, margin, RGBA_SHADOW);
    draw2d_box(draw,
               (Box){draw->width - margin.width, draw->height - margin.height, margin.width,
                     margin.height},
               RGBA_SHADOW);
    draw2d_frame(draw, (Box){across, down, draw->width - 2 * across, draw->height - 2 * down});
}

/* A crop of a still keeps the colours that the window shows. */
static void start_export(const ExportPanel *panel, Form *form)
{
    Scene *scene = form_draft(form);
    RenderStatus status = viewport_status(split_view_front(panel->devices->split));
    Scene export = sized(panel, scene);
    double ratio = widening(panel, &export, scene);
    if (ratio != 1 && KINDS[panel->kind] != SAVE_FILM && export.look.lock.state == LOCK_OFF &&
        status.phase > RENDER_PREPASS &&
        view_equal(&status.scene->view, &form->live->camera.target))
        export.look.lock = (ColourLock){LOCK_HELD, *status.stats};
    export_queue_add_crop(panel->queue, KINDS[panel->kind], &export,
                          device_switch_in_use(panel->devices), log2(ratio));
}

static void show_size(ExportPanel *panel, Form *form, const Scene *export)
{
    int *size = panel->sizes[panel->kind];
    char text[32];
    snprintf(text, sizeof text, "%dx%d ", size[0], size[1]);
    const char *preset = size[0] ? "Your own" : PRESETS[0];
    for (const char *const *known = PRESETS; *known; known++)
        preset = ascii_case_starts_with(*known, text) ? *known : preset;
    int chosen = control_choice(
        "presets",
        form_label(form, "preset", "The frame on the view shows what another shape leaves out"),
        preset, PRESETS);
    Error error;
    if (chosen >= 0) {
        snprintf(text, sizeof text, "%.*s", (int)strcspn(PRESETS[chosen], " "), PRESETS[chosen]);
        if (!parse_size(&size[0], &size[1], text, MAX_SIDE, &error))
            size[0] = size[1] = 0;
        form_forget(form);
    }
    snprintf(text, sizeof text, "%dx%d", export->width, export->height);
    const char *typed =
        form_field(form, "size", form_label(form, "size", "In pixels"), text, "WxH");
    if (typed && !parse_size(&size[0], &size[1], typed, MAX_SIDE, &error))
        form_refuse(form, &error);
    form_show_error(form, "size");
}

static void show_film_settings(ExportQueue *queue, Form *form)
{
    ExportSettings *settings = &queue->settings;
    static const char *const names[] = {"seconds", "fps"};
    CliArgs args = {.seconds = settings->seconds, .fps = settings->fps};
    if (queue->storyboard.timeline.count > 1)
        gui_label(form_label(form, "seconds", "Each key scene has its own"),
                  format_duration(export_queue_film_seconds(queue)).text, RGBA_TEXT, 0);
    for (int index = queue->storyboard.timeline.count > 1; index < LENGTH(names); index++) {
        const Option *option = option_find(SETTINGS, names[index]);
        const char *value = form_row(form, option, &args);
        Error error;
        if (value && !option_parse(option, &args, value, &error))
            form_refuse(form, &error);
    }
    settings->seconds = args.seconds;
    settings->fps = args.fps;
}

static void show_folder(ExportSettings *settings, Form *form)
{
    Box box = form_label(form, "folder", "Where files go, also those of the keys s, x and w");
    if (control_button("\u2026", NULL, box_cut_right(&box, 25), false).clicked)
        form->chosen = action_find(form->actions, 'W');
    const char *typed = form_name_field(form, "folder", box, settings->folder, "the current one");
    Error error;
    Text path = {0};
    add_typed_path(&path, "", typed ? typed : "");
    if (typed && !export_settings_set_folder(settings, text_string(&path), &error))
        form_refuse(form, &error);
    text_free(&path);
    form_show_error(form, "folder");
}

/* From the last frame's time, and a usual speed of compression. */
static double estimate_seconds(const ExportPanel *panel, const Scene *export)
{
    const double pixels_encoded_per_second = 15e6; /* on each processor */
    const double start_seconds = 0.3;
    const ExportSettings *settings = &panel->queue->settings;
    double per_pixel =
        split_view_front(panel->devices->split)->seconds_per_pixel * export->samples +
        1 / (pixels_encoded_per_second * system_processors());
    double frames = KINDS[panel->kind] == SAVE_FILM
                        ? export_queue_film_seconds(panel->queue) * settings->fps
                        : 1;
    return start_seconds + frames * per_pixel * export->width * export->height;
}

static void show_queue(ExportQueue *queue, Form *form)
{
    char text[64];
    for (int index = 0; export_queue_describe(queue, index, text, sizeof text); index++) {
        if (index == 0)
            control_heading("Queue");
        Box row = control_row();
        Box cancel = box_cut_right(&row, 70);
        GuiArea area = gui_area("cancel", index, cancel);
        gui_label(cancel, "Cancel", area.hovered ? RGBA_WARNING : RGBA_DIM, 0.5F);
        form_explain(form, area.hovered, "Gives this one up");
        gui_fill(row, RGBA_CONTROL, gui_size(4));
        float done = index == 0 && queue->task.running ? (float)queue->task.progress.fraction : 0;
        gui_fill((Box){row.x, row.y, row.width * done, row.height}, RGBA_ACCENT & 0xffffff50U,
                 gui_size(4));
        gui_label(box_inset(row, 7, 0), text, RGBA_TEXT, 0);
        if (area.clicked)
            export_queue_cancel(queue, index);
    }
}

void export_panel_take_timeline(ExportPanel *panel, const Timeline *timeline)
{
    storyboard_set(&panel->queue->storyboard, timeline);
    panel->key_scenes = (KeyScenes){0};
    panel->kind = EXPORT_KINDS - 1;
}

void export_panel_show(ExportPanel *panel, Form *form)
{
    static const char *const labels[] = {"Picture", "Poster", "Film", NULL};
    static const char *const buttons[] = {"Export the picture", "Export the poster",
                                          "Export the film"};
    panel->kind = control_segments(labels, panel->kind);
    gui_begin_list("export", gui_rest());
    Scene export = sized(panel, &form->live->shown);
    control_heading("Size and quality");
    show_size(panel, form, &export);
    form_option(form, "samples");
    if (KINDS[panel->kind] == SAVE_FILM)
        show_film_settings(panel->queue, form);
    else
        form_option(form, "bits");
    control_heading("File");
    show_folder(&panel->queue->settings, form);
    gui_label(form_label(form, "time", "An estimate, from the last frame's"),
              format_duration(estimate_seconds(panel, &export)).text, RGBA_TEXT, 0);
    if (control_button(buttons[panel->kind], NULL, gui_take(gui_size(32)), true).clicked &&
        !form_has_refused(form, "folder") && !form_has_refused(form, "size"))
        start_export(panel, form);
    show_queue(panel->queue, form);
    if (KINDS[panel->kind] == SAVE_FILM)
        key_scenes_show(&panel->key_scenes, panel->queue, form);
    gui_end_list();
}
