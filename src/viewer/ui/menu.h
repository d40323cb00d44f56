/* The right-click menu: what can be done with the point, and the ways to all else. Zero is closed.
 */
#ifndef VIEWER_UI_MENU_H
#define VIEWER_UI_MENU_H

#include "viewer/action.h"
#include "viewer/ui/box.h"

enum {
    MAX_MENU_ITEMS = 12,
};

typedef struct {
    bool open;
    int x, y; /* where it was opened */
    struct {
        const Action *action;
        const char *label;
        bool starts_group;
    } items[MAX_MENU_ITEMS];
    int count;
    int chosen; /* by the keys; -1 for none */
} Menu;

void menu_open(Menu *menu, const Action *actions, bool julia, int x, int y);

/* Up (-1) or down (1). */
void menu_step(Menu *menu, int direction);

/* These two close it and return an action, if one is chosen. */
const Action *menu_confirm(Menu *menu);
const Action *menu_show(Menu *menu, Box window);

#endif
