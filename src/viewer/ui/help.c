#include "viewer/ui/help.h"

#include "base/util.h"
#include "viewer/ui/controls.h"

#include <math.h>

enum {
    COLUMN_WIDTH = 250,
    MAX_COLUMNS = 4,
    MIN_LINE = 16,
    MAX_LINE = 20,
    PADDING = 18,
};

/* With its heading, and a blank line after it. */
static int section_lines(const Action *heading)
{
    int lines = 1;
    while (heading[lines].key_names)
        lines++;
    return lines + 1;
}

/* Fills each column to this many lines, and returns the columns. It draws unless the area is
 * empty. */
static int lay_out(const Action *actions, int lines, Box area, int columns)
{
    int column = 0;
    int line = 0;
    for (const Action *action = actions; action->label; action++, line++) {
        if (!action->key_names && line > 0 && line + section_lines(action) > lines) {
            column++;
            line = 0;
        }
        line += !action->key_names && line > 0;
        if (area.width == 0)
            continue;
        Box row = box_inset(box_column(area, column, columns), 8, 0);
        row.y += (float)line * area.height / (float)lines;
        row.height = area.height / (float)lines;
        const char *keys = action->key_names ? action->key_names : "";
        gui_label(row, keys, RGBA_DIM, 1);
        row.width -= gui_label_width(keys);
        gui_label(row, action->label, action->key_names ? RGBA_TEXT : RGBA_ACCENT, 0);
    }
    return column + 1;
}

void help_show(const Action *actions, Box window)
{
    int columns =
        (int)clamp((window.width - gui_size(2 * PADDING)) / gui_size(COLUMN_WIDTH), 1, MAX_COLUMNS);
    int lines = 1;
    for (const Action *action = actions; action->label; action++)
        lines = action->key_names || section_lines(action) < lines ? lines : section_lines(action);
    while (lay_out(actions, lines, (Box){0}, columns) > columns)
        lines++;
    double pitch = floorf((window.height - gui_size(2 * PADDING + 16)) / (float)lines);
    float height = (float)(lines * clamp(pitch, gui_size(MIN_LINE), gui_size(MAX_LINE)));
    Box box =
        box_centred(window, (float)columns * gui_size(COLUMN_WIDTH + 30) + gui_size(2 * PADDING),
                    height + gui_size(2 * PADDING));
    gui_begin_window("help", box, gui_size(PADDING), true);
    gui_begin_list("keys", gui_rest());
    lay_out(actions, lines, gui_take(height), columns);
    gui_end_list();
    gui_end_window();
}
