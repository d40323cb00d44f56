#include "viewer/panels/kernel_panel.h"

#include "viewer/ui/format.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_SHOWN_LINES = 2000,
    LINE_HEIGHT = 15, /* at scale 1 */
};

#define RGBA_PTX 0x7cc4ffffU
#define RGBA_HEAT 0xff6a3000U

static void show_slider(const PlanName *slider, Form *form)
{
    Box box = form_label(form, slider->name, "A slider that the file declares");
    char value[32];
    snprintf(value, sizeof value, "%.4g", slider->value.parts[0]);
    gui_label(box_cut_right(&box, 70), value, RGBA_TEXT, 1);
    double span = slider->max - slider->min;
    double fraction = (slider->value.parts[0] - slider->min) / span;
    if (!control_slider(slider->name, box, &fraction).held)
        return;
    Error error;
    form_blame(form, slider->name);
    form_conclude(
        form,
        kernel_set_input(&form_draft(form)->view, slider->name, slider->min + fraction * span, 0) ||
            REFUSE(&error, "the scene has %d parameters already", MAX_PARAMETERS),
        &error);
}

static void show_inputs(KernelLab *lab, Form *form)
{
    for (int index = 0; lab->plan && index < lab->plan->name_count; index++) {
        if (!lab->plan->names[index].is_slider)
            continue;
        show_slider(&lab->plan->names[index], form);
        form_show_error(form, lab->plan->names[index].name);
    }
    if (lab->is_animated)
        form_action(form, control_row(), ' ', lab->is_paused ? "Run" : "Pause", lab->is_paused);
}

static void show_text(Text *text, Rgba colour)
{
    if (text->length > 0)
        control_text(text->chars, colour);
    text_free(text);
}

static void show_figures(const KernelLab *lab)
{
    const ProfileSummary *summary = &lab->profile.summary;
    Text text = {0};
    kernel_lab_describe_time(lab, &text);
    show_text(&text, lab->is_current ? RGBA_ACCENT : RGBA_FAINT);
    for (const LaunchProfile *launch = summary->launches;
         launch < summary->launches + summary->launch_count; launch++) {
        text_add(&text, "%s: %s, %" PRIu64 " blocks of %u threads\n", launch->kernel,
                 format_seconds(launch->seconds).text,
                 (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2],
                 launch->block[0] * launch->block[1] * launch->block[2]);
        launch_profile_describe(launch, &text);
        show_text(&text, RGBA_TEXT);
    }
    kernel_profile_describe_doubles(&lab->profile, &text);
    show_text(&text, RGBA_WARNING);
    text_add(&text, "%s", summary->note);
    show_text(&text, RGBA_WARNING);
    if (summary->seconds > 0 && summary->launch_count == 0)
        control_text("OpenCL gives only the time. With an NVIDIA card, this also has registers, "
                     "occupancy, maps, and each line's counts and PTX.",
                     RGBA_FAINT);
}

static void show_count(Box box, double count)
{
    int thousands = count < 1e4 ? 0 : (int)fmin(log10(count) / 3, 4);
    char text[32];
    snprintf(text, sizeof text, "%.*f%.*s", thousands > 0, count / pow(1000, thousands),
             thousands > 0, &" kMGT"[thousands]);
    gui_label(box, text, RGBA_TEXT, 1);
}

static void show_counts(Box *row, const LineProfile *counts, double most_warps)
{
    Box executions = box_cut_left(row, 50), lanes = box_cut_left(row, 34);
    if (counts->warps == 0)
        return;
    gui_fill(*row, RGBA_HEAT | (Rgba)(90 * (double)counts->warps / most_warps), 0);
    show_count(executions, (double)counts->threads);
    char text[16];
    snprintf(text, sizeof text, "%.0f%%", 100 * line_live_lanes(counts));
    gui_label(lanes, text, line_live_lanes(counts) < 0.5 ? RGBA_WARNING : RGBA_DIM, 1);
}

static void show_code(Box box, PlanText code, Rgba colour)
{
    char text[200];
    snprintf(text, sizeof text, "%.*s", code.length, code.chars);
    gui_label(box, text, colour, 0);
}

static void show_line(KernelPanel *panel, Form *form, int line, PlanText code, double most_warps)
{
    const KernelProfile *profile = &panel->lab->profile;
    const LineProfile *counts = &profile->lines[line];
    Box row = gui_take(gui_size(LINE_HEIGHT));
    GuiArea area = gui_area("line", line, row);
    panel->open_line = !area.clicked ? panel->open_line : panel->open_line == line ? 0 : line;
    form_explain(form, area.hovered && counts->warps > 0,
                 "Line %d ran %" PRIu64 " times, in %" PRIu64
                 " steps of a warp, each of which had room for 32. A click shows its PTX",
                 line, counts->threads, counts->warps);
    char number[16];
    snprintf(number, sizeof number, "%d", line);
    gui_label(box_cut_left(&row, 24), number, RGBA_FAINT, 1);
    show_counts(&row, counts, most_warps);
    show_code(row, code,
              counts->makes_doubles               ? RGBA_WARNING
              : counts->warps > 0 || area.hovered ? RGBA_TEXT
                                                  : RGBA_DIM);
    const char *at = profile->ptx;
    for (int length = 0; (panel->shows_all_ptx || panel->open_line == line) &&
                         (length = kernel_profile_next_ptx(&at, line));) {
        Box below = gui_take(gui_size(LINE_HEIGHT));
        box_cut_left(&below, 170);
        show_code(below, (PlanText){at, length}, RGBA_PTX);
    }
}

static void show_source(KernelPanel *panel, Form *form)
{
    static const char *const maps[] = {"Picture", "Cycles", "SM", "Order", NULL};
    const KernelProfile *profile = &panel->lab->profile;
    panel->overlay->wanted = (ProfileMap)control_segments(maps, (int)panel->overlay->wanted);
    Box row = control_row();
    panel->shows_all_ptx ^=
        control_button("All PTX", NULL, box_cut_right(&row, 90), panel->shows_all_ptx).clicked;
    gui_label(row, "Line, executions, live lanes", RGBA_ACCENT, 0);
    uint64_t most_warps = 1;
    for (int line = 1; line < profile->line_count; line++)
        most_warps =
            profile->lines[line].warps > most_warps ? profile->lines[line].warps : most_warps;
    gui_begin_list("source", gui_rest());
    const char *rest = panel->lab->source.chars;
    PlanText code;
    for (int line = 1;
         line < int_min(profile->line_count, MAX_SHOWN_LINES) && source_next_line(&rest, &code);
         line++)
        show_line(panel, form, line, code, (double)most_warps);
    gui_end_list();
}

void kernel_panel_show(KernelPanel *panel, Form *form)
{
    show_inputs(panel->lab, form);
    if (panel->lab->serial == 0)
        control_text("The profile comes once the kernel has drawn a picture on a GPU.", RGBA_FAINT);
    show_figures(panel->lab);
    if (panel->lab->profile.lines)
        show_source(panel, form);
}
