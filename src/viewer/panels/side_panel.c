#include "viewer/panels/side_panel.h"

#include "viewer/keyboard.h"

static void show_tool_bar(Form *form)
{
    Box row = control_row();
    form_action(form, box_cut_right(&row, 25), KEY_TAB, "\u00d7", false);
    form_action(form, box_cut_left(&row, 54), CONTROL('o'), "Open", false);
    form_action(form, box_cut_left(&row, 70), 'S', "Save as", false);
    form_action(form, box_cut_left(&row, 52), 'z', "Undo", false);
    form_action(form, box_cut_left(&row, 52), 'y', "Redo", false);
    form_action(form, row, '/', "Search", false);
}

static void show_tab(SidePanel *panel, Form *form)
{
    switch (panel->tab) {
    case TAB_FRACTAL:
        fractal_panel_show(&panel->fractal, form);
        break;
    case TAB_VIEW:
        view_panel_show(&panel->view, form,
                        viewport_status(split_view_front(panel->device.devices->split)).limit);
        break;
    case TAB_LOOK:
        look_panel_show(&panel->look, form, live_scene_look_name(form->live));
        break;
    case TAB_EXPORT:
        export_panel_show(&panel->export, form);
        break;
    case TAB_DEVICE:
        device_panel_show(&panel->device, form, panel->own_seconds);
        break;
    case TAB_KERNEL:
        kernel_panel_show(&panel->kernel, form);
    }
}

/* The help has a place of its own, so that nothing covers the controls. */
void side_panel_show(SidePanel *panel, Form *form, Box box)
{
    const char *const tabs[] = {
        "Fractal", "View", "Look", "Export", "Device", panel->has_kernel ? "Kernel" : NULL, NULL};
    const float padding = gui_size(12);
    Box footer = box_cut_bottom(&box, 62);
    box.height = footer.y - box.y;
    gui_begin_window("panel", box, padding, false);
    show_tool_bar(form);
    PanelTab tab = (PanelTab)control_tabs(tabs, gui_take(gui_size(32)), (int)panel->tab);
    if (tab != panel->tab)
        form_forget(form);
    panel->tab = tab;
    gui_take(0);
    show_tab(panel, form);
    gui_end_window();

    gui_begin_window("footer", footer, 0, false);
    gui_fill((Box){footer.x, footer.y, footer.width, 1}, RGBA_RAISED, 0);
    bool helps = form->help.length > 0;
    gui_paragraph(box_inset(footer, 12, 6),
                  helps ? form->help.chars : "Point at anything to read what it does.",
                  helps ? RGBA_DIM : RGBA_FAINT);
    gui_end_window();
}
