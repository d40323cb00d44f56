#include "viewer/sheet.h"

#include "base/util.h"
#include "scene/catalogue.h"
#include "viewer/actions.h"
#include "viewer/switching.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 128,
    MENU_CELLS = 30, /* across one column */
    HELP_CELLS = 38,
    LONGEST_COLUMN = 25,
};

typedef struct {
    char label[32];
    const char *key_names; /* NULL for a heading */
    Action action;
    Box box;
} Row;

typedef struct {
    Row rows[MOST_ROWS];
    int count;
    Box box;
} Layout;

static bool does_something(const Row *row)
{
    return row->action.run || row->action.run_with;
}

static void add_row(Layout *layout, Action action)
{
    Row *row = &layout->rows[layout->count++];
    *row = (Row){.key_names = action.key_names, .action = action};
    snprintf(row->label, sizeof row->label, "%.*s", MENU_CELLS - 2, action.label);
}

static void list_choices(Layout *layout, const Stage *stage)
{
    if (stage->device_count > 0)
        add_row(layout, (Action){.label = "Devices"});
    for (int place = 0; place < stage->device_count; place++) {
        const DeviceListing *device = &stage->devices[place];
        char label[160];
        snprintf(label, sizeof label, "%s:%d %s", DEVICE_NAMES[device->kind], device->index,
                 device->name);
        add_row(layout,
                (Action){label, "", .run_with = switching_choose_device, .argument = place});
    }
    add_row(layout, (Action){.label = "Gallery"});
    CatalogueEntry entry;
    for (int place = 0; layout->count < MOST_ROWS && catalogue_entry(GALLERY, place, &entry);
         place++)
        add_row(layout,
                (Action){entry.name, "", .run_with = actions_visit_gallery, .argument = place});
}

static void list_rows(Layout *layout, const App *app)
{
    bool menu = app->sheet.kind == SHEET_MENU;
    layout->count = 0;
    for (const Action *action = ACTIONS; action->label; action++) {
        bool by_mouse = !(action->key_names ? action : action + 1)->keys[0];
        if (!menu || !by_mouse)
            add_row(layout, *action);
    }
    if (menu)
        list_choices(layout, &app->stage);
}

static int section_length(const Layout *layout, int heading)
{
    int end = heading + 1;
    while (end < layout->count && layout->rows[end].key_names)
        end++;
    return end - heading;
}

static void lay_out(Layout *layout, const App *app)
{
    const Ink *ink = &app->ink;
    bool menu = app->sheet.kind == SHEET_MENU;
    float width = (float)app->scene.width;
    float height = (float)app->scene.height;
    float column_width = (float)(menu ? MENU_CELLS : HELP_CELLS) * ink->cell;
    int column_length = (int)clamp(height / ink->line - 2, 1, LONGEST_COLUMN);
    list_rows(layout, app);
    Box next = {ink->cell, ink->cell, column_width, ink->line};
    Box *box = &layout->box;
    *box = (Box){0};
    for (int place = 0, in_column = 0; place < layout->count; place++, in_column++) {
        int needed = layout->rows[place].key_names ? 1 : section_length(layout, place);
        if (in_column > 0 && in_column + needed > column_length) {
            next = (Box){next.x + column_width, ink->cell, column_width, ink->line};
            in_column = 0;
        }
        next.y += in_column > 0 && !layout->rows[place].key_names ? roundf(ink->line / 3) : 0;
        layout->rows[place].box = next;
        next.y += ink->line;
        box->width = next.x + column_width + ink->cell;
        box->height = fmaxf(box->height, next.y + ink->cell);
    }
    box->x = roundf(
        fmaxf(menu ? fminf((float)app->sheet.x, width - box->width) : (width - box->width) / 2, 0));
    box->y = roundf(fmaxf(
        menu ? fminf((float)app->sheet.y, height - box->height) : (height - box->height) / 2, 0));
    for (int place = 0; place < layout->count; place++) {
        layout->rows[place].box.x += box->x;
        layout->rows[place].box.y += box->y;
    }
}

void sheet_draw(const App *app)
{
    const Ink *ink = &app->ink;
    if (app->sheet.kind == SHEET_NONE)
        return;
    Layout layout;
    lay_out(&layout, app);
    ink_panel(ink, layout.box, TINT_SHEET);
    for (int place = 0; place < layout.count; place++) {
        const Row *row = &layout.rows[place];
        Box box = row->box;
        if (place == app->sheet.chosen)
            ink_box(ink, box, TINT_HOVER);
        ink_text(ink, box.x + ink->cell, box.y, row->label, sizeof row->label,
                 row->key_names ? TINT_TEXT : TINT_ACCENT);
        int length = row->key_names ? (int)strlen(row->key_names) : 0;
        ink_text(ink, box.x + box.width - (float)(length + 1) * ink->cell, box.y, row->key_names,
                 length, TINT_DIM);
    }
}

void sheet_hover(App *app)
{
    Layout layout;
    lay_out(&layout, app);
    app->sheet.chosen = -1;
    for (int place = 0; app->sheet.kind == SHEET_MENU && place < layout.count; place++) {
        const Row *row = &layout.rows[place];
        if (does_something(row) && box_holds(row->box, app->pointer.x, app->pointer.y))
            app->sheet.chosen = place;
    }
}

void sheet_step(App *app, int direction)
{
    Layout layout;
    lay_out(&layout, app);
    int place = int_max(app->sheet.chosen, 0);
    do
        place = (place + direction + layout.count) % layout.count;
    while (!does_something(&layout.rows[place]));
    app->sheet.chosen = place;
}

void sheet_confirm(App *app)
{
    Layout layout;
    lay_out(&layout, app);
    app->sheet.kind = SHEET_NONE;
    if (app->sheet.chosen < 0)
        return;
    /* What acts on the point under the pointer means the one where the menu was opened. */
    app->pointer.x = app->sheet.x;
    app->pointer.y = app->sheet.y;
    action_run(app, &layout.rows[app->sheet.chosen].action);
}
