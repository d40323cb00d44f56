#include "viewer/input.h"

#include "viewer/keyboard.h"

enum {
    WHEEL_UP = 3, /* as buttons, which is how some servers report the wheel */
    WHEEL_DOWN = 4,
};

static void run(App *app, const Action *action)
{
    if (action && action->run)
        action->run(app);
    else if (action)
        action->run_with(app, action->argument);
}

/* From the menu, what acts on the point under the pointer means the one where that was opened. */
static void conclude_event(App *app, bool menu_was_open)
{
    const Action *chosen = app->ui.form.chosen;
    app->ui.form.chosen = NULL;
    int x = app->pointer.x;
    int y = app->pointer.y;
    if (chosen && menu_was_open)
        gestures_move(&app->gestures, app->ui.menu.x, app->ui.menu.y);
    run(app, chosen);
    app_lay_out(app);
    gestures_move(&app->gestures, x, y);
    interface_move(&app->ui, x, y);
    interface_settle(&app->ui);
}

void input_move(App *app, int x, int y)
{
    bool over_button = box_holds(app->hud.button, x, y);
    app->dirty |= over_button != app->hud.over_button;
    app->hud.over_button = over_button;
    bool shown = interface_move(&app->ui, x, y);
    if (gestures_move(&app->gestures, x, y))
        app->dirty |= shown || app->pointer.drag != DRAG_NONE;
}

void input_key(App *app, int key, int modifiers)
{
    bool menu_was_open = app->ui.menu.open;
    if (!interface_key(&app->ui, key, modifiers))
        run(app, action_find(app->ui.form.actions, key));
    conclude_event(app, menu_was_open);
}

void input_wheel(App *app, int notches)
{
    if (!interface_wheel(&app->ui, notches))
        gestures_wheel(&app->gestures, notches);
}

static void left_button(App *app, bool pressed, int modifiers)
{
    if (interface_button(&app->ui, pressed, modifiers))
        return;
    if (!pressed)
        gestures_release(&app->gestures);
    else if (box_holds(app->hud.button, app->pointer.x, app->pointer.y))
        app->ui.form.chosen = action_find(app->ui.form.actions, KEY_TAB);
    else
        gestures_press(&app->gestures, modifiers);
}

void input_button(App *app, int button, bool pressed, int modifiers)
{
    Interface *ui = &app->ui;
    bool menu_was_open = ui->menu.open;
    if (button == GLUT_LEFT_BUTTON) {
        left_button(app, pressed, modifiers);
    } else if (button == GLUT_RIGHT_BUTTON && pressed) {
        app->pointer.drag = DRAG_NONE;
        interface_close_dialog(ui);
        if (!menu_was_open && app->pointer.inside)
            menu_open(&ui->menu, ui->form.actions, app->live.camera.target.julia, app->pointer.x,
                      app->pointer.y);
    } else if ((button == WHEEL_UP || button == WHEEL_DOWN) && pressed) {
        input_wheel(app, button == WHEEL_UP ? 1 : -1);
    }
    conclude_event(app, menu_was_open);
}
