#include "viewer/sheet.h"

#include "base/util.h"
#include "scene/catalogue.h"
#include "viewer/actions.h"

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
    const Action *action;  /* or else */
    int gallery_place;     /* -1 for none */
    Box box;
} Row;

typedef struct {
    Row rows[MOST_ROWS];
    int count;
    Box box;
} Layout;

static bool does_something(const Row *row)
{
    return row->gallery_place >= 0 || (row->action && row->action->keys[0]);
}

static void add_row(Layout *layout, const char *label, const char *key_names, const Action *action,
                    int gallery_place)
{
    Row *row = &layout->rows[layout->count++];
    *row = (Row){.key_names = key_names, .action = action, .gallery_place = gallery_place};
    snprintf(row->label, sizeof row->label, "%s", label);
}

static void list_rows(Layout *layout, bool menu)
{
    layout->count = 0;
    for (const Action *action = ACTIONS; action->label; action++) {
        bool by_mouse = !(action->key_names ? action : action + 1)->keys[0];
        if (!menu || !by_mouse)
            add_row(layout, action->label, action->key_names, action, -1);
    }
    if (menu)
        add_row(layout, "Gallery", NULL, NULL, -1);
    CatalogueEntry entry;
    for (int place = 0;
         menu && layout->count < MOST_ROWS && catalogue_entry(GALLERY, place, &entry); place++)
        add_row(layout, entry.name, "", NULL, place);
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
    list_rows(layout, menu);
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
    const Row *row = &layout.rows[app->sheet.chosen];
    if (row->action)
        action_run(app, row->action);
    else
        actions_visit_gallery(app, row->gallery_place);
}
