#include "viewer/panels/key_scenes.h"

#include "video/frames.h"
#include "viewer/ui/controls.h"

/* The window then draws it as any other change: first as a draft. */
static void show_moment(const Timeline *timeline, Moment moment, Form *form)
{
    Error error;
    form_blame(form, "scrub");
    if (!timeline_check(timeline, &error)) {
        form_refuse(form, &error);
        return;
    }
    Scene *draft = form_draft(form);
    Frames frames;
    frames_init(&frames, timeline, draft, 1);
    frames_go_to(&frames, moment);
    scene_copy(draft, &frames.frame);
    frames_destroy(&frames);
    form_commit(form);
}

static void show_key(KeyScenes *panel, Timeline *timeline, int index, Form *form)
{
    Box row = control_row();
    Box cross = box_cut_right(&row, 25);
    Text label = {0};
    text_add(&label, "%d  zoom ", index + 1);
    decimal_print_short(&label, &timeline->keys[index].scene.view.zoom, 3);
    GuiArea area = control_item(label.chars, "", index, row, index == panel->selected);
    text_free(&label);
    form_explain(form, area.hovered, "Shows this key scene, and its move");
    if (area.clicked) {
        panel->selected = index;
        show_moment(timeline, (Moment){index, 1}, form);
    }
    area = gui_area("remove key", index, cross);
    gui_label(cross, "\u00d7", area.hovered ? RGBA_TEXT : RGBA_FAINT, 0.5F);
    form_explain(form, area.hovered, "Removes this key scene");
    if (area.clicked) {
        timeline_remove(timeline, index);
        panel->selected = int_max(int_min(panel->selected, timeline->count - 1), 0);
    }
}

/* The first key is only held, and only a Julia set has a path. */
static void show_move(KeyScene *key, bool is_first, Form *form)
{
    for (const Option *option = MOVE_OPTIONS; option->name; option++) {
        if (is_first ? !option_is_named(option, "hold")
                     : option_is_named(option, "path") && !key->scene.view.julia)
            continue;
        const char *value = form_row(form, option, &key->move);
        Error error;
        if (value && !option_parse(option, &key->move, value, &error))
            form_refuse(form, &error);
    }
}

/* One that no flight can reach is cut to. */
static void add_key(KeyScenes *panel, Timeline *timeline, Form *form)
{
    Scene scene = live_scene_target(form->live);
    Move move = move_usual();
    move.hold = 1;
    Error error;
    form_blame(form, "scrub");
    if (!timeline_add(timeline, &scene, move, &error))
        form_refuse(form, &error);
    else if (!timeline_check(timeline, &error))
        timeline->keys[timeline->count - 1].move.seconds = 0;
    panel->selected = timeline->count - 1;
}

void key_scenes_show(KeyScenes *panel, ExportQueue *queue, Form *form)
{
    Timeline *timeline = &queue->storyboard.timeline;
    control_heading("Key scenes");
    Box row = control_row();
    GuiArea area = control_button("Add this scene", NULL,
                                  timeline->count > 0 ? box_column(row, 0, 2) : row, false);
    form_explain(form, area.hovered, "With two or more, the film goes through them in turn");
    if (timeline->count > 0 &&
        control_button("Save them", NULL, box_column(row, 1, 2), false).clicked)
        storyboard_save(&queue->storyboard, queue->settings.folder);
    if (area.clicked)
        add_key(panel, timeline, form);
    if (timeline->count > 1 &&
        control_slider("scrub", form_label(form, "scrub", "Shows the film at this moment"),
                       &panel->scrubbed)
            .held)
        show_moment(timeline, timeline_moment(timeline, panel->scrubbed), form);
    form_show_error(form, "scrub");
    for (int index = 0; index < timeline->count; index++)
        show_key(panel, timeline, index, form);
    if (timeline->count > 0)
        show_move(&timeline->keys[panel->selected], panel->selected == 0, form);
}
