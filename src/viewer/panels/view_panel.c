#include "viewer/panels/view_panel.h"

#include "scene/presets.h"
#include "viewer/scene_line.h"

#include <string.h>

static void show_gallery(const ViewPanel *panel, Form *form)
{
    Box strip = {0};
    Preset entry;
    for (int index = 0; preset_at(GALLERY, index, &entry); index++) {
        GuiArea area = form_tile(form, control_tile_box(index, 3, 1.5F, &strip), THUMBNAIL_GALLERY,
                                 entry.name, false);
        form_explain(form, area.hovered, "%s: %s", entry.name, entry.caption);
        Error error;
        if (area.clicked && !scene_visit_gallery(form->live, entry.name, &error))
            notice_warn(panel->notice, &error);
    }
}

/* The first click on the cross asks, and the second removes. */
static bool wants_removal(ViewPanel *panel, Form *form, Box caption, int index)
{
    bool asked = panel->removing == index + 1;
    Box cross = asked ? caption : box_cut_right(&caption, 16);
    GuiArea area = gui_area("remove", index, cross);
    gui_label(cross, asked ? "Remove?" : "\u00d7",
              asked          ? RGBA_WARNING
              : area.hovered ? RGBA_TEXT
                             : RGBA_FAINT,
              1);
    form_explain(form, area.hovered, "Two clicks remove this bookmark");
    if (area.clicked || (asked && !area.hovered))
        panel->removing = asked ? 0 : index + 1;
    return asked && area.clicked;
}

static void show_bookmark(ViewPanel *panel, Form *form, Box tile, int index)
{
    Text path = {0};
    bookmarks_path(panel->bookmarks, index, &path);
    Box picture = control_tile_picture(tile);
    GuiArea area = gui_area("bookmark", index, picture);
    if (area.visible)
        form_picture(form, picture, THUMBNAIL_FILE, path.chars);
    form_explain(form, area.hovered, "%s", path.chars);
    const char *name = panel->bookmarks->files.entries[index].name;
    char date[16];
    snprintf(date, sizeof date, "%.4s-%.2s-%.2s", name, name + strnlen(name, 4),
             name + strnlen(name, 6));
    control_tile(tile, "", area, false);
    Box caption = box_cut_bottom(&tile, 19);
    gui_label(caption, panel->removing == index + 1 ? "" : date, RGBA_DIM, 0);
    Error error;
    if ((area.clicked && !scene_open_file(form->live, path.chars, NULL, &error)) ||
        (wants_removal(panel, form, caption, index) &&
         !bookmarks_remove(panel->bookmarks, index, &error)))
        notice_warn(panel->notice, &error);
    text_free(&path);
}

static void show_bookmarks(ViewPanel *panel, Form *form)
{
    control_heading("Bookmarks");
    form_action(form, control_row(), 'B', NULL, false);
    bookmarks_list(panel->bookmarks);
    int count = panel->bookmarks->files.count;
    Box strip = {0};
    for (int place = 0; place < count; place++)
        show_bookmark(panel, form, control_tile_box(place, 3, 1.6F, &strip), count - 1 - place);
}

static void show_pair(Form *form, int left, const char *left_label, int right,
                      const char *right_label)
{
    Box row = control_row();
    form_action(form, box_column(row, 0, 2), left, left_label, false);
    form_action(form, box_column(row, 1, 2), right, right_label, false);
}

static void show_position(ViewPanel *panel, Form *form, i64 limit)
{
    form->shows_keys = true;
    control_heading("Position");
    form_option(form, "center");
    form_option(form, "zoom");
    form_option(form, "rotate");
    form_option(form, "stretch");
    form_option(form, "stretch-angle");
    form_option(form, "iterations");
    if (form->live->shown.iterations == AUTOMATIC) {
        char text[32];
        snprintf(text, sizeof text, "now %lld", (long long)limit);
        gui_label(form_label(form, "", ""), text, RGBA_FAINT, 1);
    }
    show_pair(form, '+', NULL, '-', NULL);
    show_pair(form, 'A', NULL, 'r', NULL);
    control_heading("Explore");
    Box row = control_row();
    form_action(form, box_column(row, 0, 2), 'F', "Autopilot", panel->autopilot->flying);
    form_action(form, box_column(row, 1, 2), 'o', "Show orbits", false);
    if (!form->live->camera.target.julia)
        show_pair(form, 'm', "Find a minibrot", 'M', NULL);
    show_bookmarks(panel, form);
}

void view_panel_show(ViewPanel *panel, Form *form, i64 limit)
{
    static const char *const pages[] = {"This view", "Gallery", NULL};
    panel->shows_gallery = control_segments(pages, panel->shows_gallery);
    gui_begin_list(pages[panel->shows_gallery], gui_rest());
    if (panel->shows_gallery)
        show_gallery(panel, form);
    else
        show_position(panel, form, limit);
    gui_end_list();
}
