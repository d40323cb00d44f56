#include "viewer/panels/look_panel.h"

#include "scene/presets.h"

#include <string.h>

enum {
    PAGE_LOOKS,
    PAGE_PALETTE,
    PAGE_LAYERS,
};

static void show_looks(Form *form, const char *name)
{
    Box strip = {0};
    Preset entry;
    for (int index = 0; preset_at(NAMED_LOOKS, index, &entry); index++) {
        GuiArea area = form_tile(form, control_tile_box(index, 3, 1.5F, &strip), THUMBNAIL_LOOK,
                                 entry.name, strcmp(entry.name, name) == 0);
        form_explain(form, area.hovered, "%s: %s  (C steps through them)", entry.name,
                     entry.caption);
        Error error;
        if (area.clicked)
            form_conclude(form, look_load(&form_draft(form)->look, entry.name, false, &error),
                          &error);
    }
}

static void show_swatches(Form *form)
{
    Box strip = {0};
    for (int index = 0; PALETTE_NAMES[index]; index++) {
        const char *name = PALETTE_NAMES[index];
        Box tile = control_tile_box(index, 4, 4.5F, &strip);
        GuiArea area = gui_area(name, 0, tile);
        Palette palette;
        Error none; /* a test loads them all */
        if (!area.visible || !palette_load(&palette, name, &none))
            continue;
        gradient_draw(control_tile_picture(tile), &palette);
        control_tile(tile, name, area, strcmp(form->live->shown.look.palette.name, name) == 0);
        const char *caption = palette_source(name) + sizeof "#";
        form_explain(form, area.hovered, "%.*s  (p and P step through them)",
                     (int)strcspn(caption, "\n"), caption);
        if (area.clicked) {
            form_draft(form)->look.palette = palette;
            form_commit(form);
        }
    }
}

static void show_palette(LookPanel *panel, Form *form)
{
    const Look *look = &form->live->shown.look;
    form->shows_keys = true;
    if (!look_uses_palette(look))
        control_text("This look has colours of its own. Each layer's gradient is under Layers.",
                     RGBA_WARNING);
    show_swatches(form);
    form_option(form, "density");
    form_option(form, "offset");
    form_option(form, "cycle-length");
    form_option(form, "interior");
    if (look_sources(look) & 1 << SOURCE_OUTLINE)
        form_option(form, "line-width");
    Box row = control_row();
    form_action(form, box_column(row, 0, 2), 'k', "Cycle", form->live->cycling);
    form_action(form, box_column(row, 1, 2), 'K', "Lock the ranges", look->lock.state != LOCK_OFF);
    control_heading("Edit");
    Palette palette = look->palette;
    if (gradient_editor_show(&panel->editor, form, &palette)) {
        form_draft(form)->look.palette = palette;
        form_commit(form);
    }
}

void look_panel_show(LookPanel *panel, Form *form, const char *name)
{
    static const char *const pages[] = {"Looks", "Palette", "Layers", NULL};
    panel->page = control_segments(pages, panel->page);
    gui_begin_list(pages[panel->page], gui_rest());
    if (panel->page == PAGE_LOOKS)
        show_looks(form, name);
    else if (panel->page == PAGE_PALETTE)
        show_palette(panel, form);
    else
        layer_stack_show(&panel->stack, form);
    gui_end_list();
}
