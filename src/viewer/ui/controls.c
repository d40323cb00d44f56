#include "viewer/ui/controls.h"

#include "base/util.h"

#include <math.h>
#include <stddef.h>

enum {
    GAP = 5,
    ROW_HEIGHT = 25,
    CAPTION_HEIGHT = 19,
    CORNER = 4,
};

Box box_cut_left(Box *box, float width)
{
    Box part = {box->x, box->y, gui_size(width), box->height};
    box->x += part.width + gui_size(GAP);
    box->width -= part.width + gui_size(GAP);
    return part;
}

Box box_cut_right(Box *box, float width)
{
    box->width -= gui_size(width) + gui_size(GAP);
    return (Box){box->x + box->width + gui_size(GAP), box->y, gui_size(width), box->height};
}

Box box_cut_bottom(Box *box, float height)
{
    box->height -= gui_size(height) + gui_size(GAP);
    return (Box){box->x, box->y + box->height + gui_size(GAP), box->width, gui_size(height)};
}

Box box_column(Box box, int index, int count)
{
    float pitch = (box.width + gui_size(GAP)) / (float)count;
    return (Box){box.x + roundf((float)index * pitch), box.y, floorf(pitch) - gui_size(GAP),
                 box.height};
}

Box box_inset(Box box, float across, float down)
{
    return (Box){box.x + gui_size(across), box.y + gui_size(down), box.width - 2 * gui_size(across),
                 box.height - 2 * gui_size(down)};
}

Box box_centred(Box window, float width, float height)
{
    Box room = box_inset(window, 8, 8);
    width = fminf(width, room.width);
    height = fminf(height, room.height);
    return (Box){roundf(room.x + (room.width - width) / 2),
                 roundf(room.y + (room.height - height) / 2), width, height};
}

Box control_row(void)
{
    return gui_take(gui_size(ROW_HEIGHT));
}

void control_heading(const char *title)
{
    Box strip = gui_take(gui_size(28));
    Box row = box_cut_bottom(&strip, 20);
    gui_label(row, title, RGBA_ACCENT, 0);
    float used = gui_label_width(title) + gui_size(8);
    gui_fill((Box){row.x + used, row.y + roundf(row.height / 2), row.width - used, 1}, RGBA_RAISED,
             0);
}

void control_text(const char *text, Rgba colour)
{
    gui_paragraph(gui_take(gui_paragraph_height(text, gui_rest().width)), text, colour);
}

GuiArea control_button(const char *label, const char *key, Box box, bool lit)
{
    /* Its place tells it from another of the same label in its row. */
    GuiArea area = gui_area(label, (int)box.x, box);
    gui_fill(box, lit ? RGBA_ACCENT : area.hovered ? RGBA_RAISED : RGBA_CONTROL, gui_size(CORNER));
    Box inner = box_inset(box, 7, 0);
    if (key && gui_label_width(label) + gui_label_width(key) + gui_size(4) > inner.width)
        key = NULL;
    gui_label(key ? inner : box, label, lit ? RGBA_SURFACE : RGBA_TEXT, key ? 0 : 0.5F);
    if (key)
        gui_label(inner, key, lit ? RGBA_RAISED : RGBA_FAINT, 1);
    return area;
}

GuiArea control_item(const char *label, const char *detail, int index, Box box, bool lit)
{
    GuiArea area = gui_area("item", index, box);
    if (lit || area.hovered)
        gui_fill(box, lit ? RGBA_RAISED : RGBA_CONTROL, gui_size(CORNER));
    Box inner = box_inset(box, 7, 0);
    float spare = inner.width - gui_label_width(label) - gui_size(12);
    gui_label(inner, label, RGBA_TEXT, 0);
    if (spare > gui_size(8))
        gui_label((Box){inner.x + inner.width - spare, box.y, spare, box.height}, detail,
                  lit ? RGBA_DIM : RGBA_FAINT, 1);
    return area;
}

