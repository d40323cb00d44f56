#include "viewer/ui/hud.h"

#include "base/disk.h"
#include "base/util.h"
#include "viewer/ui/format.h"
#include "viewer/ui/text_box.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    HUD_COLUMNS = 62,
};

static const double SLOW_SECONDS = 0.3; /* work that ends sooner is not mentioned */

/* The cause alone: the cure and the system's words are on the terminal, and in `doctor`. */
static void add_reason(TextBox *text, const char *what, const Error *why)
{
    text_box_add(text, RGBA_WARNING, "%s: %.*s", what, (int)strcspn(why->message, "(;"),
                 why->message);
}

static void add_device(TextBox *text, const Viewport *viewport)
{
    RenderStatus status = viewport_status(viewport);
    const DeviceInfo *info = status.device;
    text_box_add(text, RGBA_ACCENT, "%s  %s", device_label(info->kind), info->name);
    text_box_add(text, RGBA_DIM, "%s%s", format_route(&status).text,
                 viewport->options.plain ? ", plain kernel" : "");
    if (viewport->kernel_seconds > 0)
        text_box_add(text, RGBA_TEXT, "kernel %s%s\ncopy   %s",
                     viewport->time_is_estimate ? "~" : "",
                     format_seconds(viewport->kernel_seconds).text,
                     format_seconds(viewport->copy_seconds).text);
    else
        text_box_add(text, RGBA_TEXT, "kernel ...");
}

static const char *label_of(const Viewport *viewport)
{
    return device_label(viewport_status(viewport).device->kind);
}

static double speed_up(const SplitView *split)
{
    return split_view_rival(split)->kernel_seconds / split_view_front(split)->kernel_seconds;
}

static void add_warnings(TextBox *text, const Viewport *front)
{
    RenderStatus status = viewport_status(front);
    if (precision_refusal(status.precision))
        text_box_add(text, RGBA_WARNING, "%s", precision_refusal(status.precision));
    if (status.scene->kernel && look_channels(&status.scene->look))
        text_box_add(text, RGBA_WARNING,
                     "this look needs more than the counts that your kernel gives");
}

static void draw_comparison(const Hud *hud, bool moving, const Draw2d *draw, Box area)
{
    const SplitView *split = hud->split;
    const Scene *scene = &hud->live->shown;
    float divider = roundf(split->divider * draw->width);
    float height = draw->height;
    draw2d_box(draw, (Box){divider - 2, 0, 4, height}, RGBA_SHADOW);
    draw2d_box(draw, (Box){divider - 1, 0, 2, height}, RGBA_TEXT);
    draw2d_disc(draw, divider, height / 2, draw->line * 0.9F, RGBA_TEXT);
    draw2d_text(draw, divider - 1.5F * draw->cell, (height - draw->line) / 2, "< >", 3, RGBA_MENU);

    TextBox left = {.wrap = (int)clamp(area.width / 2 / draw->cell - 4, 1, HUD_COLUMNS)};
    TextBox right = {.wrap = left.wrap};
    add_device(&left, split_view_rival(split));
    add_device(&right, split_view_front(split));
    if (!split->gpu.renderer)
        add_reason(&right, "no GPU", &split->why_no_gpu);
    add_warnings(&right, split_view_front(split));
    text_box_draw(&left, draw, area, 0, 0);
    text_box_draw(&right, draw, area, 1, 0);

    TextBox verdict = {0};
    if (split->differing_pixels >= 0) {
        double ratio = speed_up(split);
        text_box_add(&verdict, RGBA_ACCENT, "%s is %.*f times as fast",
                     split->gpu.renderer ? label_of(&split->gpu) : "The tuned kernel",
                     ratio < 10 ? 1 : 0, ratio);
        text_box_add(&verdict, split->differing_pixels ? RGBA_WARNING : RGBA_TEXT,
                     "%d of %d pixels differ", split->differing_pixels,
                     scene->width * scene->height);
    } else {
        text_box_add(&verdict, RGBA_DIM, "%s",
                     moving ? "Compared when the view rests" : "Timing...");
    }
    text_box_draw(&verdict, draw, area, 1, 1);
}

static void add_status(TextBox *text, const Hud *hud, const char *look)
{
    const char *const dot = "  \u00b7  ";
    const Viewport *front = split_view_front(hud->split);
    const Scene *scene = &hud->live->shown;
    Text line = {0};
    text_add(&line, "%s", label_of(front));
    if (front->kernel_seconds > 0)
        text_add(&line, " %s%s", front->time_is_estimate ? "~" : "",
                 format_seconds(front->kernel_seconds).text);
    if (hud->live->animating || hud->live->cycling)
        text_add(&line, ", frame %s", format_seconds(hud->frame_seconds).text);
    char details[3][128] = {""};
    snprintf(details[0], sizeof *details, "%szoom %s", dot, format_zoom(&scene->view).text);
    if (scene->iterations != AUTOMATIC) /* zooming in on such a scene ends in black */
        snprintf(details[1], sizeof *details, "%slimit %lld (a: auto)", dot,
                 (long long)scene->iterations);
    const char *palette = disk_last_part(scene->look.palette.name);
    snprintf(details[2], sizeof *details, "%s%s%s%.*s", dot, *look ? look : "own look",
             *palette ? ", " : "", int_min((int)strcspn(palette, "."), 24), palette);
    for (int index = 0;
         index < LENGTH(details) && line.length + strlen(details[index]) <= (size_t)text->wrap;
         index++)
        text_add(&line, "%s", details[index]);
    text_box_add(text, RGBA_TEXT, "%s", line.chars);
    text_free(&line);
}

