#include "viewer/panels/fractal_panel.h"

#include "base/util.h"
#include "deep/start.h"
#include "scene/parse.h"
#include "scene/scene_args.h"
#include "viewer/scene_line.h"

#include <math.h>
#include <string.h>

enum {
    MAX_NAMED = 64,
    PAD_HEIGHT = 150,
};

static const char QUADRATIC[] = "z^2+c";

static void show_named(Form *form)
{
    const Formula *current = &form->live->camera.target.formula;
    NamedFormula named = {.name = "z^2+c", .caption = "The Mandelbrot set", .expression = "z^2+c"};
    Box strip = {0};
    int index = 0;
    do {
        GuiArea area = form_tile(form, control_tile_box(index, 3, 1.5F, &strip), THUMBNAIL_FORMULA,
                                 named.name, strcmp(current->text, named.name) == 0);
        form_explain(form, area.hovered, "%s: %s", named.name, named.caption);
        Error error;
        if (area.clicked)
            form_conclude(form, scene_open_formula(form_draft(form), named.name, &error), &error);
    } while (named_formula_at(formula_list(), index++, &named));
}

/* The formula, with `text` in place of the step that begins at `step`. An empty text removes it. */
static void replace_step(Form *form, const char *steps, const char *step, const char *text)
{
    const char *after = step + strcspn(step, ";");
    int before = (int)(step - steps);
    Text formula = {0};
    if (*text)
        text_add(&formula, "%.*s%s%s", before, steps, text, after);
    else if (*after)
        text_add(&formula, "%.*s%s", before, steps, after + 1);
    else
        text_add(&formula, "%.*s", int_max(before - 1, 0), steps);
    Error error;
    form_conclude(form, scene_retype_formula(form_draft(form), text_string(&formula), &error),
                  &error);
    text_free(&formula);
}

static void show_step_adder(Form *form, const char *steps)
{
    static NamedFormula named[MAX_NAMED];
    static const char *names[MAX_NAMED + 2] = {QUADRATIC};
    for (int index = 0; !names[index + 1] && index < MAX_NAMED &&
                        named_formula_at(formula_list(), index, &named[index]);
         index++)
        names[index + 1] = named[index].name;
    Box box = form_label(form, "hybrid", "A hybrid takes its formulas in turn, one at each step");
    int chosen = control_choice("hybrid", box, "Add a step", names);
    if (chosen >= 0) {
        Text formula = {0};
        text_add(&formula, "%s;%s", steps, chosen == 0 ? QUADRATIC : named[chosen - 1].expression);
        form_blame(form, "hybrid");
        Error error;
        form_conclude(form, scene_retype_formula(form_draft(form), formula.chars, &error), &error);
        text_free(&formula);
    }
    form_show_error(form, "hybrid");
}

static void show_formula(Form *form)
{
    const Formula formula = form->live->camera.target.formula;
    NamedFormula named;
    const char *steps = formula_expression(&formula, &named);
    control_heading(named.name[0] ? named.name : "Formula");
    bool is_hybrid = strchr(steps, ';');
    int number = 0;
    for (const char *step = steps; step; step = strchr(step, ';') ? strchr(step, ';') + 1 : NULL) {
        char id[24];
        snprintf(id, sizeof id, "step %d", ++number);
        char text[MAX_FORMULA_BYTES + 1];
        snprintf(text, sizeof text, "%.*s", (int)strcspn(step, ";"), step);
        Box row = control_row();
        if (is_hybrid) {
            Box cross = box_cut_right(&row, 25);
            GuiArea area = gui_area(id, 1, cross);
            gui_label(cross, "\u00d7", area.hovered ? RGBA_TEXT : RGBA_FAINT, 0.5F);
            form_explain(form, area.hovered, "Removes this step");
            if (area.clicked) {
                form_blame(form, id);
                replace_step(form, steps, step, "");
            }
        }
        const char *typed = form_field(form, id, row, text, "such as z^3+a*z+c");
        form_explain(form, form->over_field,
                     "The next z, in z and c. Any other name is a parameter, and gets a pad");
        if (typed)
            replace_step(form, steps, step, typed);
        form_show_error(form, id);
    }
    show_step_adder(form, steps);
}

static Offset offset_of_point(const Point *point)
{
    return (Offset){decimal_to_double(&point->re), decimal_to_double(&point->im)};
}

/* The pad shows the plane round `middle`, `span` high. Adds the new value to `result`. */
static void drag_pad(FractalPanel *panel, GuiArea area, Box pad, Offset value, Offset middle,
                     double span, Text *result)
{
    const double fine_gearing = 0.05;
    double spacing = span / pad.height;
    Offset pointer = {middle.x + (area.x - pad.x - pad.width / 2) * spacing,
                      middle.y - (area.y - pad.y - pad.height / 2) * spacing};
    if (area.pressed) {
        panel->held = value;
        panel->pointer = pointer;
    }
    if (area.held && area.fine)
        panel->held = (Offset){panel->held.x + (pointer.x - panel->pointer.x) * fine_gearing,
                               panel->held.y + (pointer.y - panel->pointer.y) * fine_gearing};
    else if (area.held)
        panel->held = pointer;
    if (area.held) {
        panel->pointer = pointer;
        text_add_rounded(result, panel->held.x, area.fine ? 6 : 3);
        text_add(result, ",");
        text_add_rounded(result, panel->held.y, area.fine ? 6 : 3);
    }
    control_marker(
        pad.x + (float)clamp(pad.width / 2 + (value.x - middle.x) / spacing, 0, pad.width),
        pad.y + (float)clamp(pad.height / 2 - (value.y - middle.y) / spacing, 0, pad.height));
}