static int count_of(const char *const *labels)
{
    int count = 0;
    while (labels[count])
        count++;
    return count;
}

int control_tabs(const char *const *labels, Box box, int current)
{
    gui_fill((Box){box.x, box.y + box.height - 1, box.width, 1}, RGBA_RAISED, 0);
    for (int index = 0; labels[index]; index++) {
        Box tab = box_column(box, index, count_of(labels));
        GuiArea area = gui_area("tab", index, tab);
        current = area.clicked ? index : current;
        gui_label(tab, labels[index],
                  index == current ? RGBA_ACCENT
                  : area.hovered   ? RGBA_TEXT
                                   : RGBA_DIM,
                  0.5F);
        if (index == current)
            gui_fill(box_cut_bottom(&tab, 2), RGBA_ACCENT, 0);
    }
    return current;
}

int control_segments(const char *const *labels, int current)
{
    Box row = control_row();
    int chosen = current;
    for (int index = 0; labels[index]; index++) {
        if (control_button(labels[index], NULL, box_column(row, index, count_of(labels)),
                           index == current)
                .clicked)
            chosen = index;
    }
    return chosen;
}

int control_choice(const char *id, Box box, const char *shown, const char *const *choices)
{
    GuiArea area = gui_area(id, 0, box);
    gui_fill(box, area.hovered ? RGBA_RAISED : RGBA_CONTROL, gui_size(CORNER));
    Box inner = box_inset(box, 6, 0);
    Box arrow = box_cut_right(&inner, 8);
    float middle = arrow.y + arrow.height / 2;
    for (int side = 0; side < 2; side++)
        gui_line(arrow.x + (float)side * arrow.width, middle - arrow.width / 4,
                 arrow.x + arrow.width / 2, middle + arrow.width / 4, RGBA_DIM);
    gui_label(inner, shown, RGBA_TEXT, 0);
    return gui_choose(id, box, area.clicked, choices);
}

GuiArea control_slider(const char *id, Box box, double *fraction)
{
    GuiArea area = gui_area(id, 0, box);
    float radius = gui_size(6);
    Box track = box_inset(box, 6, 11);
    if (area.held)
        *fraction = clamp((area.x - track.x) / track.width, 0, 1);
    gui_fill(track, RGBA_RAISED, radius);
    if (isnan(*fraction))
        return area;
    track.width *= (float)clamp(*fraction, 0, 1);
    gui_fill(track, RGBA_ACCENT, radius);
    gui_fill((Box){track.x + track.width - radius, track.y + track.height / 2 - radius, 2 * radius,
                   2 * radius},
             area.hovered || area.held ? RGBA_TEXT : RGBA_DIM, radius);
    return area;
}

Box control_tile_box(int index, int columns, float aspect, Box *strip)
{
    if (index % columns == 0)
        *strip = gui_take(roundf(box_column(gui_rest(), 0, columns).width / aspect) +
                          gui_size(CAPTION_HEIGHT));
    return box_column(*strip, index % columns, columns);
}

Box control_tile_picture(Box tile)
{
    tile.height -= gui_size(CAPTION_HEIGHT);
    return tile;
}

void control_tile(Box tile, const char *caption, GuiArea area, bool current)
{
    if (current || area.hovered)
        gui_outline(control_tile_picture(tile), current ? RGBA_ACCENT : RGBA_TEXT,
                    gui_size(CORNER));
    gui_label(box_cut_bottom(&tile, CAPTION_HEIGHT), caption, current ? RGBA_ACCENT : RGBA_DIM,
              0.5F);
}

void control_marker(float x, float y)
{
    for (int ring = 0; ring < 2; ring++) {
        float radius = gui_size(ring ? 5 : 6.5F);
        gui_outline((Box){x - radius, y - radius, 2 * radius, 2 * radius},
                    ring ? RGBA_TEXT : RGBA_SURFACE, radius);
    }
}