void hud_draw(Hud *hud, bool moving, const char *look, const Draw2d *draw, Box area)
{
    const int min_columns = 44; /* for the button beside the status */
    const int button_columns = 15;
    hud->button = (Box){0};
    if (hud->hidden)
        return;
    TextBox text = {.wrap = (int)fmaxf(area.width / draw->cell - 3, 1)};
    if (hud->split->comparing) {
        draw_comparison(hud, moving, draw, area);
        return;
    }
    if (hud->offers_panels && text.wrap >= min_columns) {
        TextBox button = {0};
        text_box_add(&button, hud->over_button ? RGBA_ACCENT : RGBA_TEXT, "Panels  Tab");
        hud->button = text_box_draw(&button, draw, area, 1, 0);
        text.wrap -= button_columns;
    }
    add_status(&text, hud, look);
    add_warnings(&text, split_view_front(hud->split));
    text_box_draw(&text, draw, area, 0, 0);
}

static bool is_slow(const Task *task)
{
    return task->running && task_seconds(task) > SLOW_SECONDS;
}

static void add_progress(TextBox *text, const char *what, double fraction)
{
    text_box_add(text, RGBA_TEXT, "%s: %.0f%%  (Esc cancels)", what, fraction * 100);
}

static void add_task(TextBox *text, const Task *task, const char *what)
{
    if (is_slow(task))
        add_progress(text, what, task->progress.fraction);
}

void hud_draw_notices(const Hud *hud, const Draw2d *draw, Box area)
{
    TextBox text = {.wrap = (int)fminf(area.width / draw->cell - 4, 90)};
    RenderStatus status = viewport_status(split_view_front(hud->split));
    if (status.orbit.running && status.orbit.busy_seconds > SLOW_SECONDS)
        add_progress(&text, "Reference orbit", status.orbit.progress);
    add_task(&text, &hud->search->task, "Looking for a minibrot");
    add_task(&text, &hud->stretch_search->task, "Measuring the skew");
    char activity[64];
    if (export_queue_describe(hud->exports, 0, activity, sizeof activity))
        add_task(&text, &hud->exports->task, activity);
    if (is_slow(&hud->devices->opening.task))
        text_box_add(&text, RGBA_TEXT, "Starting the GPU...");
    if (hud->notice->text[0])
        text_box_add(&text, hud->notice->warning ? RGBA_WARNING : RGBA_TEXT, "%s",
                     hud->notice->text);
    if (hud->hinting && text.count == 0)
        text_box_add(&text, RGBA_TEXT,
                     "Drag to pan  \u00b7  Wheel to zoom  \u00b7  g CPU or GPU  \u00b7  h help");
    /* Above the text in the bottom corners. */
    area.height -=
        hud->split->comparing || hud->orbit->wanted || hud->warps->wanted ? 4.5F * draw->line : 0;
    text_box_draw(&text, draw, area, 0.5F, 1);
}

static void add_set_name(Text *title, const LiveScene *live)
{
    const View *view = &live->camera.target;
    const char *plane = view->julia ? "Julia" : "Parameter plane";
    if (live->shown.kernel)
        text_add(title, "%s of your kernel", plane);
    else if (view->formula.power != 2)
        text_add(title, "%s of %s", plane, view->formula.text);
    else
        text_add(title, "%s", view->julia ? plane : "Mandelbrot");
}

void hud_title(const Hud *hud, bool drawing, Text *title)
{
    const SplitView *split = hud->split;
    text_add(title, "Juliascope - ");
    if (split->comparing)
        text_add(title, "%s and ", split->gpu.renderer ? "CPU" : "plain CPU");
    text_add(title, "%s - ", label_of(split_view_front(split)));
    add_set_name(title, hud->live);
    text_add(title, ", zoom %s", format_zoom(&hud->live->camera.target).text);
    if (split->comparing && split->differing_pixels >= 0)
        text_add(title, " - %.1fx, %d pixels differ", speed_up(split), split->differing_pixels);
    if (hud->orbit->wanted && hud->orbit->known) {
        char orbit[64];
        orbit_overlay_describe(hud->orbit, orbit, sizeof orbit);
        text_add(title, " - %s", orbit);
    }
    if (hud->warps->warps.idle)
        text_add(title, " - %.0f%% idle", 100 * hud->warps->warps.idle_fraction);
    if (precision_refusal(viewport_status(split_view_front(split)).precision))
        text_add(title, " - too deep");
    if (hud->lab->is_current && hud->lab->profile.summary.seconds > 0) {
        text_add(title, " - ");
        kernel_lab_describe_time(hud->lab, title);
    }
    if (hud->reload->halted)
        text_add(title, " - the kernel failed");
    if (drawing)
        text_add(title, " - drawing");
}
