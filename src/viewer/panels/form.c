#include "viewer/panels/form.h"

#include "base/ascii.h"
#include "base/util.h"
#include "deep/start.h"
#include "scene/option_help.h"
#include "scene/option_types.h"
#include "scene/options.h"
#include "scene/parse.h"
#include "scene/scene_diff.h"

#include <math.h>
#include <string.h>

enum {
    LABEL_WIDTH = 104,
    KEY_WIDTH = 24,
    VALUE_WIDTH = 74,
};

static ControlId id_of(const char *text)
{
    ControlId id;
    snprintf(id.text, sizeof id.text, "%s", text);
    return id;
}

static bool is(const ControlId *id, const char *text)
{
    return strcmp(id->text, text) == 0;
}

void form_init(Form *form, LiveScene *live, Thumbnails *thumbnails, const Action *actions)
{
    *form = (Form){live, thumbnails, actions, .chosen = NULL};
    scene_init(&form->draft);
}

void form_destroy(Form *form)
{
    scene_destroy(&form->draft);
    text_free(&form->help);
    text_free(&form->typed);
    text_free(&form->result);
}

void form_begin_frame(Form *form)
{
    text_free(&form->help);
    form->wants_unicode = form->shows_keys = false;
}

void form_forget(Form *form)
{
    form->typing = form->refused = id_of("");
    form->wants_focus = false;
}

Scene *form_draft(Form *form)
{
    Scene target = live_scene_target(form->live);
    scene_copy(&form->draft, &target);
    return &form->draft;
}

void form_commit(Form *form)
{
    Scene target = live_scene_target(form->live);
    if (!scene_diff(&form->draft, &target) && !form->draft.view.wants_auto_stretch)
        return;
    if (!form->step_begun)
        live_scene_edit(form->live);
    form->step_begun = true;
    live_scene_adjust(form->live, &form->draft);
}

void form_refuse(Form *form, const Error *error)
{
    form->refused = form->last;
    form->error = *error;
    if (!form->result_was_typed)
        return;
    form->typing = form->last;
    form->wants_focus = form->result_was_entered; /* or the correction would act as keys */
    text_set(&form->typed, text_string(&form->result));
}

void form_conclude(Form *form, bool ok, const Error *error)
{
    if (ok)
        form_commit(form);
    else
        form_refuse(form, error);
}

void form_blame(Form *form, const char *id)
{
    form->last = id_of(id);
    form->result_was_typed = false;
    form_forget(form);
}

static const char *give(Form *form, const char *id, const char *text)
{
    form_blame(form, id);
    text_set(&form->result, text);
    return text_string(&form->result);
}

