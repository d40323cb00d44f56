#include "viewer/ui/menu.h"

#include "base/util.h"
#include "viewer/keyboard.h"
#include "viewer/ui/controls.h"

#include <math.h>
#include <stddef.h>

/* One with no label is left out. */
static const struct {
    int key;
    bool starts_group;
    const char *in_julia_set, *in_parameter_plane;
} ITEMS[] = {
    {'H', false, "Centre here", "Centre here"},
    {'j', false, "Parameter plane", "Julia set here"},
    {'m', false, NULL, "Minibrot here"},
    {'F', false, "Autopilot", "Autopilot"},
    {CONTROL('o'), true, "Open\u2026", "Open\u2026"},
    {'S', false, "Save as\u2026", "Save as\u2026"},
    {'B', false, "Bookmark", "Bookmark"},
    {KEY_TAB, true, "Panels", "Panels"},
    {'/', false, "Search", "Search"},
    {'h', false, "Help", "Help"},
};
_Static_assert(LENGTH(ITEMS) <= MAX_MENU_ITEMS, "raise MAX_MENU_ITEMS");

void menu_open(Menu *menu, const Action *actions, bool julia, int x, int y)
{
    *menu = (Menu){true, x, y, .chosen = -1};
    for (int index = 0; index < LENGTH(ITEMS); index++) {
        menu->items[menu->count].action = action_find(actions, ITEMS[index].key);
        menu->items[menu->count].label =
            julia ? ITEMS[index].in_julia_set : ITEMS[index].in_parameter_plane;
        menu->items[menu->count].starts_group = ITEMS[index].starts_group;
        menu->count += menu->items[menu->count].label != NULL;
    }
}

void menu_step(Menu *menu, int direction)
{
    menu->chosen = menu->chosen < 0 && direction < 0
                       ? menu->count - 1
                       : (menu->chosen + direction + menu->count) % menu->count;
}

const Action *menu_confirm(Menu *menu)
{
    menu->open = false;
    return menu->chosen < 0 ? NULL : menu->items[menu->chosen].action;
}

const Action *menu_show(Menu *menu, Box window)
{
    float padding = gui_size(6);
    float pitch = gui_size(25);
    float gap = gui_size(9);
    Box box = {0, 0, gui_size(210), 2 * padding};
    for (int index = 0; index < menu->count; index++)
        box.height += pitch + (menu->items[index].starts_group ? gap : 0);
    box.x = fmaxf(fminf((float)menu->x, window.width - box.width), 0);
    box.y = fmaxf(fminf((float)menu->y, window.height - box.height), 0);
    gui_begin_window("menu", box, padding, true);
    Box row = gui_take(box.height - 2 * padding);
    row.height = pitch;
    bool clicked = false;
    for (int index = 0; index < menu->count; index++) {
        if (menu->items[index].starts_group) {
            gui_fill((Box){row.x, row.y + roundf(gap / 2), row.width, 1}, RGBA_RAISED, 0);
            row.y += gap;
        }
        if (control_item(menu->items[index].label, menu->items[index].action->key_names, index, row,
                         index == menu->chosen)
                .clicked) {
            menu->chosen = index;
            clicked = true;
        }
        row.y += pitch;
    }
    gui_end_window();
    return clicked ? menu_confirm(menu) : NULL;
}