/* The parameter plane lies under c, as a map of where the Julia sets are. */
static void draw_plane(Form *form, Box pad, Offset *middle, double *span)
{
    Scene plane;
    scene_init(&plane);
    view_copy_formula(&plane.view, &form->live->camera.target);
    plane.view.julia = false;
    view_go_home(&plane.view);
    plane.escape_radius = form->live->shown.escape_radius;
    plane.iterations = 200;
    plane.width = (int)fmaxf(pad.width, 1);
    plane.height = (int)pad.height;
    *middle = offset_of_point(&plane.view.center);
    *span = 4 / decimal_to_double(&plane.view.zoom);
    Text line = {0};
    scene_args_print(&line, &plane);
    form_picture(form, pad, THUMBNAIL_OPTIONS, line.chars);
    text_free(&line);
    scene_destroy(&plane);
}

static void draw_grid(Box pad, double span)
{
    gui_fill(pad, RGBA_CONTROL, gui_size(4));
    float unit = (float)(pad.height / span);
    for (int line = -(int)(pad.width / 2 / unit); (float)line * unit < pad.width / 2; line++) {
        Rgba colour = line == 0 ? RGBA_FAINT : RGBA_RAISED;
        float away = (float)line * unit;
        gui_fill((Box){roundf(pad.x + pad.width / 2 + away), pad.y, 1, pad.height}, colour, 0);
        if (fabsf(away) < pad.height / 2)
            gui_fill((Box){pad.x, roundf(pad.y + pad.height / 2 + away), pad.width, 1}, colour, 0);
    }
}

static void set_constant(Form *form, const char *name, const char *text)
{
    View *view = &form_draft(form)->view;
    Point value;
    point_init(&value);
    Error error;
    bool ok = parse_point(&value, text, &error);
    if (strcmp(name, "c") == 0)
        point_copy(&view->c, &value);
    else
        view_set_parameter(view, name, &value);
    point_destroy(&value);
    form_conclude(form, ok && dynamics_check(view, &error), &error);
}

static void show_constant(FractalPanel *panel, Form *form, const char *name, const Point *value)
{
    const size_t max_limbs = 1000; /* more would be slow to print */
    bool is_c = strcmp(name, "c") == 0;
    char id[32];
    snprintf(id, sizeof id, "constant %s", name);
    Text text = {0};
    if (mpz_size(value->re.digits) + mpz_size(value->im.digits) > max_limbs)
        text_add(&text, "(Ctrl+C copies it)");
    else
        point_print(&text, value);
    Offset now = offset_of_point(value);
    const char *typed = form_field(
        form, id,
        form_label(form, name, is_c ? "The Julia constant" : "A parameter of the formula"),
        text.chars, "RE,IM");
    text_free(&text);
    if (typed)
        set_constant(form, name, typed);
    form_show_error(form, id);

    Box pad = gui_take(gui_size(is_c ? PAD_HEIGHT : PAD_HEIGHT * 0.7F));
    GuiArea area = gui_area(id, 2, pad);
    form_explain(form, area.hovered || area.held, "Drag to move %s. With Shift it moves finely",
                 name);
    Offset middle = {0, 0};
    double span = 2.4;
    if (is_c && area.visible)
        draw_plane(form, pad, &middle, &span);
    else
        draw_grid(pad, span);
    drag_pad(panel, area, pad, now, middle, span, &text);
    if (text.length > 0) {
        form_blame(form, id);
        set_constant(form, name, text.chars);
    }
    text_free(&text);
}

static void show_constants(FractalPanel *panel, Form *form)
{
    const View *view = &form->live->camera.target;
    ParameterList list = dynamics_parameters(view);
    Point preset;
    point_init(&preset);
    for (int index = 0; index < list.count; index++) {
        const Point *value = view_parameter(view, list.names[index]);
        Error none;
        parse_point(&preset, list.defaults[index], &none);
        show_constant(panel, form, list.names[index], value ? value : &preset);
    }
    point_destroy(&preset);
    if (view->julia)
        show_constant(panel, form, "c", &view->c);
}

void fractal_panel_show(FractalPanel *panel, Form *form)
{
    static const char *const pages[] = {"Named formulas", "This formula", NULL};
    panel->shows_own = control_segments(pages, panel->shows_own);
    gui_begin_list(pages[panel->shows_own], gui_rest());
    if (!panel->shows_own) {
        show_named(form);
    } else {
        bool julia = form->live->camera.target.julia;
        show_formula(form);
        control_heading(julia ? "Julia set" : "Parameter plane");
        Box row = control_row();
        form_action(form, box_column(row, 0, 2), 'j', julia ? "Parameter plane" : "Julia set",
                    false);
        if (julia)
            form_action(form, box_column(row, 1, 2), ' ', NULL, form->live->animating);
        show_constants(panel, form);
        control_heading("Orbits");
        if (!julia)
            form_option(form, "start");
        form_option(form, "escape-radius");
        form_option(form, "tolerance");
    }
    gui_end_list();
}
