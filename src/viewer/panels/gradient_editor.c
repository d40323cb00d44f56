#include "viewer/panels/gradient_editor.h"

#include "base/system.h"
#include "base/util.h"
#include "scene/gradient_edits.h"
#include "scene/palette_table.h"

#include <math.h>

enum {
    HANDLE_WIDTH = 11,
};

static Rgba rgba_of(Stop stop)
{
    return (Rgba)stop.r << 24 | (Rgba)stop.g << 16 | (Rgba)stop.b << 8 | (255U - stop.transparency);
}

void gradient_draw(Box box, const Palette *gradient)
{
    Palette positioned = *gradient;
    gradient_give_positions(&positioned);
    int pieces = int_max((int)(box.width / gui_size(5)), 1);
    Rgba left = rgba_of(palette_stop_at(&positioned, 0));
    for (int piece = 0; piece < pieces; piece++) {
        Rgba right = rgba_of(palette_stop_at(&positioned, (piece + 1) * STOP_POSITIONS / pieces));
        float from = roundf(box.width * (float)piece / (float)pieces);
        float to = roundf(box.width * (float)(piece + 1) / (float)pieces);
        gui_ramp((Box){box.x + from, box.y, to - from, box.height}, left, right);
        left = right;
    }
}

static float place_of(Box bar, Stop stop)
{
    return bar.x + bar.width * (float)stop.position / STOP_POSITIONS;
}

static int nearest_stop(const Palette *gradient, Box bar, float x)
{
    int nearest = 0;
    for (int index = 1; index < gradient->stop_count; index++) {
        if (fabsf(place_of(bar, gradient->stops[index]) - x) <
            fabsf(place_of(bar, gradient->stops[nearest]) - x))
            nearest = index;
    }
    return nearest;
}

static void draw_handle(Box bar, Stop stop, bool selected)
{
    Box handle = {roundf(place_of(bar, stop) - gui_size(HANDLE_WIDTH) / 2),
                  bar.y + bar.height + gui_size(3), gui_size(HANDLE_WIDTH), gui_size(16)};
    gui_fill(handle, rgba_of(stop) | 0xff, gui_size(3));
    gui_outline(handle, selected ? RGBA_ACCENT : RGBA_FAINT, gui_size(3));
    if (selected)
        gui_line(place_of(bar, stop), bar.y, place_of(bar, stop), handle.y, RGBA_ACCENT);
}

static bool show_bar(GradientEditor *editor, Form *form, Palette *gradient)
{
    Box whole = gui_take(gui_size(52));
    GuiArea area = gui_area("gradient", 0, whole);
    form_explain(form, area.hovered, "Drag a stop, or click between two to add one");
    Box bar = box_inset(whole, 6, 0);
    box_cut_bottom(&bar, 15);
    bool changed = false;
    if (area.pressed) {
        editor->selected = nearest_stop(gradient, bar, area.x);
        editor->grip = area.x - place_of(bar, gradient->stops[editor->selected]);
        editor->dragging = false;
    }
    bool adds = area.pressed && fabsf(editor->grip) > gui_size(HANDLE_WIDTH) * 0.7F;
    editor->grip = adds ? 0 : editor->grip;
    float x = area.x - editor->grip;
    int position =
        (int)lround(clamp((x - bar.x) / bar.width, 0, 1) * 1000) * (STOP_POSITIONS / 1000);
    if (adds) {
        editor->selected = gradient_insert(gradient, palette_stop_at(gradient, position));
        changed = true;
    }
    editor->dragging |=
        area.held && fabsf(x - place_of(bar, gradient->stops[editor->selected])) >= 1;
    if (area.held && editor->dragging) {
        editor->selected = gradient_move(gradient, editor->selected, position);
        changed = true;
    }
    gradient_draw(bar, gradient);
    /* A handle for each of a thousand stops would pass ImGui's limit on vertices. */
    float drawn_at = -INFINITY;
    for (int index = 0; index < gradient->stop_count; index++) {
        if (place_of(bar, gradient->stops[index]) - drawn_at < gui_size(2))
            continue;
        drawn_at = place_of(bar, gradient->stops[index]);
        draw_handle(bar, gradient->stops[index], false);
    }
    draw_handle(bar, gradient->stops[editor->selected], true);
    return changed;
}

static bool button(Form *form, Box row, int index, const char *label, bool lit, const char *help)
{
    GuiArea area = control_button(label, NULL, box_column(row, index, 4), lit);
    form_explain(form, area.hovered, "%s", help);
    return area.clicked;
}

static bool show_buttons(GradientEditor *editor, Form *form, Palette *gradient)
{
    Box row = control_row();
    const Palette before = *gradient;
    if (button(form, row, 0, "Reverse", false, "Turns the gradient round"))
        gradient_reverse(gradient);
    if (button(form, row, 1, "Randomise", false, "Makes a new gradient"))
        gradient_randomise(gradient, (uint64_t)(clock_now() * 1e6));
    if (button(form, row, 2, "Linear", gradient->linear,
               "Joins the stops by straight lines, and not by a spline"))
        gradient->linear = !gradient->linear;
    if (button(form, row, 3, "Remove", false,
               "Removes the selected stop, if there are more than two") &&
        gradient->stop_count > 2)
        gradient_remove(gradient, editor->selected);
    return !palette_equal(&before, gradient);
}

static bool show_colour(Form *form, Stop *stop)
{
    bool changed = form_colour_picker(form, stop, true);
    char text[12];
    snprintf(text, sizeof text, "#%08x", (unsigned)rgba_of(*stop));
    text[stop->transparency ? 9 : 7] = '\0';
    const char *typed = form_field(
        form, "stop", form_label(form, "stop", "The selected stop's colour"), text, "#rrggbb");
    Stop colour;
    Error error;
    if (typed && (palette_read_colour(&colour, typed) ||
                  REFUSE(&error, "write #rrggbb, or #rrggbbaa with an opacity"))) {
        colour.position = stop->position;
        *stop = colour;
        changed = true;
    } else if (typed) {
        form_refuse(form, &error);
    }
    form_show_error(form, "stop");
    return changed;
}

bool gradient_editor_show(GradientEditor *editor, Form *form, Palette *gradient)
{
    editor->selected = int_min(editor->selected, gradient->stop_count - 1);
    if (gradient->stop_count == 1)
        return show_colour(form, gradient->stops);
    gradient_give_positions(gradient);
    gradient->name[0] = '\0';
    bool changed = show_bar(editor, form, gradient);
    changed |= show_buttons(editor, form, gradient);
    editor->selected = int_min(editor->selected, gradient->stop_count - 1);
    return show_colour(form, &gradient->stops[editor->selected]) || changed;
}
