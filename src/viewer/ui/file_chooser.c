#include "viewer/ui/file_chooser.h"

#include "base/disk.h"
#include "base/memory.h"
#include "viewer/ui/controls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *title, *verb;
    const char *const *endings;
} PURPOSES[] = {
    [CHOOSE_TO_OPEN] = {"Open a scene, a gradient, a look or key scenes", "Open",
                        (const char *const[]){".json", ".png", ".kfr", ".toml", ".par", ".frm",
                                              ".xpf", ".ugr", ".ggr", ".map", ".kfp", ".look",
                                              ".timeline", NULL}},
    [CHOOSE_TO_SAVE] = {"Save as .json, .png, .jpg, .exr, .kfr or .f3.toml", "Save",
                        (const char *const[]){".json", ".png", ".jpg", ".jpeg", ".exr", ".kfr",
                                              ".toml", NULL}},
    [CHOOSE_FOLDER] = {"The folder for exports", "Choose", (const char *const[]){NULL}},
};

static void set_name(FileChooser *chooser, const char *name)
{
    text_set(&chooser->name, name);
    chooser->may_replace = false;
    chooser->error.message[0] = '\0';
}

static void enter(FileChooser *chooser, const char *path)
{
    char *whole = disk_whole_path(path);
    text_set(&chooser->folder, whole ? whole : path);
    free(whole);
    if (*disk_last_part(chooser->folder.chars))
        text_add(&chooser->folder, "/");
    chooser->shows_recent = chooser->may_replace = false;
    chooser->error.message[0] = '\0';
    folder_list(&chooser->files, chooser->folder.chars, PURPOSES[chooser->purpose].endings, true,
                &chooser->error);
}

void file_chooser_open(FileChooser *chooser, ChooserPurpose purpose)
{
    chooser->purpose = purpose;
    chooser->wants_focus = true;
    set_name(chooser, "");
    text_free(&chooser->entry);
    recent_files_load(&chooser->recent);
    enter(chooser, chooser->folder.length > 0 ? chooser->folder.chars : ".");
}

void file_chooser_destroy(FileChooser *chooser)
{
    text_free(&chooser->folder);
    text_free(&chooser->name);
    text_free(&chooser->entry);
    folder_listing_destroy(&chooser->files);
    recent_files_destroy(&chooser->recent);
}

static void enter_named(FileChooser *chooser, const char *name)
{
    Text path = {0};
    add_typed_path(&path, chooser->folder.chars, name);
    enter(chooser, path.chars);
    text_free(&path);
}

/* Each returns whether a file was clicked twice. */
static bool show_recent(FileChooser *chooser)
{
    bool confirmed = false;
    for (int index = 0; index < chooser->recent.count; index++) {
        const char *path = chooser->recent.paths[index];
        GuiArea area = control_item(disk_last_part(path), path, index, gui_take(gui_size(20)),
                                    strcmp(path, text_string(&chooser->name)) == 0);
        if (area.pressed)
            set_name(chooser, path);
        confirmed |= area.double_clicked;
    }
    if (chooser->recent.count == 0)
        control_text("The files that you open and save will be here.", RGBA_FAINT);
    return confirmed;
}

static bool show_files(FileChooser *chooser)
{
    bool confirmed = false;
    for (int index = 0; index < chooser->files.count; index++) {
        const FolderEntry *file = &chooser->files.entries[index];
        GuiArea area =
            control_item(file->name, file->is_folder ? "folder" : "", index, gui_take(gui_size(20)),
                         strcmp(file->name, text_string(&chooser->name)) == 0);
        if (area.double_clicked && file->is_folder) {
            enter_named(chooser, file->name);
            set_name(chooser, "");
            break;
        }
        if (area.pressed && !area.double_clicked)
            set_name(chooser, file->name);
        confirmed |= area.double_clicked;
    }
    return confirmed;
}

static bool has_known_ending(const FileChooser *chooser, const char *path)
{
    const char *const *ending = PURPOSES[chooser->purpose].endings;
    while (*ending && !string_ends_with(path, *ending))
        ending++;
    return *ending != NULL;
}

