/* The viewer's own widgets, and the cutting of boxes that lays them out. */
#ifndef VIEWER_UI_CONTROLS_H
#define VIEWER_UI_CONTROLS_H

#include "viewer/ui/gui.h"

/* Each takes a part, and a gap beside it, from the box. The sizes are at scale 1. */
Box box_cut_left(Box *box, float width);
Box box_cut_right(Box *box, float width);
Box box_cut_bottom(Box *box, float height);

/* One of `count` equal columns. */
Box box_column(Box box, int index, int count);
Box box_inset(Box box, float across, float down);

/* In the middle of the window, and no larger than it. */
Box box_centred(Box window, float width, float height);

/* Each of these takes a strip. */
Box control_row(void);
void control_heading(const char *title);
void control_text(const char *text, Rgba colour);

/* `key` may be NULL. A lit button shows a choice that holds. */
GuiArea control_button(const char *label, const char *key, Box box, bool lit);

/* A row of a list or a menu, with its detail on the right. */
GuiArea control_item(const char *label, const char *detail, int index, Box box, bool lit);

/* Returns the index of the one that is current after any click. They end with NULL. */
int control_tabs(const char *const *labels, Box box, int current);

/* The same, as a row of buttons. */
int control_segments(const char *const *labels, int current);

/* A button that drops a list. Returns the index chosen, or -1. */
int control_choice(const char *id, Box box, const char *shown, const char *const *choices);

/* The fraction is from 0 to 1, or NAN for no knob. It is changed while the area is held. */
GuiArea control_slider(const char *id, Box box, double *fraction);

/* The place of tile `index` in a grid of pictures with captions. It takes a strip for each row, so
 * the tiles must come in order. */
Box control_tile_box(int index, int columns, float aspect, Box *strip);

/* The part of a tile's box that its picture fills. */
Box control_tile_picture(Box tile);

/* Draws all but the picture. */
void control_tile(Box tile, const char *caption, GuiArea area, bool current);

/* A ring that shows on any picture. */
void control_marker(float x, float y);

#endif