void form_explain(Form *form, bool hovered, const char *format, ...)
{
    if (!hovered || form->help.length > 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    text_add_va(&form->help, format, arguments);
    va_end(arguments);
}

Box form_label(Form *form, const char *label, const char *help)
{
    Box row = control_row();
    Box name = box_cut_left(&row, LABEL_WIDTH);
    form_explain(form, gui_area(label, -1, name).hovered, "%s", help);
    gui_label(name, label, RGBA_DIM, 0);
    if (form->shows_keys)
        box_cut_right(&row, KEY_WIDTH);
    return row;
}

static const char *edit_field(Form *form, const char *id, Box box, const char *value,
                              const char *hint, bool *active)
{
    GuiEdit edit = gui_field(id, box, is(&form->typing, id) ? text_string(&form->typed) : value,
                             hint, form->wants_focus && is(&form->refused, id));
    form->wants_focus &= !edit.active;
    *active |= edit.active;
    form->over_field = edit.hovered || edit.active;
    if (edit.text) {
        form->typing = id_of(id);
        text_set(&form->typed, edit.text);
    }
    if (is(&form->refused, id))
        gui_outline(box, RGBA_WARNING, gui_size(4));
    if (!edit.finished || !is(&form->typing, id))
        return NULL;
    const char *result = give(form, id, text_string(&form->typed));
    form->result_was_typed = true;
    form->result_was_entered = edit.entered;
    return strcmp(result, value) == 0 ? NULL : result;
}

const char *form_field(Form *form, const char *id, Box box, const char *value, const char *hint)
{
    return edit_field(form, id, box, value, hint, &(bool){false});
}

const char *form_name_field(Form *form, const char *id, Box box, const char *value,
                            const char *hint)
{
    return edit_field(form, id, box, value, hint, &form->wants_unicode);
}

bool form_has_refused(const Form *form, const char *id)
{
    return is(&form->refused, id);
}

void form_show_error(Form *form, const char *id)
{
    if (form_has_refused(form, id))
        control_text(form->error.message, RGBA_WARNING);
}

static const char *slide(Form *form, const Option *option, Box box, const char *value,
                         bool *hovered)
{
    bool by_log = option->scale == SCALE_LOG;
    double low = by_log ? log(option->slider[0]) : option->slider[0];
    double high = by_log ? log(option->slider[1]) : option->slider[1];
    const char *end = value;
    double number = ascii_strtod(value, &end);
    double fraction = end == value ? NAN : ((by_log ? log(number) : number) - low) / (high - low);
    GuiArea area = control_slider(option->name, box, &fraction);
    *hovered |= area.hovered || area.held;
    if (!area.held)
        return NULL;
    number = low + fraction * (high - low);
    double grain = pow(10, floor(log10(by_log ? exp(number) : high - low)) - 2);
    if (option->type == &OPTION_INTEGER || option->type == &OPTION_COUNT_OR_AUTO)
        grain = fmax(grain, 1);
    Text text = {0};
    text_add_rounded(
        &text,
        clamp(round((by_log ? exp(number) : number) / grain) * grain, option->min, option->max) +
            0.0,
        9);
    const char *result = give(form, option->name, text.chars);
    text_free(&text);
    return result;
}

bool form_colour_picker(Form *form, Stop *colour, bool with_opacity)
{
    unsigned char levels[] = {colour->r, colour->g, colour->b, 255 - colour->transparency};
    for (int channel = 0; channel < LENGTH(levels); channel++) {
        if (lroundf(form->levels[channel] * 255) != levels[channel])
            form->levels[channel] = (float)levels[channel] / 255;
    }
    if (!gui_colour_picker("colour", form->levels, with_opacity))
        return false;
    for (int channel = 0; channel < LENGTH(levels); channel++)
        levels[channel] = (unsigned char)lroundf(form->levels[channel] * 255);
    *colour = (Stop){levels[0], levels[1], levels[2], 255 - levels[3], colour->position};
    return true;
}

/* A swatch, which opens a picker under its row. */
static const char *pick_colour(Form *form, const char *id, Box box, const char *value)
{
    Stop colour = {0};
    palette_read_colour(&colour, value);
    GuiArea area = gui_area(id, 1, box);
    gui_fill(box, (Rgba)colour.r << 24 | (Rgba)colour.g << 16 | (Rgba)colour.b << 8 | 0xff,
             gui_size(4));
    gui_outline(box,
                is(&form->picking, id) ? RGBA_ACCENT
                : area.hovered         ? RGBA_TEXT
                                       : RGBA_RAISED,
                gui_size(4));
    form_explain(form, area.hovered, "Opens and closes a colour picker");
    if (area.clicked)
        form->picking = id_of(is(&form->picking, id) ? "" : id);
    if (!is(&form->picking, id) || !form_colour_picker(form, &colour, false))
        return NULL;
    char text[8];
    snprintf(text, sizeof text, "#%02x%02x%02x", colour.r, colour.g, colour.b);
    return give(form, id, text);
}

/* The field beside a slider is narrow. */
static void add_to_fit(Text *text, const char *value, bool is_narrow)
{
    const size_t columns = 7;
    Decimal number;
    decimal_init(&number);
    Error no_number;
    if (is_narrow && strlen(value) > columns && parse_decimal(&number, value, &no_number))
        decimal_print_short(text, &number, 3);
    else
        text_add(text, "%s", value);
    decimal_destroy(&number);
}

static const char *edit_value(Form *form, const Option *option, Box box, const char *value,
                              bool *hovered)
{
    const char *result = NULL;
    Box field = box;
    if (option->slider[1] > option->slider[0]) {
        field = box_cut_right(&box, VALUE_WIDTH);
        result = slide(form, option, box, value, hovered);
    } else if (option->type->takes_colour) {
        result = pick_colour(form, option->name, box_cut_right(&field, 25), value);
    }
    if (!option->choices) {
        Text shown = {0};
        add_to_fit(&shown, value, option->slider[1] > option->slider[0]);
        const char *typed = form_field(form, option->name, field, text_string(&shown), "");
        text_free(&shown);
        *hovered |= form->over_field;
        return typed ? typed : result;
    }
    int chosen = control_choice(option->name, field, value, option->choices);
    return chosen >= 0 ? give(form, option->name, option->choices[chosen]) : result;
}

static void add_keys(Text *keys, const Action *actions, const char *option)
{
    for (const Action *action = actions; action->label; action++) {
        if (action->option && strcmp(action->option, option) == 0)
            text_add(keys, "%s%s", keys->length > 0 ? " " : "", action->key_names);
    }
}

static const char *row_with_value(Form *form, const Option *option, const char *value,
                                  const char *keys)
{
    ControlId label = id_of(strcmp(option->name, "center") == 0 ? "centre" : option->name);
    for (char *dash = label.text; (dash = strchr(dash, '-'));)
        *dash = ' ';
    Box row = control_row();
    Box name = box_cut_left(&row, LABEL_WIDTH);
    if (form->shows_keys)
        gui_label(box_cut_right(&row, KEY_WIDTH), keys, RGBA_FAINT, 1);
    const char *initial = option->viewer_initial ? option->viewer_initial : option->initial;
    bool changed = initial && strcmp(value, initial) != 0;
    GuiArea area = gui_area(option->name, -1, name);
    gui_label(name, label.text, changed ? RGBA_TEXT : RGBA_DIM, 0);
    bool hovered = area.hovered;
    const char *result = edit_value(form, option, row, value, &hovered);
    if (hovered && form->help.length == 0) {
        option_add_help(&form->help, option);
        if (changed)
            text_add(&form->help, ". A click on its name makes it %s", initial);
    }
    form_show_error(form, option->name);
    return area.clicked && changed ? give(form, option->name, initial) : result;
}

const char *form_row(Form *form, const Option *option, const void *owner)
{
    Text value = {0};
    if (!option_print(option, owner, &value) && option->type->keyword)
        text_add(&value, "%s", option->type->keyword);
    const char *result = row_with_value(form, option, text_string(&value), "");
    text_free(&value);
    return result;
}

/* To print a million digits would take longer than a frame. */
static bool is_too_long(const Option *option, const View *view)
{
    const double max_depth = 40000;
    return strcmp(option->name, "center") == 0 && view_depth(view) > max_depth;
}

void form_option(Form *form, const char *name)
{
    const Option *option = option_find(SCENE_OPTIONS, name);
    Scene target = live_scene_target(form->live);
    Text value = {0};
    Text keys = {0};
    if (is_too_long(option, &target.view))
        text_add(&value, "(Ctrl+C copies it)");
    else
        option_print(option, &target, &value);
    add_keys(&keys, form->actions, name);
    const char *result = row_with_value(form, option, text_string(&value), text_string(&keys));
    text_free(&keys);
    text_free(&value);
    if (!result)
        return;
    Scene *draft = form_draft(form);
    Error error;
    form_conclude(form,
                  option_parse(option, draft, result, &error) &&
                      (option->invalidates != CHANGE_SET || dynamics_check(&draft->view, &error)),
                  &error);
}

void form_action(Form *form, Box box, int key, const char *label, bool lit)
{
    const Action *action = action_find(form->actions, key);
    GuiArea area = control_button(label ? label : action->label, action->key_names, box, lit);
    form_explain(form, area.hovered, "%s  (%s)", action->label, action->key_names);
    if (area.clicked)
        form->chosen = action;
}

void form_picture(Form *form, Box box, ThumbnailKind kind, const char *text)
{
    GLuint texture = thumbnails_get(form->thumbnails, kind, text, box);
    if (texture)
        gui_image(box, texture);
    else
        gui_fill(box, RGBA_CONTROL, gui_size(4));
}

GuiArea form_tile(Form *form, Box tile, ThumbnailKind kind, const char *name, bool current)
{
    GuiArea area = gui_area(name, (int)kind, tile);
    if (area.visible) {
        form_picture(form, control_tile_picture(tile), kind, name);
        static const char long_word[] = "perpendicular-";
        char caption[40];
        bool is_long = ascii_case_starts_with(name, long_word);
        snprintf(caption, sizeof caption, "%s%s", is_long ? "perp. " : "",
                 name + (is_long ? strlen(long_word) : 0));
        control_tile(tile, caption, area, current);
    }
    return area;
}