static bool conclude(FileChooser *chooser, Text *path)
{
    add_typed_path(path, chooser->folder.chars, text_string(&chooser->name));
    if (chooser->purpose == CHOOSE_FOLDER)
        return true;
    chooser->wants_focus = true;
    if (folder_exists(path->chars)) {
        enter(chooser, path->chars);
        text_free(&chooser->name);
        return false;
    }
    if (chooser->purpose == CHOOSE_TO_OPEN)
        return true;
    if (!has_known_ending(chooser, path->chars))
        text_add(path, ".json");
    char *folder = xstrdup(path->chars);
    folder[disk_last_part(folder) - folder] = '\0';
    bool has_folder =
        folder_exists(folder) || REFUSE(&chooser->error, "there is no folder %s", folder);
    free(folder);
    if (!has_folder)
        return false;
    if (chooser->may_replace || access(path->chars, F_OK) != 0)
        return true;
    chooser->may_replace = true;
    return REFUSE(&chooser->error, "%s exists. Replace it?", disk_last_part(path->chars));
}

static void show_place(FileChooser *chooser)
{
    Box row = control_row();
    if (chooser->purpose == CHOOSE_TO_OPEN &&
        control_button("Recent", NULL, box_cut_right(&row, 70), chooser->shows_recent).clicked)
        chooser->shows_recent = !chooser->shows_recent;
    if (control_button("\u2191", NULL, box_cut_left(&row, 25), false).clicked)
        enter_named(chooser, "..");
    const char *folder = chooser->folder.chars;
    while (folder[0] && folder[1] &&
           gui_label_width(folder) > row.width) /* its end tells the most */
        folder += 1 + strcspn(folder + 1, "/\\");
    gui_label(row, folder, RGBA_DIM, 0);
}

/* Returns whether the user has confirmed. */
static bool show_name(FileChooser *chooser, Box row)
{
    const char *name = text_string(&chooser->name);
    bool confirmed =
        control_button(chooser->may_replace ? "Replace" : PURPOSES[chooser->purpose].verb, NULL,
                       box_cut_right(&row, 80), true)
            .clicked;
    if (control_button("Cancel", NULL, box_cut_right(&row, 70), false).clicked)
        chooser->purpose = CHOOSE_NOTHING;
    if (chooser->purpose == CHOOSE_TO_OPEN &&
        (string_ends_with(name, ".par") || string_ends_with(name, ".frm") ||
         string_ends_with(name, ".ugr"))) {
        GuiEdit edit = gui_field("entry", box_cut_right(&row, 130), text_string(&chooser->entry),
                                 "entry", false);
        if (edit.text)
            text_set(&chooser->entry, edit.text);
        confirmed |= edit.entered;
    }
    GuiEdit edit = gui_field("name", row, name, "a name, or a path", chooser->wants_focus);
    chooser->wants_focus &= !edit.active;
    if (edit.text && strcmp(edit.text, name) != 0)
        set_name(chooser, edit.text);
    return confirmed || edit.entered;
}

bool file_chooser_show(FileChooser *chooser, Box window, Text *path)
{
    gui_begin_window("files", box_centred(window, gui_size(640), gui_size(460)), gui_size(14),
                     true);
    gui_label(control_row(), PURPOSES[chooser->purpose].title, RGBA_ACCENT, 0);
    show_place(chooser);
    Box list = gui_rest();
    Box name = box_cut_bottom(&list, 25);
    float error_height = gui_paragraph_height(chooser->error.message, list.width) / gui_size(1);
    gui_paragraph(box_cut_bottom(&list, fmaxf(error_height, 36)), chooser->error.message,
                  RGBA_WARNING);
    gui_fill(list, RGBA_MENU, gui_size(4));
    gui_begin_list(chooser->shows_recent ? "recent" : chooser->folder.chars, list);
    bool confirmed = chooser->shows_recent ? show_recent(chooser) : show_files(chooser);
    gui_end_list();
    confirmed |= show_name(chooser, name);
    gui_end_window();
    return confirmed && chooser->purpose != CHOOSE_NOTHING && conclude(chooser, path);
}
